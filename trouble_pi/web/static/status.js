// Whose turn it is, the die, what the board is waiting for, and anything that is wrong.

import { $, focus, html, once, set, svg, tell, toast, write, writeWithHoles } from "./dom.js";
import { pegFace } from "./drawing.js";
import { called, colourWord, Message, say } from "./words.js";

const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const CROWN = "M-.5.36-.58-.3-.26-.04 0-.46.26-.04.58-.3.5.36z";
const SYMBOLS = {
  shield: "M-.46-.5h.92v.5Q.46.36 0 .58-.46.36-.46 0z",
  again: "M-.14-.54h.28v.38h.38v.28H.14V.5h-.28V.12h-.38v-.28h.38z",
  dot: "M.42 0A.42.42 0 1 1-.42 0 .42.42 0 1 1 .42 0z",
};

export const nameOf = (table, colour) => called(colour, table.names[colour]);

function headline(table) {
  const { phase, turn, places, power } = table.state;
  if (!power) return say("page.status.power_off");
  if (phase === "setup") return say("page.status.setup");
  if (phase === "free-entry") return say("page.status.free_entry");
  if (phase === "roll-off") return say("page.status.roll_off");
  if (phase !== "over") return say("page.status.turn", { player: nameOf(table, turn) });
  const players = places.filter((colour) => table.ranks[colour] === 1).map((colour) => nameOf(table, colour));
  return say("page.status.won", { players, count: players.length });
}

const pips = (number) =>
  PIPS[number - 1].map((at) =>
    svg("circle", {
      cx: ((at % 3) - 1) * 0.47,
      cy: (Math.floor(at / 3) - 1) * 0.47 - 0.03,
      r: 0.165,
    }),
  );

/** The colour and the label of what is under the dome, and a face for each die. */
function faces(table) {
  const { phase, turn, dice, dice_left: left, symbol, places } = table.state;
  const path = (d) => ({ picture: svg("path", { d }) });
  if (phase === "setup") return [null, say("page.die.none"), []];
  if (phase === "over") return [places[0], say("page.die.winner"), [path(CROWN)]];
  if (phase === "rolling" || !dice.length)
    return [turn, say("page.die.none"), [{ picture: pegFace(turn), symbol: "waiting" }]];
  const spent = ["pop", "roll-off"].includes(phase);
  const used = left.length === 1 && dice.length === 2 ? 1 - dice.lastIndexOf(left[0]) : -1;
  const shown = dice.map((die, n) => ({ picture: pips(die), spent: spent || n === used }));
  const words = dice.map((number) => new Message("page.die.number", { number }));
  if (symbol in SYMBOLS) {
    shown.push({ ...path(SYMBOLS[symbol]), spent, symbol });
    words.push(new Message(`page.symbol.${symbol}`));
  }
  return [table.popper, say("page.die.popped", { player: nameOf(table, table.popper), faces: words }), shown];
}

/** With its holes named, and without. */
const bothWays = (name, where, given) => [where, ""].map((where) => say(name, { ...given, where }));

function trouble({ link, table }) {
  if (!link.up) return [link.reason || say("page.link.retrying")];
  const { warning, faulty = [] } = table?.state ?? {};
  if (warning || !faulty.length) return [warning ?? ""];
  return bothWays("page.status.faulty", say("holes.named", { holes: faulty }), { count: faulty.length });
}

function missingMagnets(state) {
  const lost = [...state.lost, state.missing].filter(Boolean);
  return lost.length ? say("page.status.missing", { count: lost.length, colour: colourWord(lost[0]) }) : "";
}

function advice(hint) {
  if (!hint) return [""];
  return bothWays("page.status.hint", say("holes.from_to", { source: hint.from, target: hint.to }), hint);
}

function banner(id, [named, plain]) {
  writeWithHoles($(id), named, plain).hidden = !named;
}

export function showActions({ live, command }) {
  live.on("table", ({ table }) => {
    const playing = !["setup", "over"].includes(table.state.phase);
    $("undo").hidden = !playing || !table.settings.change_mind;
    $("pause").hidden = !playing || Object.values(table.teams).every((colour) => table.kinds[colour] === "person");
    // Not `disabled`, so that it can still be asked why.
    set($("undo"), { "aria-disabled": !table.can_undo, title: table.can_undo ? null : say("page.game.no_undo") });
    set($("pause"), { "aria-pressed": table.paused });
    write($("pause"), say(table.paused ? "page.game.paused" : "page.game.pause"));
  });
  // In the simulator, the keyboard goes back to the board.
  function action(name, body) {
    focus($("dome"));
    return command(name, body);
  }
  $("pause").onclick = once(() => action("pause", { paused: !live.latest.table.paused }));
  $("undo").onclick = once(() => {
    const { can_undo: possible, stamp } = live.latest.table;
    return possible ? action("undo", { move: stamp }) : toast(new Error(say("page.game.no_undo")));
  });
}

export function showStatus({ live }) {
  live.on("table", ({ table }) => {
    const { phase, turn, places } = table.state;
    const [colour, label, dice] = faces(table);
    const die = ({ picture, spent, symbol }) =>
      html(
        "div",
        { class: ["die", spent && "spent", symbol].filter(Boolean).join(" ") },
        svg("svg", { viewBox: "-1 -1 2 2" }, picture),
      );
    set($("status"), { "data-colour": phase === "setup" ? null : (turn ?? places[0]) });
    set($("die"), { "data-colour": colour, "aria-label": label });
    $("die").classList.toggle("rolling", phase === "rolling");
    $("die").hidden = !dice.length;
    $("die").replaceChildren(...dice.map(die));
    write($("headline"), headline(table));
    tell($("magnet"), missingMagnets(table.state));
  });
  live.on("table bench", ({ table, bench }) => {
    if (!table.state.power) write($("waiting"), say("page.status.while_off"));
    else writeWithHoles($("waiting"), bench?.remark ?? table.state.waiting, bench?.plain ?? table.plain);
  });
  live.on("link table", (latest) => {
    document.body.classList.toggle("offline", !latest.link.up);
    banner("warning", trouble(latest));
  });
  live.on("table insight", ({ insight }) => banner("hint", advice(insight?.hint)));
}
