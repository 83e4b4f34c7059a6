// The Bench panel: the raw matrix, the current, faults to plant, and the event log.

import { $, focus, html, once, preference, set, toast, write } from "./dom.js";

export function showBench({ kit, live, send, board }) {
  $("as-built").disabled = !kit.lights.length;
  $("no-lights").hidden = !$("as-built").disabled;
  preference($("as-built"), (on) => board.element.classList.toggle("as-built", on));
  const attempt = (line) => send(line).catch(toast).then(draw);
  let cells = [];
  $("current-meter").max = kit.current_ma;

  function draw() {
    const { table, bench } = live.latest;
    if (!bench || $("bench").hidden) return;
    const { names } = table.board;
    const [first, second] = table.board.colours;
    $("position").placeholder = `${first}=${names[1]} ${second}= turn=${first}`;
    if ($("reed").lastChild?.value !== names.at(-1)) {
      $("reed").replaceChildren(...names.map((name) => html("option", {}, name)));
    }
    // One long row of pins is wrapped, and so is each expander's sixteen.
    const [rows, width] = bench.grid;
    const columns = rows === 1 || width === 16 ? Math.min(width, 8) : width;
    if (cells.length !== rows * width) {
      cells = Array.from({ length: rows * width }, () => html("span"));
      $("matrix").replaceChildren(...cells);
      $("matrix").style.setProperty("--columns", columns);
    }
    cells.forEach((cell, reed) => {
      const name = names[bench.reeds.indexOf(reed)] ?? "";
      write(cell, name);
      cell.classList.toggle("closed", bench.closed.includes(reed));
      cell.classList.toggle("jammed", name in bench.stuck);
    });
    const closed = bench.closed.map((reed) => cells[reed].textContent).join(", ");
    set($("matrix"), { "aria-label": `The sensors' inputs. Closed: ${closed || "none"}` });
    write($("wiring"), bench.wiring);
    write($("contact"), bench.pressed ? "down" : "up");
    $("loaded").hidden = !bench.loaded;
    write($("rolls"), `To come: ${bench.dice.join(" ")}${bench.loaded > bench.dice.length ? " …" : ""}`);
    $("bounce").placeholder = `${bench.bounce_ms} milliseconds`;
    $("power").checked = table.state.power;
    $("cable").disabled = bench.wiring !== "pico";
    $("no-cable").hidden = !$("cable").disabled;
    $("cable").checked = bench.plugged && bench.wiring === "pico";
    const line = ([ms, text]) =>
      html("li", {}, html("span", {}, (ms / 1000).toFixed(3)), html("span", {}, text));
    $("events").replaceChildren(...bench.events.map(line).reverse());
  }

  function drawGauges() {
    const { frame } = live.latest;
    if (!frame || $("bench").hidden) return;
    write($("tone"), frame.tone ? `${frame.tone} Hz` : "silent");
    write($("current"), `about ${frame.ma} mA`);
    $("current-meter").value = frame.ma;
  }

  live.on("table bench", draw);
  live.on("frame", drawGauges);
  $("bench").addEventListener("shown", () => (draw(), drawGauges()));

  for (const form of $("bench").querySelectorAll("[data-command]")) {
    form.onsubmit = once(async () => {
      await send(`${form.dataset.command} ${form.querySelector("input").value}`);
      focus($("dome"));
    });
  }
  for (const button of $("bench").querySelectorAll("[data-do]")) {
    button.onclick = once(() => attempt(button.dataset.do));
  }
  for (const button of $("bench").querySelectorAll("[data-stick]")) {
    button.onclick = () => attempt(`stick ${$("reed").value} ${button.dataset.stick}`);
  }
  $("unstick").onclick = () => attempt(`unstick ${$("reed").value}`);
  $("power").onchange = () => attempt(`power ${$("power").checked ? "on" : "off"}`);
  $("cable").onchange = () => attempt($("cable").checked ? "plug" : "unplug");
}
