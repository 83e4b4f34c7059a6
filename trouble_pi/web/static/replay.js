// A stored game, move by move, under a chart of the chances.

import { BoardDrawing } from "./board.js";
import { $, html, set, svg, write, writeWithHoles } from "./dom.js";
import { badge, geometry, pegFace } from "./drawing.js";
import { calledIn, percent, say, when } from "./words.js";

const STEP_MS = 450;
const CHART_WIDTH = 440;
let timer = null;

/** Returns the chart, and a function that moves its cursor to a moment. */
function chart(moments, colours, seek) {
  const height = matchMedia("(min-width: 760px) and (min-height: 600px)").matches ? 260 : 110;
  const inset = 8;
  const x = (moment) => inset + (moment * (CHART_WIDTH - 2 * inset)) / Math.max(moments.length - 1, 1);
  const y = (share) => inset + (1 - share) * (height - 2 * inset);
  const cursor = svg("line", { class: "cursor", y1: y(1), y2: y(0) });
  const heads = colours.map((colour) => svg("g", { "data-colour": colour }, pegFace(colour)));
  const point = (event) => {
    const { left, width } = element.getBoundingClientRect();
    const along = (((event.clientX - left) / width) * CHART_WIDTH - inset) / (CHART_WIDTH - 2 * inset);
    if (event.buttons) seek(Math.round(along * (moments.length - 1)));
  };
  const element = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${CHART_WIDTH} ${height}`,
      role: "img",
      "aria-label": say("page.replay.chart"),
      onpointerdown: point,
      onpointermove: point,
    },
    [0, 0.25, 0.5, 0.75, 1].map((share) =>
      svg("line", { class: "grid", x1: inset, x2: CHART_WIDTH - inset, y1: y(share), y2: y(share) }),
    ),
    [0.5, 1].map((share) => svg("text", { x: inset, y: y(share) + 13 }, percent(100 * share))),
    colours.map((colour) =>
      svg("polyline", {
        "data-colour": colour,
        points: moments.map(({ chances }, n) => `${x(n)},${y(chances[colour])}`).join(" "),
      }),
    ),
    cursor,
    heads,
  );
  const moveTo = (moment) => {
    set(cursor, { x1: x(moment), x2: x(moment) });
    colours.forEach((colour, n) =>
      set(heads[n], {
        transform: `translate(${x(moment)} ${y(moments[moment].chances[colour])}) scale(8)`,
      }),
    );
  };
  return [element, moveTo];
}

function pause() {
  clearInterval(timer);
  timer = null;
  write($("play"), say("page.replay.play"));
}

export function showReplay({ game, drawing, board: printed, rules, moments }) {
  const board = new BoardDrawing($("replay-board"), geometry(drawing), { lit: false });
  // No chances are known on a board without a network, or once a peg is lost.
  const judged = moments.every(({ chances }) => Object.keys(chances).length > 0);
  const last = moments.length - 1;
  const shares = game.players.map(() => html("b"));
  const colours = game.players.map(({ colour }) => colour);
  const out = Object.fromEntries(colours.map((colour) => [colour, 0]));
  for (const moment of moments) moment.chances = { ...out, ...moment.chances };
  const [picture, moveCursor] = judged ? chart(moments, colours, seek) : ["", () => {}];
  let at;

  function show(moment) {
    at = $("moment").value = Math.max(0, Math.min(moment, last));
    const { line, plain, pegs, percentages } = moments[at];
    board.setPegs(pegs);
    moveCursor(at);
    writeWithHoles($("replay-line"), line, plain);
    set($("moment"), { "aria-valuetext": plain });
    if (judged) colours.forEach((colour, n) => write(shares[n], percent(percentages[colour] ?? 0)));
    if (at === last) pause();
  }

  function seek(moment) {
    pause();
    show(moment);
  }

  $("moment").max = last;
  $("moment").oninput = () => seek(Number($("moment").value));
  $("back").onclick = () => seek(at - 1);
  $("forward").onclick = () => seek(at + 1);
  $("play").onclick = () => {
    if (timer) return pause();
    timer = setInterval(() => show(at + 1), STEP_MS);
    write($("play"), say("page.replay.pause"));
    show(at === last ? 0 : at + 1);
  };
  $("replay-title").replaceChildren(
    say("page.game_number", { number: game.number }),
    html("small", {}, `${when(game.started_at)} · ${rules.join(" · ")}`),
  );
  $("chart").replaceChildren(picture);
  $("chart").hidden = $("chart-title").hidden = !judged;
  $("replay-players").replaceChildren(
    ...game.players.map((player, n) =>
      html("li", {}, badge(player.colour), html("bdi", {}, calledIn(player)), shares[n]),
    ),
  );
  board.print(printed);
  show(last);
  pause();
  $("replay").onclose = pause;
  $("replay").showModal();
}
