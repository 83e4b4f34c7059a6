// The simulated board under a mouse or a finger. Like the keyboard, they only say where they tap,
// take or put. What the hand then holds is decided in sim/bench/own_hand.py, and is drawn here.

import { $, toast, write } from "./dom.js";
import { distance, least, MIDDLE } from "./drawing.js";
import { followKeys } from "./keys.js";
import { colourWord, say } from "./words.js";

/** One thing at a time, in the order in which they were done. */
function makeHand({ send, live }) {
  let queue = Promise.resolve();
  let down = false;
  const act = (line) => (queue = queue.then(() => send(line)).catch(toast));
  function dome(pressed) {
    if (pressed !== down) act(pressed ? "press" : "release");
    down = pressed;
  }
  window.addEventListener("blur", () => dome(false));
  // Whoever was holding the dome has gone with the last page.
  const release = () => send("release").catch(() => {});
  window.addEventListener("pagehide", () => down && release());
  let fresh = true;
  live.on("table bench", ({ bench }) => {
    if (fresh && bench?.pressed && !bench.auto) release();
    fresh &&= !bench;
  });
  return { act, dome };
}

/** `drag` is told the point and the place that a peg is over, and then null. */
function followPointer({ board, live }, { act, dome }, drag) {
  const { element, kit } = board;
  let [grip, presser] = [];

  /** A hole's name; or off the board, the tray and any colour that lies there. */
  function placeAt(point) {
    const nearest = (places) => least(places.map((place) => distance(place, point)), 1.5 * kit.unit);
    if (Math.max(Math.abs(point.x), Math.abs(point.y)) < kit.size / 2) return board.names[nearest(kit.holes)];
    const tray = live.latest.bench?.tray ?? [];
    return `tray ${tray[nearest(board.slots(tray.length))] ?? ""}`;
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const point = board.pointOf(event);
    element.setPointerCapture(event.pointerId);
    if (distance(point, MIDDLE) <= kit.dome_radius) {
      presser = event.pointerId;
      dome(true);
    } else grip ??= { id: event.pointerId, point, place: placeAt(point), gesture: "tap" };
  });

  element.addEventListener("pointermove", (event) => {
    if (grip?.id !== event.pointerId || !grip.place) return;
    const point = board.pointOf(event);
    const place = placeAt(point);
    if (grip.gesture === "tap") {
      // A finger that slips a little is still tapping.
      if (place === grip.place || distance(point, grip.point) < 0.5 * kit.unit) return;
      act(`take ${grip.place}`);
      grip.gesture = "put";
    }
    drag({ point, place });
  });

  async function letGo(event) {
    if (presser === event.pointerId) {
      presser = null;
      dome(false);
    }
    if (grip?.id !== event.pointerId) return;
    const { gesture, place: began } = grip;
    const place = gesture === "put" ? placeAt(board.pointOf(event)) : began;
    grip = null;
    if (place && event.type === "pointerup") await act(`${gesture} ${place}`);
    if (grip?.gesture !== "put") drag(null);
  }
  element.addEventListener("pointerup", letGo);
  element.addEventListener("pointercancel", letGo);
  element.addEventListener("contextmenu", (event) => (grip || presser != null) && event.preventDefault());
}

export function makePlayable(page) {
  const { board, live } = page;
  const hasMouse = matchMedia("(hover: hover) and (min-width: 600px) and (min-height: 600px)").matches;
  const hand = makeHand(page);
  let dragged = null;

  function draw() {
    const { table, bench } = live.latest;
    if (!bench) return;
    const { held, held_from: from, tray } = bench;
    const loose = board.slots(tray.length).map((place, n) => ({ colour: tray[n], place }));
    if (from) loose.push({ colour: held, place: board.hole(from) });
    const inHand = from ? loose.at(-1) : loose.find(({ colour }) => colour === held);
    if (inHand) Object.assign(inHand, dragged ? { state: "held dragged", place: dragged.point } : { state: "held" });
    board.setPegs(bench.pegs, [...loose, ...bench.carried.map((colour) => ({ colour, state: "carried" }))]);
    const aimed = held && board.names.includes(dragged?.place) ? dragged.place : null;
    board.ring({ shield: table.state.shield, stuck: Object.keys(bench.stuck), wrong: bench.wrong, aimed });
    board.element.classList.toggle("pressed", bench.pressed);
    write($("hand"), held ? say("page.hand.holding", { colour: colourWord(held) }) : "");
  }

  write($("help"), say(hasMouse ? "page.hand.by_mouse" : "page.hand.by_touch"));
  live.on("table bench", draw);
  board.element.classList.add("playable");
  followPointer(page, hand, (over) => ((dragged = over), draw()));
  followKeys(page, hand);
}
