// What a hand does to the simulated board. It only lifts, places and presses: it knows no rules.

import { toast } from "./dom.js";

export class Hands {
  /** The peg whose lift has been asked for, to be held as soon as it is seen to leave its hole. */
  lifting = null;
  #queue = Promise.resolve();
  #down = false;

  /** `send` takes script lines, and resolves when the pegs show what they did. */
  constructor(board, send, changed) {
    Object.assign(this, { board, pegs: board.pegs, send, changed });
  }

  /** One thing at a time, so that each looks at the pegs as the last one left them. */
  #then(action) {
    this.#queue = this.#queue.then(action).catch(toast).then(this.changed);
  }

  async #lift(peg) {
    if (peg.hole !== null) {
      [peg.over, peg.swapped, this.lifting] = [null, false, peg];
      await this.send(`lift ${this.board.names[peg.hole]}`).finally(() => (this.lifting = null));
    } else if (this.pegs.inTray.includes(peg) || (peg === this.pegs.dragged && peg !== this.pegs.held)) {
      peg.over = this.pegs.placeOf(peg);
      this.pegs.held = peg;
    }
  }

  async #place(peg, hole) {
    this.pegs.placing = peg;
    await this.send(`place ${this.board.names[hole]} ${peg.colour}`).finally(() => (this.pegs.placing = null));
  }

  /** Put the held peg in a hole, taking up any other colour that is there. */
  async #land(hole) {
    const [peg, there] = [this.pegs.held, this.pegs.at(hole)];
    if (there) {
      peg.over = this.board.kit.holes[hole];
      await this.send(`lift ${this.board.names[hole]}`);
    }
    await this.#place(peg, hole);
    if (there?.loose) [there.over, there.swapped, this.pegs.held] = [null, true, there];
  }

  #fits(hole) {
    const there = this.pegs.at(hole);
    const home = this.board.kit.seats.some((seat) => seat.home.includes(hole));
    return this.pegs.held && (!there || (there.colour !== this.pegs.held.colour && !home));
  }

  /** A peg that has just been swapped out hovers over its hole, where a touch is meant for it. */
  #hoversOver(hole) {
    const { held } = this.pegs;
    return held?.from === hole && held.swapped && Boolean(this.pegs.at(hole));
  }

  tap(hole) {
    this.#then(() => {
      const there = this.pegs.at(hole);
      if (this.#hoversOver(hole)) return;
      return this.#fits(hole) ? this.#land(hole) : there && this.#lift(there);
    });
  }

  pickUp(peg) {
    this.#then(() => this.#lift(peg));
  }

  putAside() {
    this.#then(() => (this.pegs.held = null));
  }

  /** Let go of a dragged peg: in a hole, or else over `point`, or with neither in the tray. */
  drop(peg, hole, point) {
    this.#then(async () => {
      if (this.pegs.dragged === peg) this.pegs.dragged = null;
      if (peg !== this.pegs.held) return;
      if (this.#hoversOver(hole)) return;
      peg.over = point;
      if (!point) this.pegs.held = null;
      else if (hole !== null && this.#fits(hole)) await this.#land(hole);
    });
  }

  press() {
    if (this.#down) return;
    this.#down = true;
    this.#then(() => this.send("press"));
  }

  release() {
    if (!this.#down) return;
    this.#down = false;
    this.#then(() => this.send("release"));
  }

  /** A page that is closing has no time for the queue. */
  letGo() {
    if (this.#down) this.send("release").catch(() => {});
    this.#down = false;
  }
}
