// The Game panel: the players and their chances, the log, the rules in force and the commitment.

import { $, html, once, option, set, tell, toast, write, writeWithHoles } from "./dom.js";
import { badge } from "./drawing.js";
import { nameOf } from "./status.js";
import { called, colourWord, kindLabel, percent, say } from "./words.js";

const PLACES = [say("page.players.winner"), say("page.players.second"), say("page.players.third")];

/** In the simulator, a colour joins or sits out as at a real table: by filling or emptying HOME. */
async function takeSeat({ send, command }, colour, choice) {
  if (choice !== "out") await command("settings", { players: { [colour]: choice } });
  await send(`sit ${colour} ${choice === "out" ? "out" : "in"}`);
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
    { class: "chance", title: say("page.chance") },
    html("span", { class: "bar" }, html("i")),
    share,
  );
  let sending = 0;
  const onchange = async () => {
    sending += 1;
    await takeSeat(page, row.dataset.colour, select.value).catch(toast);
    sending -= 1;
    show(page.live.latest);
  };
  const kinds = page.kit.players.map((kind) => option(kind, kindLabel(kind)));
  const select = html("select", { onchange }, kinds, option("out", say("page.players.not_playing")));
  const row = html("li", {}, icon, html("span", { class: "who" }, name, note), chance, select);

  function show({ table, insight, bench }) {
    const { phase, turn, captured } = table.state;
    const colour = table.board.colours[seat];
    const player = table.teams[colour];
    const kind = table.kinds[player ?? colour];
    const choosing = page.simulator && phase === "setup";
    const odds = phase === "setup" || page.kit.no_expert ? undefined : insight?.percentages[colour];
    const current = phase !== "setup" && player === turn;
    if (row.dataset.colour !== colour) icon.replaceChildren(badge(colour));
    set(row, { "data-colour": colour, "aria-current": current, class: player ? null : "out" });
    row.hidden = !player && phase !== "setup";
    write(name, nameOf(table, player ?? colour));
    const taken = captured.filter((one) => one === colour).length;
    const racing = table.racing.includes(colour);
    const notes = [
      PLACES[table.ranks[player] - 1],
      taken && racing && say("page.players.captured", { count: taken }),
      taken && !racing && !table.ranks[player] && say("page.players.out"),
      table.partners[colour] && say("page.players.partner", { player: nameOf(table, table.partners[colour]) }),
      player && player !== colour && say("page.players.also_plays", { colour: colourWord(colour) }),
      !choosing && (player ? kind !== "person" && kindLabel(kind) : say("page.players.not_playing")),
    ];
    tell(note, notes.filter(Boolean).join(" · "));
    chance.hidden = odds === undefined;
    chance.style.setProperty("--share", `${odds ?? 0}%`);
    write(share, percent(odds ?? 0));
    set(select, { "aria-label": say("page.players.who_plays", { colour: colourWord(colour) }) }).hidden = !choosing;
    if (!sending) select.value = bench?.seats.includes(colour) ? kind : "out";
  }
  page.live.on("table insight bench", show);
  return row;
}

/** Buttons for a colour that leaves, joins or loses a peg in the middle of a game. */
function showRegrouping({ live, command, send, simulator }) {
  const button = ([kind, colour, pegs, upshot], game) => {
    const question = () => say(`page.confirm_regroup.${kind}`, { colour: colourWord(colour), upshot }).trim();
    const onclick = once(async () => {
      if (kind !== "join" && !confirm(question())) return;
      await command(kind, { colour, game, pegs });
      if (simulator) await send("tidy");
    });
    return html("button", { onclick }, badge(colour), say(`page.regroup.${kind}`, { player: called(colour) }));
  };
  let shown;
  live.on("table", ({ table: { regroupings, state } }) => {
    if (state.commitment + regroupings === shown) return;
    shown = state.commitment + regroupings;
    $("regrouping").hidden = !regroupings.length;
    $("regroupings").replaceChildren(...regroupings.map((one) => button(one, state.commitment)));
  });
}

export function showGame(page) {
  const { kit, live, command, send, simulator } = page;
  const odds = html("small", {}, say("page.chance"));
  const heading = html("li", { class: "heading" }, html("h3", {}, say("page.players.title")), odds);
  $("players").append(heading, ...kit.seats.map((_, seat) => playerRow(page, seat)));
  showRegrouping(page);

  live.on("table", ({ table }) => {
    const { phase, commitment, secret } = table.state;
    $("new-game").hidden = ["setup", "over"].includes(phase);
    $("again").hidden = phase !== "over";
    const wanted = table.settings.hints || Object.values(table.kinds).includes("expert");
    tell($("no-expert"), wanted && kit.no_expert);
    $("rules").replaceChildren(...table.rule_names.map((name) => html("span", { class: "chip" }, name)));
    write($("commitment"), commitment);
    write($("secret"), secret ?? "");
    $("secret-label").hidden = $("secret").parentElement.hidden = !secret;
  });
  live.on("table insight", ({ table, insight }) => {
    odds.hidden = table.state.phase === "setup" || Boolean(kit.no_expert) || !Object.keys(insight?.percentages ?? {}).length;
  });
  live.on("log", ({ log }) =>
    $("log").replaceChildren(...log.lines.map(({ text, plain }) => writeWithHoles(html("li"), text, plain)).reverse()),
  );

  $("new-game").onclick = $("again").onclick = once(async () => {
    const { phase, commitment } = live.latest.table.state;
    const playing = phase !== "over" && !simulator;
    if (playing && !confirm(say("page.game.confirm_new"))) return;
    await command("leave", { game: commitment });
    if (simulator) await send("tidy");
  });
  if (!simulator) return;
  $("auto").onclick = once(() => {
    const { table, bench } = live.latest;
    return send(`auto ${bench?.auto ? "off" : table.state.phase === "over" ? "on" : "finish"}`);
  });
  live.on("bench", ({ bench }) => write($("auto"), say(bench.auto ? "page.game.stop_playing" : "page.game.play_for_me")));
}
