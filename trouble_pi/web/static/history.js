// The History panel: stored games, and each player's figures beside what chance expects.

import { go } from "./address.js";
import { get, sleep } from "./api.js";
import { $, html, once, svg, tell } from "./dom.js";
import { badge } from "./drawing.js";
import { calledIn, editionTitle, kindLabel, pieces, say, sentence, tenths, when } from "./words.js";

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

function row({ kit, live, command }, game) {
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
    return html("li", { "data-key": [number, commitment] }, about, deleteButton, html("small", { class: "notes" }, notes));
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
  const resume = async () => {
    await command(`games/${number}/resume`, { game: commitment });
    go("game");
    scrollTo(0, 0);
  };
  const file = { href: `/api/games/${number}`, download: `trouble-pi-game-${number}.json`, class: "button" };
  const badges = game.players.map(({ colour }) => badge(colour));
  return html(
    "li",
    { "data-key": [number, commitment, game.over, inPlay] },
    html("span", { class: "about" }, badges, " ", html("bdi", {}, outcome.filter(Boolean).join(" · "))),
    html(
      "span",
      { class: "row" },
      !game.over && !inPlay && button("page.history.resume", "page.history.resume_label", resume),
      button("page.history.replay", "page.history.replay_label", () => go(`history/${number}`)),
      html("a", { "aria-label": say("page.history.export_label", { number }), ...file }, say("page.history.export")),
      !inPlay && deleteButton,
    ),
    html("small", { class: "notes" }, notes.filter(Boolean).join(" · ")),
  );
}

/** Each page begins where the last one ended, so no game is missed or listed twice. */
async function newest(pages) {
  let { games, more } = await get("/api/games");
  for (let page = 1; page < pages && more; page++) {
    const older = await get(`/api/games?before=${games.at(-1).number}`);
    [games, more] = [[...games, ...older.games], older.more];
  }
  return { games, more };
}

/** A row that has the same buttons is kept, so that a finger or the focus is not left on nothing. */
function list(made) {
  const old = new Map([...$("games").children].map((one) => [one.dataset.key, one]));
  for (const [key, one] of old) if (!made.some(({ dataset }) => dataset.key === key)) one.remove();
  made.forEach((one, n) => {
    const kept = old.get(one.dataset.key);
    if (!kept) return $("games").insertBefore(one, $("games").children[n] ?? null);
    kept.firstChild.replaceWith(one.firstChild);
    kept.lastChild.replaceWith(one.lastChild);
  });
}

export function showHistory(page) {
  let pages = 1;
  let [reading, stale, known] = [];

  async function read() {
    try {
      const { games, more } = await newest(pages);
      list(games.map((game) => row(page, game)));
      $("more-games").hidden = !more;
      const { players, left_out: count } = await get("/api/standings");
      $("standings").replaceChildren(...players.map(standing));
      tell($("left-out"), count && say("page.standings.left_out", { count }));
      tell($("unread"), "");
    } catch (error) {
      tell($("unread"), say("page.history.unread", { reason: error.message }));
    }
    $("records").hidden = !$("unread").hidden;
  }

  /** Everything on show is read again, after every change. */
  async function refresh() {
    stale = true;
    if (reading) return;
    for (reading = true; stale && !$("history").hidden; ) {
      const began = performance.now();
      stale = false;
      await read();
      // A board with many games must have time for other things too.
      if (stale) await sleep(performance.now() - began);
    }
    reading = false;
  }

  page.live.on("table link", ({ table, link }) => {
    const now = JSON.stringify([table?.stamp, table?.state.power, link.up]);
    if (now !== known) refresh();
    known = now;
  });
  page.live.on("games", refresh);
  $("history").addEventListener("shown", refresh);
  $("more-games").onclick = once(() => ((pages += 1), refresh()));
}
