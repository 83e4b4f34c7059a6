// The History panel: stored games, their replays, and each player's figures beside what chance expects.

import { get } from "./api.js";
import { BoardDrawing } from "./board.js";
import { $, html, once, set, svg, tell, write, writeWithHoles } from "./dom.js";
import { badge, geometry, pegFace } from "./drawing.js";
import { called, editionTitle, kindLabel, Message, percent, pieces, say, sentence, tenths, when } from "./words.js";

const STORED_MS = 700;
const STEP_MS = 450;
const CHART_WIDTH = 440;

function calledIn({ name, colour, kind }) {
  const player = called(colour, name);
  return kind === "person" ? player : new Message("computer.named", { player });
}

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

/** Returns a function that shows a stored game move by move, under a chart of the chances. */
function makeReplay() {
  let timer = null;

  function pause() {
    clearInterval(timer);
    timer = null;
    write($("play"), say("page.replay.play"));
  }
  $("replay").addEventListener("close", pause);

  return async (number) => {
    const { game, drawing, board: printed, rules, moments } = await get(`/api/games/${number}/replay`);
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
      say("page.game_number", { number }),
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
    if (!$("replay").open) $("replay").showModal();
  };
}

function faces(rolls, expected) {
  const [pitch, height] = [20, 34];
  const y = (count) => height * (1 - count / Math.max(...rolls, 1));
  const label = say("page.standings.faces", { rolls: rolls.join(", "), expected: tenths(expected) });
  return svg(
    "svg",
    {
      class: "faces",
      viewBox: `0 0 ${6 * pitch} ${height + 13}`,
      role: "img",
      "aria-label": label,
    },
    svg("title", {}, label),
    rolls.map((count, face) => [
      svg("rect", {
        x: face * pitch + 3,
        y: y(count),
        width: pitch - 6,
        height: height - y(count),
        rx: 2.5,
      }),
      svg("text", { x: (face + 0.5) * pitch, y: height + 12 }, `${face + 1}`),
    ]),
    svg("line", { x1: 0, x2: 6 * pitch, y1: y(expected), y2: y(expected) }),
  );
}

function standing(player) {
  const figure = (name, count, expected) =>
    html(
      "span",
      {},
      pieces(name, { count, figure: html("b", {}, `${count}`) }),
      html("small", {}, say("page.standings.by_chance", { expected: tenths(expected) })),
    );
  const unnamed = !player.named && player.kind !== "person" && kindLabel(player.kind) !== player.kind;
  const rolls = player.rolls.reduce((a, b) => a + b);
  const totals = [say("page.standings.games", { count: player.games }), say("page.standings.rolls", { count: rolls })];
  return html(
    "li",
    {},
    html("bdi", { class: "about" }, unnamed ? kindLabel(player.kind) : player.name),
    html("small", {}, totals.join(" · ")),
    html(
      "div",
      { class: "figures" },
      figure("page.standings.wins", player.wins, player.expected_wins),
      figure("page.standings.bumps", player.bumps, player.expected_bumps),
      faces(player.rolls, player.expected_rolls),
    ),
  );
}

