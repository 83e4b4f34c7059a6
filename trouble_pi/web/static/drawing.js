// Pegs, badges and what is printed on the board. Every place and size comes from the kit.

import { svg } from "./dom.js";
import { say } from "./words.js";

export const MIDDLE = { x: 0, y: 0 };
export const WINDOW_RADIUS = 2.5;
const LARGEST_UNIT = 12;
const LARGEST_DOME_UNIT = 7;
/** Each colour has a shape too, so that nothing is told by hue alone. All are drawn at radius 1. */
const MARKS = {
  red: "M.4 0A.4.4 0 1 1-.4 0 .4.4 0 1 1 .4 0z",
  blue: "M-.36-.36h.72v.72h-.72z",
  yellow: "M0-.52.48.33h-.96z",
  green: "M0-.58.17-.22.55-.17.27.1.34.48 0 .3-.34.48-.27.1-.55-.17-.17-.22z",
};

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** The index of the least of these, or -1 if it is not under `limit`. */
export function least(costs, limit = Infinity) {
  const lowest = Math.min(...costs);
  return lowest < limit ? costs.indexOf(lowest) : -1;
}

export const circle = ({ x, y }, r, attributes) =>
  svg("circle", { cx: x, cy: y, r, ...attributes });

const mark = (colour, attributes) => svg("path", { d: MARKS[colour], ...attributes });

export const pegFace = (colour) => [
  svg("circle", { r: 1, class: "peg-body" }),
  svg("circle", { r: 1, fill: "url(#gloss)" }),
  svg("circle", { r: 0.965, class: "peg-rim" }),
  mark(colour, { class: "peg-mark" }),
];

export const badge = (colour) =>
  svg(
    "svg",
    { class: "badge", viewBox: "-1 -1 2 2", "data-colour": colour, "aria-hidden": "true" },
    pegFace(colour),
  );

/** Stops are [offset, colour, opacity]. */
export const gradient = (id, stops, attributes = {}) =>
  svg(
    "radialGradient",
    { id, ...attributes },
    stops.map(([offset, colour, opacity = 1]) =>
      svg("stop", { offset, "stop-color": colour, "stop-opacity": opacity }),
    ),
  );

export const sharedPaints = () =>
  svg(
    "svg",
    { class: "unseen", "aria-hidden": "true" },
    gradient(
      "gloss",
      [
        [0, "#fff", 0.5],
        [0.42, "#fff", 0],
        [0.6, "#000", 0],
        [1, "#000", 0.3],
      ],
      { cx: 0.36, cy: 0.26, r: 0.85 },
    ),
    gradient(
      "slate",
      [
        [0, "#2a3356"],
        [1, "#161b30"],
      ],
      { cy: 0.4, r: 0.8 },
    ),
    gradient(
      "glass",
      [
        [0, "#fff", 0.16],
        [0.5, "#fff", 0.01],
        [0.8, "#9db4ff", 0.02],
        [1, "#9db4ff", 0.3],
      ],
      { fx: 0.34, fy: 0.24 },
    ),
  );

const flipped = (places) => places.map(([x, y]) => ({ x, y: -y }));
const halfGap = (places) =>
  Math.min(...places.flatMap((a, i) => places.slice(0, i).map((b) => distance(a, b)))) / 2;

/** The kit's y goes up and a drawing's goes down. `unit` is half the closest spacing of holes. */
export function geometry(kit) {
  const [holes, dome, lights] = [kit.holes, kit.dome ?? [], kit.lights ?? []].map(flipped);
  const unit = Math.min(halfGap(holes), LARGEST_UNIT);
  const domeUnit = Math.min(halfGap(dome), LARGEST_DOME_UNIT);
  return { ...kit, holes, dome, lights, unit, domeUnit };
}

const heading = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
const between = (a, b, share) => ({ x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) });
const through = (places) => `M${places.map(({ x, y }) => `${x} ${y}`).join("L")}h0`;
/** The holes of a seat's FINISH, after the one on the track that leads into it. */
const lane = ({ holes, track: count }, { start, finish }) =>
  [(start + count - 1) % count, ...finish].map((hole) => holes[hole]);

function pad(places, colour, width) {
  const d = through(places);
  return svg(
    "g",
    { "data-colour": colour },
    svg("path", { d, class: "pad rim", "stroke-width": width + 1.4 }),
    svg("path", { d, class: "pad", "stroke-width": width }),
  );
}

/** The track's distance from the middle, if it goes evenly round a circle. */
function ringRadius({ holes, track: count }) {
  const [radius, step] = [distance(holes[0], MIDDLE), distance(holes[0], holes[1])];
  const even = (hole, n) =>
    Math.abs(distance(hole, MIDDLE) - radius) < 1 &&
    Math.abs(distance(hole, holes[(n + 1) % count]) - step) < 1;
  return holes.slice(0, count).every(even) ? radius : null;
}

