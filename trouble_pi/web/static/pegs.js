// The pegs. Each is one element for as long as the page lasts, so that it is seen to travel.

import { svg } from "./dom.js";
import { distance, pegFace } from "./drawing.js";

export class Pegs {
  /** Each has a colour, a hole or null, `from` (its last hole), and `loose` when it is in hand. */
  all = [];
  /** The loose peg that hovers over the board and would be placed next. */
  held = null;
  dragged = null;
  /** The one that has been let go over a hole, and those that the simulator's own hands have. */
  placing = null;
  carried = [];

  constructor(kit, layer, slotAt) {
    this.kit = kit;
    this.layer = layer;
    this.slotAt = slotAt;
  }

  at(hole) {
    return this.all.find((peg) => peg.hole === hole);
  }

  get inTray() {
    const inTheAir = [this.held, this.dragged, ...this.carried];
    const lying = this.all.filter((peg) => peg.loose && !inTheAir.includes(peg));
    return lying.sort((a, b) => a.colour.localeCompare(b.colour));
  }

  #make(colour) {
    const element = svg(
      "g",
      { class: "peg", "data-colour": colour },
      svg("circle", { r: 0.72 * this.kit.unit, class: "shadow" }),
      svg("g", { transform: `scale(${0.68 * this.kit.unit})` }, pegFace(colour)),
    );
    this.layer.append(element);
    this.all.push({ colour, element, hole: null, from: null, loose: false });
    return this.all.at(-1);
  }

  /** `wanted` maps holes to colours, and `hand` lists colours. Returns the pegs just lifted. */
  update(wanted, hand = []) {
    const lifted = this.all.filter(
      (peg) => peg.hole !== null && wanted.get(peg.hole) !== peg.colour,
    );
    for (const peg of lifted) [peg.from, peg.hole] = [peg.hole, null];
    // Of the pegs that could be meant, the one most lately in hand is the one that moved.
    const free = new Set([this.placing, ...this.carried, ...lifted, ...this.inTray, ...this.all]);
    const take = (colour) => {
      const peg = [...free].find((one) => one?.colour === colour && one.hole === null);
      free.delete(peg);
      return peg ?? this.#make(colour);
    };
    for (const [hole, colour] of wanted) if (!this.at(hole)) take(colour).hole = hole;
    const loose = new Set(hand.map(take));
    for (const peg of this.all) peg.loose = loose.has(peg);
    if (!this.held?.loose) this.held = null;
    return lifted.filter((peg) => peg.loose);
  }

  carry(colours, lifted) {
    const free = new Set([...this.carried, ...lifted].filter((peg) => peg.loose && peg !== this.held));
    this.carried = colours.flatMap((colour) => {
      const peg = [...free].find((one) => one.colour === colour);
      return free.delete(peg) ? [peg] : [];
    });
  }

  /** Where a peg is drawn, or null if it is in the box. */
  placeOf(peg) {
    const { holes, unit } = this.kit;
    if (peg === this.dragged) return peg.pointer;
    if (peg.hole !== null) return holes[peg.hole];
    if (peg === this.held || this.carried.includes(peg)) {
      const { x, y } = (peg === this.held && peg.over) || holes[peg.from];
      return { x: x + 0.35 * unit, y: y - 0.75 * unit };
    }
    return peg.loose ? this.slotAt(this.inTray.indexOf(peg)) : null;
  }

  nearest(point, pegs, reach = 1) {
    return pegs.find((peg) => distance(this.placeOf(peg), point) < reach * this.kit.unit);
  }

  draw() {
    for (const peg of this.all) {
      const place = this.placeOf(peg);
      const { classList, style } = peg.element;
      if (place) style.translate = `${place.x}px ${place.y}px`;
      classList.toggle("away", !place);
      classList.toggle("held", peg === this.held || this.carried.includes(peg));
      classList.toggle("dragged", peg === this.dragged);
    }
    const top = (this.dragged ?? this.held)?.element;
    if (top?.nextSibling) this.layer.append(top);
  }
}