function row({ kit, live, command }, replay, game) {
  const { number, commitment } = game;
  const [title, date] = [say("page.game_number", { number }), when(game.started_at)];
  const button = (text, label, action) =>
    html("button", { "aria-label": say(label, { number }), onclick: once(action) }, say(text));
  const remove = () =>
    confirm(say("page.history.confirm_delete", { number, date })) && command("delete-game", { game: commitment });
  const deleteButton = button("page.history.delete", "page.history.delete_label", remove);
  if (game.problem) {
    const notes = [`${title} · ${date} · `, html("span", { lang: "en" }, sentence(game.problem))];
    const about = html("span", { class: "about" }, say("page.history.damaged"));
    return html("li", {}, about, deleteButton, html("small", { class: "notes" }, notes));
  }
  const winners = game.players.filter(({ place }) => place === 1).map(calledIn);
  const inPlay = commitment === live.latest.table?.state.commitment && !game.over;
  const outcome = [
    winners.length > 0 && say("page.history.won", { players: winners, count: winners.length }),
    !game.over && say(inPlay ? "page.history.in_play" : "page.history.unfinished"),
  ];
  const [name, ...houseRules] = game.rules.split(" ");
  const edition = editionTitle(name);
  const notes = [
    title,
    game.players.map(calledIn).join(", "),
    date,
    game.board !== kit.board && say("page.history.other_board", { board: game.board }),
    houseRules.length ? say("page.history.with_house_rules", { edition }) : edition,
    say("page.history.pops", { count: game.pops }),
    game.hints && say("page.history.hints", { count: game.hints }),
    game.loaded && say("page.history.loaded"),
    game.gaps && say("page.history.gaps"),
    !game.over && !game.resumable && say("page.history.from_backup"),
    game.continues && say("page.history.continues"),
  ];
  const resume = () => command(`games/${number}/resume`, { game: commitment }).then(() => $("tab-game").click());
  const file = { href: `/api/games/${number}`, download: `trouble-pi-game-${number}.json`, class: "button" };
  const badges = game.players.map(({ colour }) => badge(colour));
  return html(
    "li",
    {},
    html("span", { class: "about" }, badges, " ", html("bdi", {}, outcome.filter(Boolean).join(" · "))),
    html(
      "span",
      { class: "row" },
      !game.over && !inPlay && button("page.history.resume", "page.history.resume_label", resume),
      button("page.history.replay", "page.history.replay_label", () => replay(number)),
      html("a", { "aria-label": say("page.history.export_label", { number }), ...file }, say("page.history.export")),
      !inPlay && deleteButton,
    ),
    html("small", { class: "notes" }, notes.filter(Boolean).join(" · ")),
  );
}

export function showHistory(page) {
  const replay = makeReplay();
  const games = new Map();
  const rows = new Map();
  let [known, stamp, timer] = [];
  let asked = 0;

  /** A row whose buttons are the same is kept, so that a finger on one is not left on nothing. */
  function list(more) {
    const numbers = [...games.keys()].sort((a, b) => b - a);
    numbers.forEach((number, n) => {
      const [old, made] = [rows.get(number), row(page, replay, games.get(number))];
      if (old?.firstChild.textContent === made.firstChild.textContent) {
        old.firstChild.replaceWith(made.firstChild);
        old.lastChild.replaceWith(made.lastChild);
      } else {
        old?.remove();
        rows.set(number, made);
        $("games").insertBefore(made, $("games").children[n] ?? null);
      }
    });
    $("more-games").hidden = !more;
  }

  function startAfresh() {
    games.clear();
    rows.clear();
    $("games").replaceChildren();
  }

  /** Whether a game on show is gone. A board on a new card may even have given its number to another. */
  function anyGone(newest) {
    const now = new Map(newest.games.map((game) => [game.number, game.commitment]));
    const oldest = newest.more ? Math.min(...now.keys()) : 0;
    return [...games.values()].some(({ number, commitment }) => number >= oldest && now.get(number) !== commitment);
  }

  async function refresh(everything) {
    const mine = ++asked;
    try {
      const newest = await get("/api/games");
      const totals = everything && (await get("/api/standings"));
      if (totals) $("standings").replaceChildren(...totals.players.map(standing));
      if (mine !== asked) return;
      // An older row may be out of date once the game in play has changed.
      const stale = everything && games.size > newest.games.length;
      if (stale || anyGone(newest)) startAfresh();
      for (const game of newest.games) games.set(game.number, game);
      list(games.size > newest.games.length ? !$("more-games").hidden : newest.more);
      tell($("unread"), "");
    } catch (error) {
      tell($("unread"), say("page.history.unread", { reason: error.message }));
    }
    $("records").hidden = !$("unread").hidden;
  }

  page.live.on("table link", ({ table, link }) => {
    if (!table) return;
    const { commitment, phase, power } = table.state;
    const now = JSON.stringify([commitment, phase === "over", phase === "setup", power, link.up, table.names]);
    const everything = now !== known;
    if (!$("history").hidden && (everything || table.stamp !== stamp)) {
      refresh(everything);
      // The store may be a moment behind the board.
      clearTimeout(timer);
      timer = setTimeout(() => refresh(everything), STORED_MS);
    }
    [known, stamp] = [now, table.stamp];
  });
  page.live.on("games", () => $("history").hidden || refresh(true));
  $("more-games").onclick = once(async () => {
    const older = await get(`/api/games?before=${Math.min(...games.keys())}`);
    for (const game of older.games) games.set(game.number, game);
    list(older.more);
  });
  $("history").addEventListener("shown", () => refresh(true));
}
