// The History panel: stored games, and each player's figures beside what chance expects.

import { get } from "./api.js";
import { $, capital, html, sentence, svg, toast, when } from "./dom.js";
import { editionName } from "./labels.js";
import { makeReplay } from "./replay.js";
import { badge } from "./shapes.js";

function faces(rolls, expected) {
  const [pitch, height] = [20, 34];
  const y = (count) => height * (1 - count / Math.max(...rolls, 1));
  const label = `Rolls of 1 to 6: ${rolls.join(", ")}. Chance expects ${expected.toFixed(1)} of each.`;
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

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function standing(player) {
  const figure = (count, noun, expected) =>
    html(
      "span",
      {},
      html("b", {}, `${count}`),
      ` ${noun}${count === 1 ? "" : "s"}`,
      html("small", {}, `${expected.toFixed(1)} by chance`),
    );
  const rolls = player.rolls.reduce((a, b) => a + b);
  return html(
    "li",
    {},
    html("bdi", { class: "about" }, player.name),
    html("small", {}, `${counted(player.games, "game")} · ${counted(rolls, "roll")}`),
    html(
      "div",
      { class: "figures" },
      figure(player.wins, "win", player.expected_wins),
      figure(player.bumps, "bump", player.expected_bumps),
      faces(player.rolls, player.expected_rolls),
    ),
  );
}

export function showHistory({ kit, live, command }) {
  const replay = makeReplay();
  let oldest;

  function row(game) {
    if (game.problem) {
      const notes = `Game ${game.number} · ${when(game.started_at)} · ${sentence(game.problem)}`;
      const about = html("span", { class: "about" }, "Cannot be replayed");
      return html("li", {}, about, html("small", { class: "notes" }, notes));
    }
    const winners = game.players.filter((player) => player.place === 1);
    const inPlay = game.commitment === live.latest.table?.state.commitment && !game.over;
    const outcome = winners.length
      ? `${winners.map(({ name, colour }) => name || capital(colour)).join(" and ")} won`
      : inPlay
        ? "In play"
        : "Unfinished";
    const notes = [
      when(game.started_at),
      game.board !== kit.board && `${game.board} board`,
      editionName(game.rules.split(" ")[0]) + (game.rules.includes(" ") ? " with house rules" : ""),
      counted(game.pops, "pop"),
      game.hints && counted(game.hints, "hint"),
      game.loaded && "set up at the bench",
      game.gaps && "saved with gaps",
    ];
    const named = (verb) => ({ "aria-label": `${verb} game ${game.number}` });
    const resume = () =>
      command(`games/${game.number}/resume`).then((done) => done && $("tab-game").click());
    const file = {
      href: `/api/games/${game.number}`,
      download: `trouble-pi-game-${game.number}.json`,
    };
    return html(
      "li",
      {},
      html(
        "span",
        { class: "about" },
        game.players.map(({ colour }) => badge(colour)),
        " ",
        html("bdi", {}, outcome),
      ),
      html(
        "span",
        { class: "row" },
        !game.over &&
          !inPlay &&
          html("button", { ...named("Resume"), onclick: () => resume().catch(toast) }, "Resume"),
        html(
          "button",
          { ...named("Replay"), onclick: () => replay(game.number).catch(toast) },
          "Replay",
        ),
        html("a", { ...named("Export"), ...file, class: "button" }, "Export"),
      ),
      html(
        "small",
        { class: "notes" },
        [`Game ${game.number}`, ...notes].filter(Boolean).join(" · "),
      ),
    );
  }

  async function load(before) {
    const { games, more } = await get(before ? `/api/games?before=${before}` : "/api/games");
    $("games")[before ? "append" : "replaceChildren"](...games.map(row));
    $("more-games").hidden = !more;
    oldest = games.at(-1)?.number;
  }

  async function refresh() {
    await load();
    $("standings").replaceChildren(...(await get("/api/standings")).players.map(standing));
  }

  let known;
  live.on("table", ({ table: { state } }) => {
    const now = `${state.commitment} ${state.phase === "over"} ${state.phase === "setup"}`;
    if (now !== known && !$("history").hidden) refresh().catch(toast);
    known = now;
  });
  $("more-games").onclick = () => load(oldest).catch(toast);
  $("history").addEventListener("shown", () => refresh().catch(toast));
}
