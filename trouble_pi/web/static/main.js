// One page for three uses: the simulator at `/` under `trouble-pi sim`, a seat at `/seat`, and otherwise the companion.

import { followAddress } from "./address.js";
import { commander, deadline, get, Live, post, request, sleep } from "./api.js";
import { showBench } from "./bench.js";
import { BoardDrawing } from "./board.js";
import { $, keepFocus, write } from "./dom.js";
import { geometry, sharedPaints } from "./drawing.js";
import { showGame } from "./game.js";
import { makePlayable } from "./hand.js";
import { showHistory } from "./history.js";
import { showDevices } from "./pairing.js";
import { showSeat } from "./seat.js";
import { showSettings } from "./settings.js";
import { announce, playBuzzer } from "./sound.js";
import { showActions, showStatus } from "./status.js";
import { showUpkeep } from "./upkeep.js";
import { locale, say } from "./words.js";

async function theKit() {
  for (;;) {
    try {
      return await get("/api/kit");
    } catch (error) {
      if (error.standby) location.reload();
      await sleep(1000);
    }
  }
}

const described = await theKit();
const kit = geometry(described);
const simulator = kit.simulator && location.pathname === "/";
const role = simulator ? "simulator" : location.pathname === "/seat" ? "seat" : "companion";
const live = new Live();
const board = new BoardDrawing($("board"), kit, { tray: simulator });
const page = { kit, live, board, simulator };

write($("role"), say(`page.role.${role}`));
document.title = `trouble-pi ${$("role").textContent}`;
document.body.append(sharedPaints());
document.body.style.setProperty("--aspect", board.aspect);
for (const element of document.querySelectorAll(`[data-only]:not([data-only~=${role}])`))
  element.remove();
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close("");
}

live.on("table link", ({ table, link }) => {
  if (table || !link.up) document.body.classList.remove("loading");
});
live.on("table", ({ table }) => board.print(table.board));
live.on("frame", ({ frame }) => board.lights.show(frame.pixels));
live.on("facing", ({ facing }) => board.lights.face(facing.seat));
// The program may have come back with another board, as another version, or unable to play.
live.on("link", async ({ link }) => {
  if (link.up && !live.latest.table) return;
  const now = await request("GET", "/api/kit", undefined, deadline()).catch((error) => error.standby);
  if (now && JSON.stringify(now) !== JSON.stringify(described)) location.reload();
});
// Everything is worded as it loads, so another language takes a fresh page.
live.on("table", ({ table }) => {
  const { dataset } = document.documentElement;
  if (table.settings.language === dataset.chosen) return;
  dataset.chosen = table.settings.language;
  location.reload();
});
if (simulator) {
  page.send = async (line) => live.emit("bench", await post("/api/bench", { do: [line] }));
  page.command = commander("/api/bench", live);
  $("companion-link").hidden = !kit.companion;
  // A window of its own, since pairing needs both pages in view.
  $("companion-link").onclick = ({ target }) => !open(target.href, "companion", "width=400,height=820");
  makePlayable(page);
  showBench(page);
  playBuzzer(page);
} else if (role === "companion") {
  const whenPaired = showDevices(page);
  const command = commander("/api", live);
  page.command = (name, body) => whenPaired(() => command(name, body));
  showUpkeep(page, whenPaired);
}
if (!simulator) {
  live.on("table", ({ table }) => {
    board.setPegs(table.pegs);
    board.ring({ shield: table.state.shield });
  });
}
const parts = role === "seat" ? [showSeat] : [showActions, showGame, showSettings, showHistory, followAddress];
for (const show of [showStatus, announce, ...parts]) show(page);
keepFocus($("dome") ?? $("status"));
// The board takes the room that these leave.
const withTheBoard = [...document.querySelectorAll(".caption, #status, .alerts")];
const measurer = new ResizeObserver(() => {
  const taken = withTheBoard.reduce((sum, part) => sum + part.offsetHeight, 0);
  requestAnimationFrame(() => document.body.style.setProperty("--taken", `${taken}px`));
});
withTheBoard.forEach((part) => measurer.observe(part));
live.connect(`${simulator ? "/api/bench/live" : "/api/live"}?language=${locale}`);
