// A board on the page: its printing, its lights, its pegs and, in the simulator, a tray for them.

import { svg } from "./dom.js";
import { Lights } from "./lights.js";
import { Pegs } from "./pegs.js";
import { circle, MIDDLE, printing } from "./printing.js";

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
      { viewBox, role: tray ? "group" : "img", "aria-label": "The board" },
      svg("g", { "aria-hidden": "true" }, holeLights, glass, this.marks, pegLayer),
    );
    if (tray) {
      const shape = { x: -size / 2, y: trayTop, width: size, height: depth, rx: depth / 2 };
      this.paper.append(svg("rect", { ...shape, class: "tray" }));
    }
    this.pegs = new Pegs(kit, pegLayer, (slot) => {
      const slots = Math.max(kit.seats.flatMap(({ home }) => home).length, this.pegs.inTray.length);
      const pitch = (size - depth) / (slots - 1);
      return { x: (depth - size) / 2 + slot * pitch, y: trayTop + depth / 2 };
    });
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

  /** From the pegs as the server names them, to a map by hole. */
  byHole(pegs) {
    return new Map(
      Object.entries(pegs).map(([name, colour]) => [this.names.indexOf(name), colour]),
    );
  }

  setPegs(pegs) {
    this.pegs.update(this.byHole(pegs));
    this.pegs.draw();
  }

  /** Ring the shielded peg, any reeds that the bench has stuck, and any pegs of the wrong colour. */
  ring(shield, stuck = [], wrong = []) {
    const around = (name, kind) =>
      circle(this.kit.holes[this.names.indexOf(name)], 0.95 * this.kit.unit, { class: kind });
    this.marks.replaceChildren(
      ...stuck.map((name) => around(name, "stuck")),
      ...wrong.map((name) => around(name, "wrong")),
      ...(shield ? [around(shield, "shield")] : []),
    );
  }
}
