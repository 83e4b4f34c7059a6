// Pairing this browser with the board, by tapping the colours in the order that its HOMEs light.

import { post, request } from "./api.js";
import { $, capital, html, remember, sentence, write } from "./dom.js";
import { badge } from "./shapes.js";

/** Returns a function that opens the dialog, and resolves with whether pairing was done. */
export function pairingDialog({ kit, live }) {
  let showing = null;
  let tapped = [];
  let [timer, closed] = [];
  const colours = () => live.latest.table.board.colours;
  const complain = (error) => write($("pairing-error"), error ? sentence(error.message) : "");

  function draw(words) {
    const slot = (_, n) =>
      html("li", { "aria-label": colours()[tapped[n]] ?? "empty" }, n in tapped && badge(colours()[tapped[n]]));
    $("code").replaceChildren(...Array.from({ length: showing?.digits ?? 0 }, slot));
    $("code-keys").disabled = !showing || tapped.length === showing.digits;
    $("code-again").hidden = Boolean(showing) || words === "";
    if (words !== undefined) write($("code-state"), words);
  }

  function stop(words = "The board is showing no code.") {
    clearInterval(timer);
    [showing, tapped] = [null, []];
    draw(words);
  }

  const withdraw = ({ ticket }) => request("DELETE", `/api/pairing-code/${ticket}`).catch(() => {});

  async function ask() {
    stop("");
    complain(null);
    try {
      const asked = await post("/api/pairing-code");
      if (!$("pairing").open || showing) return withdraw(asked);
      const ends = Date.now() + 1000 * asked.seconds;
      const count = () => {
        const left = Math.round((ends - Date.now()) / 1000);
        if (left > 0) write($("code-state"), `The code shows for ${left} s more.`);
        else stop("The code has run out.");
      };
      [showing, timer] = [{ ...asked, seen: live.latest.table.pairing }, setInterval(count, 250)];
      draw();
      count();
    } catch (error) {
      stop();
      complain(error);
    }
  }

  async function tap(seat) {
    tapped.push(seat);
    draw();
    if (tapped.length < showing.digits) return;
    try {
      const code = tapped.map((one) => one + 1).join("");
      remember("token", (await post("/api/pairings", { code, name: $("device").value })).token);
      $("pairing").close("paired");
    } catch (error) {
      complain(error);
      tapped = [];
      if ([409, 429].includes(error.status)) stop();
      else draw();
    }
  }

  $("pairing-note").hidden = !kit.simulator;
  $("device").maxLength = kit.name_limit;
  $("code-again").onclick = ask;
  $("code-back").onclick = () => ((tapped = []), draw());
  $("pairing").addEventListener("close", () => {
    if (showing) withdraw(showing);
    stop();
    closed($("pairing").returnValue === "paired");
  });
  window.addEventListener("pagehide", () => showing && withdraw(showing));
  // Another device has used the code, or the board has restarted.
  live.on("table link", ({ table, link }) => {
    if (!showing) return;
    if (!link.up || (showing.seen && !table.pairing)) stop();
    else showing.seen ||= table.pairing;
  });

  return () =>
    new Promise((resolve) => {
      if ($("pairing").open || !live.latest.table) return resolve(false);
      const key = (colour, seat) => html("button", { onclick: () => tap(seat) }, badge(colour), capital(colour));
      $("code-colours").replaceChildren(...colours().map(key));
      [closed, $("pairing").returnValue] = [resolve, ""];
      $("pairing").showModal();
      ask();
    });
}
