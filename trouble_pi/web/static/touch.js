// Mouse, touch and keyboard on the simulated board.

import { html, set, svg } from "./dom.js";
import { circle, distance, MIDDLE } from "./drawing.js";
import { Hands } from "./hands.js";
import { colourWord, say } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function holeNear({ holes, unit }, point) {
  const gaps = holes.map((hole) => distance(hole, point));
  const least = Math.min(...gaps);
  return least < 1.5 * unit ? gaps.indexOf(least) : null;
}

/** The nearest hole that lies in a direction, preferring those straight ahead. */
function holeTowards(holes, from, [dx, dy]) {
  const costs = holes.map(({ x, y }) => {
    const [across, down] = [x - holes[from].x, y - holes[from].y];
    const ahead = across * dx + down * dy;
    return ahead > 1 ? ahead + 1.5 * Math.abs(across * dy - down * dx) : Infinity;
  });
  const least = Math.min(...costs);
  return least === Infinity ? from : costs.indexOf(least);
}

function followPointer(board, hands, targets) {
  const { element, kit, pegs, surface } = board;
  const pointOf = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(surface.getScreenCTM().inverse());
  const aimAt = (hole) =>
    targets.forEach((target, n) => target.classList.toggle("over", n === hole));
  let grip = null;
  let presser = null;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const point = pointOf(event);
    const hovering = pegs.held && !pegs.held.over && pegs.nearest(point, [pegs.held], 0.9);
    const hole = hovering ? hovering.from : holeNear(kit, point);
    element.setPointerCapture(event.pointerId);
    if (distance(point, MIDDLE) <= kit.dome_radius) {
      presser = event.pointerId;
      hands.press();
    } else if (!grip) {
      const loose = [pegs.held, ...pegs.inTray].filter(Boolean);
      const peg = pegs.nearest(point, loose) ?? (hole === null ? null : pegs.at(hole));
      grip = { id: event.pointerId, point, hole, peg, moved: false };
    }
  });

  element.addEventListener("pointermove", (event) => {
    if (grip?.id !== event.pointerId || !grip.peg) return;
    const { x, y } = pointOf(event);
    if (!grip.moved && distance({ x, y }, grip.point) < 0.5 * kit.unit) return;
    if (!grip.moved) hands.pickUp(grip.peg);
    [grip.moved, grip.peg.pointer, pegs.dragged] = [true, { x, y }, grip.peg];
    element.classList.add("dragging");
    aimAt(holeNear(kit, { x, y }));
    pegs.draw();
  });

  const letGo = (event) => {
    if (presser === event.pointerId) {
      presser = null;
      hands.release();
    }
    if (grip?.id !== event.pointerId) return;
    const { peg, hole, moved } = grip;
    grip = null;
    element.classList.remove("dragging");
    aimAt(null);
    if (moved) {
      const onBoard = Math.max(Math.abs(peg.pointer.x), Math.abs(peg.pointer.y)) < kit.size / 2;
      hands.drop(peg, holeNear(kit, peg.pointer), onBoard ? peg.pointer : null);
    } else if (event.type === "pointerup") {
      if (hole !== null) hands.tap(hole);
      else if (peg && peg !== pegs.held) hands.pickUp(peg);
      else if (pointOf(event).y > kit.size / 2) hands.putAside();
    }
  };
  element.addEventListener("pointerup", letGo);
  element.addEventListener("pointercancel", letGo);
  element.addEventListener("contextmenu", (event) => presser !== null && event.preventDefault());
}

const INVITING = ["destination", "bump", "home", "restore"];

/** With a peg in the hand, Tab goes first to the holes where it could be put. */
function nextInviting({ names, pegs }, cues, hole) {
  const inviting = INVITING.flatMap((kind) => names.flatMap((name, n) => (cues[name] === kind ? [n] : [])));
  return pegs.held ? inviting[inviting.indexOf(hole) + 1] : undefined;
}

