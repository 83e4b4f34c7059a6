// The pegs. Each element goes to the nearest place that wants its colour, so it is seen to travel.

import { set, svg } from "./dom.js";
import { distance, MIDDLE, pegFace } from "./drawing.js";

const FAR = 1e4;

export class Pegs {
  #all = [];

  constructor(unit, layer) {
    Object.assign(this, { unit, layer });
  }

  #make(colour) {
    const element = svg(
      "g",
      { "data-colour": colour },
      svg("circle", { r: 0.72 * this.unit, class: "shadow" }),
      svg("circle", { r: 0.86 * this.unit, class: "halo" }),
      svg("g", { transform: `scale(${0.68 * this.unit})` }, pegFace(colour)),
    );
    this.layer.append(element);
    this.#all.push({ colour, element, place: MIDDLE, away: true });
    return this.#all.at(-1);
  }

  /** Each has a `colour`, any class as its `state`, and a `place` unless it stays where it is. */
  draw(wanted) {
    const cost = (peg, { place }) => (peg.away ? FAR : 0) + (place ? distance(peg.place, place) : 2 * FAR);
    const pairs = wanted
      .flatMap((want) => this.#all.filter(({ colour }) => colour === want.colour).map((peg) => [peg, want]))
      .sort((one, other) => cost(...one) - cost(...other));
    const [given, unmet] = [new Map(), new Set(wanted)];
    for (const [peg, want] of pairs) if (!given.has(peg) && unmet.delete(want)) given.set(peg, want);
    for (const want of unmet) given.set(this.#make(want.colour), want);
    for (const peg of this.#all) {
      const { place = peg.place, state = "" } = given.get(peg) ?? { state: "away" };
      Object.assign(peg, { place, away: state === "away" });
      set(peg.element, { class: `peg ${state}` }).style.translate = `${place.x}px ${place.y}px`;
      if (state.includes("held") && peg.element.nextSibling) this.layer.append(peg.element);
    }
  }
}
