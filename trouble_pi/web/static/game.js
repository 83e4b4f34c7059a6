// The Game panel: the players and their chances, the log, the rules in force and the commitment.

import { $, capital, html, options, percent, set, tell, toast, write } from "./dom.js";
import { changeNames, editionName, PLAYERS } from "./labels.js";
import { badge } from "./shapes.js";
import { nameOf } from "./status.js";

const PLACES = ["Winner", "Second", "Third"];

/** In the simulator, a colour joins or sits out as at a real table: by filling or emptying HOME. */
async function takeSeat({ kit, live, send, command }, seat, choice) {
  const { table, bench } = live.latest;
  const colour = table.board.colours[seat];
  const home = kit.seats[seat].home.map((hole) => table.board.names[hole]);
  if (choice === "out") {
    return send(...home.filter((name) => bench.pegs[name]).map((name) => `lift ${name}`));
  }
  if (!(colour in table.teams)) {
    await send(
      ...home.filter((name) => !bench.pegs[name]).map((name) => `place ${name} ${colour}`),
    );
  }
  return command("settings", { players: { [colour]: choice } });
}

function playerRow(page, seat) {
  const [icon, name, note, share] = [
    html("span", { class: "row" }),
    html("bdi"),
    html("small"),
    html("b"),
  ];
  const chance = html(
    "span",
    { class: "chance", title: "Chance of winning" },
    html("span", { class: "bar" }, html("i")),
    share,
  );
  const onchange = () => takeSeat(page, seat, select.value).catch(toast);
  const select = html("select", { onchange }, options({ ...PLAYERS, out: "Not playing" }));
  const row = html("li", {}, icon, html("span", { class: "who" }, name, note), chance, select);

  page.live.on("table insight", ({ table, insight }) => {
    const { phase, turn, captured } = table.state;
    const colour = table.board.colours[seat];
    const player = table.teams[colour];
    const kind = table.settings.players[player ?? colour];
    const choosing = page.simulator && phase === "setup";
    const odds = phase === "setup" || page.kit.no_expert ? undefined : insight?.chances[colour];
    const current = phase !== "setup" && player === turn;
    if (row.dataset.colour !== colour) icon.replaceChildren(badge(colour));
    set(row, { "data-colour": colour, "aria-current": current, class: player ? null : "out" });
    row.hidden = !player && phase !== "setup";
    write(name, nameOf(table, player ?? colour));
    const taken = captured.filter((one) => one === colour).length;
    const notes = [
      PLACES[table.ranks[player] - 1],
      taken && (table.racing.includes(colour) ? `${taken} captured` : !table.ranks[player] && "Out"),
      table.partners[colour] && `With ${nameOf(table, table.partners[colour])}`,
      player && player !== colour && `Also plays ${colour}`,
      !choosing && (player ? kind !== "person" && PLAYERS[kind] : "Not playing"),
    ];
    tell(note, notes.filter(Boolean).join(" · "));
    chance.hidden = odds === undefined;
    chance.style.setProperty("--share", percent(odds ?? 0));
    write(share, percent(odds ?? 0));
    set(select, { "aria-label": `Who plays ${colour}` }).hidden = !choosing;
    select.value = player ? kind : "out";
  });
  return row;
}

function rulesInForce(kit, { edition, changes }) {
  const labels = [editionName(edition), ...changeNames(kit, changes)];
  return labels.map((label) => html("span", { class: "chip" }, label));
}

export function showGame(page) {
  const { kit, live, command, send, simulator } = page;
  const odds = html("small", {}, "Chance of winning");
  const heading = html("li", { class: "heading" }, html("h3", {}, "Players"), odds);
  $("players").append(heading, ...kit.seats.map((_, seat) => playerRow(page, seat)));

  live.on("table", ({ table }) => {
    const { phase, commitment, secret, lost } = table.state;
    $("new-game").disabled = phase === "setup";
    odds.hidden = phase === "setup" || Boolean(kit.no_expert) || lost.length > 0;
    const { players, hints } = table.settings;
    tell($("no-expert"), (hints || Object.values(players).includes("expert")) && kit.no_expert);
    $("undo").disabled = !table.can_undo;
    $("rules").replaceChildren(...rulesInForce(kit, table));
    write($("commitment"), commitment);
    write($("secret"), secret ?? "");
    $("secret-label").hidden = $("secret").parentElement.hidden = !secret;
  });
  live.on("log", ({ log }) =>
    $("log").replaceChildren(...log.lines.map(({ text }) => html("li", {}, text)).reverse()),
  );

  $("undo").onclick = () => command("undo").catch(toast);
  $("new-game").onclick = () => {
    const playing = live.latest.table.state.phase !== "over" && !simulator;
    if (playing && !confirm("Put this game aside? It can be resumed from the history.")) return;
    command("leave")
      .then(() => simulator && send("auto off", "tidy"))
      .catch(toast);
  };
  if (!simulator) return;
  $("auto").onclick = () => send(`auto ${live.latest.bench.auto ? "off" : "on"}`).catch(toast);
  live.on("bench", ({ bench }) => write($("auto"), bench.auto ? "Stop playing" : "Play for me"));
}