function followKeys(board, live, hands, targets, dome) {
  const isDome = ({ key, target }) =>
    key === "Enter"
      ? target === dome
      : key === " " && !target.closest("button, input, select, summary");
  document.addEventListener("keydown", (event) => {
    const hole = targets.indexOf(event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const tabbing = event.key === "Tab" && !event.shiftKey && (hole >= 0 || event.target === dome);
    const next = tabbing ? nextInviting(board, live.latest.table.state.cues, hole) : undefined;
    if (isDome(event)) event.repeat || hands.press();
    else if (next !== undefined) targets[next].focus();
    else if (event.key === "Escape") return hands.putAside();
    else if (hole >= 0 && event.key === "Enter") event.repeat || hands.tap(hole);
    else if (hole >= 0 && event.key in ARROWS) {
      targets[holeTowards(board.kit.holes, hole, ARROWS[event.key])].focus();
    } else return;
    event.preventDefault();
  });
  document.addEventListener("keyup", ({ key }) => [" ", "Enter"].includes(key) && hands.release());
  window.addEventListener("blur", () => hands.release());
  window.addEventListener("pagehide", () => hands.letGo());
  // A control that kept the focus after a click would take the space bar from the dome.
  document.addEventListener("click", (event) => {
    if (event.detail) event.target.closest("button, a, summary, [role=switch]")?.blur();
  });
  let pointing = false;
  document.addEventListener("pointerdown", () => (pointing = true));
  document.addEventListener("keydown", () => (pointing = false));
  document.addEventListener(
    "change",
    ({ target }) => pointing && target.matches("select") && target.blur(),
  );
}

export function makePlayable({ board, live, send }) {
  const { element, kit, pegs, surface } = board;
  const button = (place, radius, more) =>
    circle(place, radius, { class: "target", role: "button", ...more });
  const dome = button(MIDDLE, kit.dome_radius, {
    tabindex: 0,
    "aria-label": say("page.hand.dome"),
    id: "dome",
  });
  const targets = kit.holes.map((place) => button(place, kit.unit));
  const slots = svg("g");
  const hasMouse = matchMedia("(hover: hover) and (min-width: 600px) and (min-height: 600px)").matches;
  const caption = html("p", { class: "caption" }, say(hasMouse ? "page.hand.by_mouse" : "page.hand.by_touch"));
  const hands = new Hands(board, send, draw);

  function draw() {
    const cues = live.latest.table?.state.cues ?? {};
    pegs.draw();
    targets.forEach((target, hole) => {
      const [name, peg] = [board.names[hole], pegs.at(hole)];
      const holds = peg ? say("page.hand.peg", { colour: colourWord(peg.colour) }) : say("page.hand.empty");
      const label = [name, holds, cues[name] && say(`page.cue.${cues[name]}`)].filter(Boolean);
      const stop = name in cues || (hole === 0 && !Object.keys(cues).length);
      set(target, { "aria-label": label.join(", "), tabindex: stop ? 0 : -1, "data-hole": name });
      target.classList.toggle("full", Boolean(peg));
    });
    drawSlots();
  }

  function drawSlots() {
    const lying = pegs.inTray;
    while (slots.children.length > lying.length) slots.lastChild.remove();
    lying.forEach((peg, n) => {
      const onkeydown = ({ key }) => {
        if (key !== "Enter" || !pegs.inTray[n]) return;
        hands.pickUp(pegs.inTray[n]);
        (targets.find((target) => target.tabIndex === 0) ?? dome).focus();
      };
      const { x, y } = pegs.placeOf(peg);
      if (!slots.children[n])
        slots.append(
          button({ x, y }, 0.9 * kit.unit, { class: "target slot full", tabindex: 0, onkeydown }),
        );
      set(slots.children[n], { cx: x, "aria-label": say("page.hand.in_tray", { colour: colourWord(peg.colour) }) });
    });
  }

  let fresh = true;
  live.on("table bench", ({ table, bench }) => {
    if (!bench) return;
    const lifted = pegs.update(board.byHole(bench.pegs), bench.hand);
    if (lifted.includes(hands.lifting)) pegs.held = hands.lifting;
    pegs.carry(bench.carried, lifted);
    // Whoever was holding the dome has gone with the last page.
    if (fresh && bench.pressed && !bench.auto) send("release").catch(() => {});
    fresh = false;
    element.classList.toggle("pressed", bench.pressed);
    board.ring(table.state.shield, Object.keys(bench.stuck), bench.wrong);
    draw();
  });

  element.classList.add("playable");
  element.after(caption);
  set(surface, { "aria-describedby": "keys" }).append(dome, ...targets, slots);
  followPointer(board, hands, targets);
  followKeys(board, live, hands, targets, dome);
}
