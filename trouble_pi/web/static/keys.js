// The simulated board by keyboard, and for a screen reader.

import { focus, set } from "./dom.js";
import { circle, least, MIDDLE } from "./drawing.js";
import { colourWord, say } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PUTTING = { Escape: "put back", Delete: "put tray", Backspace: "put tray" };
const [TO_TAKE, TO_PUT] = [["remove", "source"], ["destination", "bump", "home", "restore"]];

/** The nearest hole that lies in a direction, preferring those straight ahead. */
function holeTowards(holes, { cx, cy }, [dx, dy]) {
  const costs = holes.map(({ x, y }) => {
    const [across, down] = [x - cx.baseVal.value, y - cy.baseVal.value];
    const ahead = across * dx + down * dy;
    return ahead > 1 ? ahead + 1.5 * Math.abs(across * dy - down * dx) : Infinity;
  });
  return least(costs);
}

/** The holes that the board asks this hand to go to. A HOME counts once. */
function invited({ table: { state, kinds }, bench }) {
  const anyHome = (name) => name?.replace(/H\d+$/, "H");
  const moves = state.moves.filter(({ from }) => from === anyHome(bench.held_from));
  if (moves.length) return moves.map(({ to }) => to);
  const byComputer = state.phase === "move" && kinds[state.turn] !== "person";
  const fits = ([name, cue]) =>
    bench.held ? TO_PUT.includes(cue) : TO_TAKE.includes(cue) && bench.pegs[name] && !(byComputer && cue === "source");
  const lit = Object.entries(state.cues).filter(fits).map(([name]) => name);
  return lit.filter((name, n) => lit.findIndex((other) => anyHome(other) === anyHome(name)) === n);
}

export function followKeys({ board, live }, hand) {
  const { kit, element, surface } = board;
  const button = (place, radius) => circle(place, radius, { class: "target", role: "button", tabindex: 0, pathLength: 8 });
  const dome = set(button(MIDDLE, kit.dome_radius), { id: "dome", "aria-label": say("page.hand.dome") });
  const holes = kit.holes.map((place) => button(place, kit.unit));
  const slots = kit.seats.map(() => button(MIDDLE, kit.unit));
  const firstStop = () => holes.find((hole) => hole.tabIndex === 0);
  let stops = [];

  live.on("table bench", ({ table, bench }) => {
    if (!bench) return;
    const before = stops.join();
    stops = invited(live.latest);
    board.names.forEach((name, n) => {
      const [colour, cue] = [bench.pegs[name], table.state.cues[name]];
      const holds = colour ? say("page.hand.peg", { colour: colourWord(colour) }) : say("page.hand.empty");
      const label = [name, holds, cue && say(`page.cue.${cue}`)].filter(Boolean).join(", ");
      set(holes[n], { "aria-label": label, tabindex: stops.includes(name) ? 0 : -1, "data-hole": name });
    });
    const places = board.slots(bench.tray.length);
    table.board.colours.forEach((colour, n) => {
      const place = places[bench.tray.indexOf(colour)];
      const label = say("page.hand.in_tray", { colour: colourWord(colour) });
      set(slots[n], { cx: place?.x, cy: place?.y, hidden: place ? null : "", "aria-label": label, "data-tray": colour });
    });
    if (dome.matches(".keyboard :focus") && stops.join() !== before) focus(firstStop());
  });

  async function tap({ dataset }) {
    await hand.act(dataset.hole ? `tap ${dataset.hole}` : `tap tray ${dataset.tray}`);
    if (live.latest.bench.held) focus(firstStop());
  }

  document.addEventListener("keydown", (event) => {
    const { key, target, repeat } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    document.body.classList.add("keyboard");
    const onBoard = element.contains(target);
    if (key === " " ? !target.closest("button, input, select, summary") : key === "Enter" && target === dome) {
      if (!repeat) (dome.focus(), hand.dome(true));
    } else if (key in PUTTING && !target.closest("input, select")) hand.act(PUTTING[key]);
    else if (onBoard && key === "Enter") repeat || tap(target);
    else if (onBoard && key in ARROWS) focus(holes[holeTowards(kit.holes, target, ARROWS[key])]);
    else if (onBoard && key === "Tab" && !event.shiftKey && target.tabIndex < 0 && firstStop()) focus(firstStop());
    else return;
    event.preventDefault();
  });
  document.addEventListener("keyup", ({ key }) => [" ", "Enter"].includes(key) && hand.dome(false));
  document.addEventListener("pointerdown", () => document.body.classList.remove("keyboard"));
  // A control that kept the focus after a click would take the space bar from the dome.
  for (const [type, controls] of [["click", "button, a, summary, [role=switch], [type=radio]"], ["change", "select"]])
    document.addEventListener(type, ({ target }) => target.closest(`body:not(.keyboard) :is(${controls})`)?.blur());
  set(surface, { "aria-describedby": "keys" }).append(dome, ...holes, ...slots);
}
