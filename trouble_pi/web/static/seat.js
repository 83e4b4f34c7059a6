// The page of someone who plays one colour from a phone: a dome to press, and the moves to tap.

import { bearer, get, post } from "./api.js";
import { $, html, once, set, svg, tell } from "./dom.js";
import { badge, circle, distance, least, MIDDLE } from "./drawing.js";
import { nameOf } from "./status.js";
import { say } from "./words.js";

/** Not numbers, which could be taken for the die's. */
const letter = (n) => String.fromCharCode(65 + n);

/** Each move is drawn from its peg to its letter. A tap on either end means it, if it means no other. */
function movesOnTheBoard({ kit, live, board }, ask) {
  const layer = board.surface.appendChild(svg("g", { class: "ways", "aria-hidden": "true" }));
  let ways = [];

  function tapped(event) {
    const point = board.pointOf(event);
    if (distance(point, MIDDLE) < kit.dome_radius) return ask("pop");
    const ends = ways.flatMap(({ from, to }) => [from, to]);
    const end = ends[least(ends.map((one) => distance(one, point)), 2 * kit.unit)];
    const meant = ways.filter(({ from, to }) => end === from || end === to);
    if (meant.length === 1) return ask(meant[0].name);
  }

  board.surface.addEventListener("click", once(tapped));
  return (moves, chosen) => {
    const inHome = (home) => Object.keys(live.latest.table.pegs).findLast((hole) => hole.startsWith(home)) ?? `${home}1`;
    const source = (name) => board.hole(name) ?? board.hole(inHome(name));
    ways = moves.map(({ name, from, to }, n) => ({ name, from: source(from), to: board.hole(to), letter: letter(n) }));
    const shown = ways.filter(({ name }) => !chosen || name === chosen);
    const line = ({ from, to }) => svg("path", { d: `M${from.x} ${from.y}L${to.x} ${to.y}` });
    const letters = ({ to }) => shown.filter((other) => other.to === to).map((other) => other.letter);
    const label = (way) => {
      // Beside the hole, so that a peg to be bumped is still seen.
      const place = { x: way.to.x + 0.75 * kit.unit, y: way.to.y - 0.75 * kit.unit };
      return [circle(place, 0.75 * kit.unit), svg("text", place, letters(way).join(""))];
    };
    layer.replaceChildren(...shown.map(line), ...shown.flatMap(label));
  };
}

export function showSeat(page) {
  const { live } = page;
  /** Undefined until the board has said, and null if the invitation is no good. */
  let own;
  let listed;

  async function ask(wish) {
    const { state, seat } = live.latest.table;
    if (state.phase === "rolling") return;
    try {
      await post("/api/seat", { do: wish, stamp: seat.stamp });
    } finally {
      await live.caughtUp();
    }
  }

  function buttons({ moves, may_pass: mayPass }) {
    const move = ({ name, label, where }, n) =>
      html("button", { value: name, title: where, onclick: once(() => ask(name)) }, html("b", {}, letter(n)), label);
    const pass = once(() => confirm(say("page.seat.confirm_pass")) && ask("pass"));
    return [...moves.map(move), ...(mayPass ? [html("button", { onclick: pass }, say("page.seat.pass"))] : [])];
  }

  function instruction({ state, teams, kinds, seat }, choosing) {
    if (own === null) return say("page.refusal.not_invited");
    if (!own || state.phase === "over") return "";
    if (state.phase === "setup") return say("page.seat.setup");
    if (!teams[own]) return say("page.seat.not_playing");
    if (kinds[teams[own]] !== "person") return say("page.seat.computer");
    if (state.phase === "free-entry" && seat.entering.includes(own)) return say("page.seat.free_entry");
    const settled = seat.chosen || (seat.moves.length === 1 && !seat.may_pass);
    return choosing && say(settled ? "page.seat.chosen" : "page.seat.choose");
  }

  const draw = movesOnTheBoard(page, ask);

  function show({ table }) {
    const { state, seat } = table;
    const ours = Boolean(own) && table.teams[own] === state.turn && table.kinds[state.turn] === "person";
    const choosing = ours && state.phase === "move";
    $("role").replaceChildren(...(own ? [badge(own), html("bdi", {}, nameOf(table, own))] : []));
    tell($("instruction"), instruction(table, choosing));
    const ready = ours && ["pop", "roll-off", "free-entry"].includes(state.phase);
    set($("pop"), { "data-colour": own, "aria-disabled": !ready }).hidden = choosing || own === null;
    const wanted = JSON.stringify(choosing && [seat.moves, seat.may_pass]);
    if (wanted !== listed) $("choices").replaceChildren(...(choosing ? buttons(seat) : []));
    listed = wanted;
    for (const button of $("choices").querySelectorAll("[value]")) set(button, { "aria-pressed": button.value === seat.chosen });
    draw(choosing ? seat.moves : [], seat.chosen);
  }

  bearer.token = encodeURIComponent(location.hash.slice(1));
  addEventListener("hashchange", () => location.reload());
  $("pop").onclick = once(() => ask("pop"));
  live.on("table", show);
  // This message follows whatever is stored, and so a revocation too.
  live.on("games", async () => {
    ({ own } = await get("/api/invitations").catch(() => ({ own })));
    show(live.latest);
  });
}