function track(kit) {
  const { holes, onward } = kit;
  const radius = ringRadius(kit);
  const steps = onward.flatMap((nexts, hole) => nexts.map((next) => [holes[hole], holes[next]]));
  const band = (attributes) =>
    radius ? circle(MIDDLE, radius, attributes) : svg("path", { d: steps.map(through).join(""), ...attributes });
  const chevrons = steps.map(([hole, next]) => {
    const half = between(hole, next, 0.5);
    const { x, y } = radius ? between(MIDDLE, half, radius / distance(half, MIDDLE)) : half;
    return svg("path", {
      d: "M-.9-1.7 .9 0-.9 1.7",
      class: "chevron",
      transform: `translate(${x} ${y}) rotate(${heading(hole, next)})`,
    });
  });
  return [
    band({ class: "track rim", "stroke-width": 2 * kit.unit + 1 }),
    band({ class: "track", "stroke-width": 2 * kit.unit }),
    chevrons,
  ];
}

/** There is room for so many letters, and a longer word is drawn smaller. */
const toFit = (text, letters) => `scale(${Math.min(1, letters / text.length)})`;

/** A word beside a place, along a direction, and never upside down. */
function word(text, colour, { x, y }, angle, aside) {
  const upright = ((angle + 450) % 180) - 90;
  const place = `translate(${x} ${y}) rotate(${angle}) translate(0 ${aside}) rotate(${upright - angle})`;
  return svg("text", { class: "legend-text", "data-colour": colour, transform: `${place} ${toFit(text, 6)}` }, text);
}

function laneMarks(kit, seat, colour) {
  const [entrance, ...inside] = lane(kit, seat);
  // The word goes beside as much of the lane as is straight.
  const turn = (hole) => Math.abs(heading(entrance, hole) - heading(entrance, inside[0]));
  const last = inside.findLast((hole) => turn(hole) < 3 || turn(hole) > 357);
  const beside = between(entrance, last, last === inside[0] ? 0.5 : 0.68);
  return [
    pad([entrance, ...inside], colour, 1.8 * kit.unit),
    word(say("page.board.finish"), colour, beside, heading(last, entrance), -1.46 * kit.unit),
  ];
}

function seatMarks(kit, seat, colour) {
  const { holes, unit, onward } = kit;
  const start = holes[seat.start];
  const middle = (pair) => between(holes[pair[0]], holes[pair.at(-1)], 0.5);
  const before = onward.flatMap((nexts, hole) => (nexts.includes(seat.start) ? [hole] : []));
  const [from, to] = [middle(before), middle(onward[seat.start])];
  // Inside a square corner there is no room for the word, so it goes outside, along the way out.
  const corner = before.length === 1 && Math.abs(heading(from, start) - heading(start, to)) % 180 === 90;
  const [along, aside] = corner ? [heading(start, to), -1.56] : [heading(from, to), before.length > 1 ? 2.1 : 1.56];
  return [
    pad(
      seat.home.map((hole) => holes[hole]),
      colour,
      2 * unit,
    ),
    circle(start, unit + 0.6, { class: "start", "data-colour": colour }),
    word(say("page.board.start"), colour, start, along, aside * unit),
  ];
}

function sockets({ holes, seats, unit }, { names, colours, xx, safe, warps }) {
  const stamps = new Map(
    seats.flatMap(({ home }, seat) => home.map((hole) => [hole, colours[seat]])),
  );
  const marked = (hole) => (xx.includes(hole) && say("page.board.xx")) || (safe.includes(hole) && say("page.board.safe"));
  const name = ({ x, y }, text, kind) =>
    svg("text", { class: kind, transform: `translate(${x} ${y}) ${toFit(text, 4)}` }, text);
  const drawn = holes.map((place, hole) => [
    circle(place, 0.64 * unit, { class: "socket" }),
    stamps.has(hole)
      ? mark(stamps.get(hole), {
          class: "stamp",
          "data-colour": stamps.get(hole),
          transform: `translate(${place.x} ${place.y}) scale(${0.55 * unit})`,
        })
      : name(place, marked(hole) || names[hole], marked(hole) ? "name" : "name holes"),
  ]);
  return [
    drawn,
    [...xx, ...safe].map((hole) => circle(holes[hole], 0.86 * unit, { class: "xx" })),
    warps.flatMap((ends, pair) =>
      ends.map((hole) =>
        circle(holes[hole], 0.86 * unit, { class: pair % 2 ? "warp second" : "warp" }),
      ),
    ),
  ];
}

/** Where a build has its lights, each tied to its hole. They show only in the view as built. */
const windows = ({ holes, lights }) =>
  lights.map((light, hole) => [
    svg("path", { d: through([holes[hole], light]), class: "tie" }),
    circle(light, WINDOW_RADIUS, { class: "window" }),
  ]);

export function printing(kit, board) {
  const { size, holes, seats, dome_radius: domeRadius } = kit;
  const slab = { x: -size / 2, y: -size / 2, width: size, height: size, rx: 0.08 * size };
  const ripples = ringRadius(kit) ? seats[0].finish : [];
  return svg(
    "g",
    {},
    svg("rect", { ...slab, fill: "url(#slate)" }),
    svg("rect", { ...slab, class: "edge" }),
    ripples.map((hole) => circle(MIDDLE, distance(holes[hole], MIDDLE), { class: "ripple" })),
    seats.map((seat, n) => seat.finish.length > 0 && laneMarks(kit, seat, board.colours[n])),
    track(kit),
    seats.map((seat, n) => seatMarks(kit, seat, board.colours[n])),
    windows(kit),
    sockets(kit, board),
    circle(MIDDLE, domeRadius + 1.5, { class: "bezel" }),
  );
}
