// A board on the page: its printing, its lights, its pegs and, in the simulator, a tray for them.

import { svg } from "./dom.js";
import { circle, gradient, MIDDLE, printing, WINDOW_RADIUS } from "./drawing.js";
import { Pegs } from "./pegs.js";
import { say } from "./words.js";

// A screen is far dimmer than a pixel: this makes the usual 60% brightness the screen's full.
const GAIN = 1.26;
const [REACH, SOLID] = [2.4, 0.39];
const glow = (solid) => [
  [0, "currentColor"],
  [0.5 * solid, "currentColor"],
  [solid, "currentColor"],
  [solid + 0.03, "currentColor", 0.55],
  [solid + 0.15, "currentColor", 0.27],
  [solid + 0.35, "currentColor", 0.08],
  [1, "currentColor", 0],
];

/** The pixels, as the eye would see what the driver sent to them. */
class Lights {
  #pixels;
  #seen;
  #waiting = null;
  #picture = svg("g", { class: "picture" });
  #clockwise;
  #facing = null;

  constructor(kit, holeLayer, domeLayer) {
    this.#seen = Array.from({ length: 256 }, (_, sent) => (sent / 255) ** (1 / kit.gamma) * GAIN);
    const light = (layerOf, radius, solid, name) => (place, n) => {
      const paint = gradient(`${name}-${n}`, glow(solid));
      const disc = circle(place, radius, { fill: `url(#${name}-${n})`, opacity: 0, class: name });
      layerOf(n).append(svg("defs", {}, paint), disc);
      return { paint, disc, sent: 0 };
    };
    const dieLayer = (n) => (n < kit.picture?.pixels ? this.#picture : domeLayer);
    this.#clockwise = kit.picture?.clockwise;
    kit.dome.forEach((pixel, n) => dieLayer(n).append(circle(pixel, 0.5 * kit.domeUnit, { class: "unlit" })));
    domeLayer.append(this.#picture);
    this.#pixels = [
      ...kit.holes.map(light(() => holeLayer, REACH * kit.unit, SOLID, "hole-light")),
      ...kit.dome.map(light(dieLayer, REACH * kit.domeUnit, 0.36, "dome-light")),
    ];
    kit.lights.forEach(({ x, y }, n) => {
      const [{ style }, hole] = [this.#pixels[n].disc, kit.holes[n]];
      style.setProperty("--aside", `${x - hole.x}px ${y - hole.y}px`);
      style.setProperty("--shrunk", WINDOW_RADIUS / (REACH * SOLID * kit.unit));
    });
  }

  /** The die's picture faces a seat, and is turned to the viewer. One that points is left alone. */
  face(seat) {
    this.#facing = seat;
    if (!this.#waiting) this.#turn();
  }

  #turn() {
    this.#picture.style.setProperty("--turn", `${this.#clockwise?.[this.#facing] ?? 0}deg`);
  }

  show(pixels) {
    if (!this.#waiting) requestAnimationFrame(() => this.#paint());
    this.#waiting = pixels;
  }

  #paint() {
    const pixels = this.#waiting;
    this.#waiting = null;
    this.#turn();
    this.#pixels.forEach((pixel, n) => {
      const [red, green, blue] = pixels.subarray(3 * n, 3 * n + 3);
      const sent = (red << 16) | (green << 8) | blue;
      if (sent === pixel.sent) return;
      pixel.sent = sent;
      const seen = [red, green, blue].map((part) => this.#seen[part]);
      const level = Math.max(...seen);
      // A screen cannot shine, so a bright pixel whitens at its heart as it would in a photograph.
      const whitened = (share) =>
        `rgb(${seen.map((part) => Math.round(255 * (share + ((1 - share) * part) / (level || 1))))})`;
      const heart = whitened(Math.min(0.9, 0.15 + level ** 3));
      pixel.paint.setAttribute("color", whitened(Math.min(0.22, 0.45 * level)));
      for (const stop of [...pixel.paint.children].slice(0, 2))
        stop.setAttribute("stop-color", heart);
      pixel.disc.setAttribute("opacity", Math.min(1, 1.1 * level ** 1.1).toFixed(3));
    });
  }
}

export class BoardDrawing {
  names = [];
  #printed = "";

  constructor(element, kit, { lit = true, tray = false } = {}) {
    const { size, unit, dome_radius: radius } = kit;
    const [gap, depth] = tray ? [0.7 * unit, 2.4 * unit] : [0, 0];
    const height = size + gap + depth;
    const viewBox = `${-size / 2} ${-size / 2} ${size} ${height}`;
    const trayTop = size / 2 + gap;
    const [holeLights, domeLights, pegLayer] = [svg("g"), svg("g"), svg("g")];
    const arc = (turn) => `${0.87 * radius * Math.cos(turn)} ${0.87 * radius * Math.sin(turn)}`;
    const glass = svg(
      "g",
      { class: "glass" },
      domeLights,
      circle(MIDDLE, radius, { fill: "url(#glass)" }),
      svg("path", {
        class: "sheen",
        d: `M${arc(3.5)}A${0.87 * radius} ${0.87 * radius} 0 0 1 ${arc(4.3)}`,
        transform: "scale(1.06)",
      }),
    );
    Object.assign(this, { element, kit, aspect: size / height });
    this.paper = svg("svg", { viewBox, class: "printing", "aria-hidden": "true" }, svg("g"));
    this.marks = svg("g");
    this.surface = svg(
      "svg",
      { viewBox, role: tray ? "group" : "img", "aria-label": say("page.board.title") },
      svg("g", { "aria-hidden": "true" }, holeLights, glass, this.marks, pegLayer),
    );
    if (tray) {
      const shape = { x: -size / 2, y: trayTop, width: size, height: depth, rx: depth / 2 };
      this.paper.append(svg("rect", { ...shape, class: "tray" }));
    }
    this.pegs = new Pegs(unit, pegLayer);
    /** Where so many pegs lie in the tray. */
    this.slots = (count) => {
      const pitch = (size - depth) / (Math.max(kit.seats.flatMap(({ home }) => home).length, count) - 1);
      return Array.from({ length: count }, (_, n) => ({ x: (depth - size) / 2 + n * pitch, y: trayTop + depth / 2 }));
    };
    this.lights = lit ? new Lights(kit, holeLights, domeLights) : null;
    element.style.setProperty("--unit", unit);
    element.style.setProperty("--shape", this.aspect);
    element.replaceChildren(this.paper, this.surface);
  }

  print(board) {
    if (JSON.stringify(board) === this.#printed) return;
    this.#printed = JSON.stringify(board);
    this.names = board.names;
    this.paper.firstChild.replaceWith(printing(this.kit, board));
  }

  /** Where on the board a pointer's event is. */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.surface.getScreenCTM().inverse());
  }

  hole(name) {
    return this.kit.holes[this.names.indexOf(name)];
  }

  /** `pegs` has the colour in each full hole, by name. Any `loose` ones are as `Pegs.draw` takes them. */
  setPegs(pegs, loose = []) {
    const placed = Object.entries(pegs).map(([name, colour]) => ({ colour, place: this.hole(name) }));
    this.pegs.draw([...placed, ...loose]);
  }

  /** Each key is a kind of ring, and has a hole's name, a list of them or null. */
  ring(kinds) {
    const around = ([kind, names]) =>
      [names ?? []].flat().map((name) => circle(this.hole(name), 0.95 * this.kit.unit, { class: kind }));
    this.marks.replaceChildren(...Object.entries(kinds).flatMap(around));
  }
}
