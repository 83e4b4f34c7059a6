// One page for both uses: the simulator at `/` under `trouble-pi sim`, and otherwise the companion.

import { commander, deadline, get, Live, post, request, sleep } from "./api.js";
import { showBench } from "./bench.js";
import { BoardDrawing } from "./board.js";
import { $, set, write } from "./dom.js";
import { geometry, sharedPaints } from "./drawing.js";
import { showGame } from "./game.js";
import { showHistory } from "./history.js";
import { showDevices } from "./pairing.js";
import { showSettings } from "./settings.js";
import { announce, playBuzzer } from "./sound.js";
import { showStatus } from "./status.js";
import { makePlayable } from "./touch.js";
import { showUpkeep } from "./upkeep.js";
import { locale, say } from "./words.js";

function makeTabs() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const choose = (chosen) => {
    for (const tab of tabs) {
      set(tab, { "aria-selected": tab === chosen, tabindex: tab === chosen ? 0 : -1 });
      $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    $(chosen.getAttribute("aria-controls")).dispatchEvent(new Event("shown"));
  };
  tabs.forEach((tab, n) => {
    tab.onclick = () => choose(tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs.at((n + step) % tabs.length);
      next.focus();
      choose(next);
    };
  });
  choose($(history.state?.tab) ?? tabs[0]);
}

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
const role = simulator ? "simulator" : "companion";
const live = new Live();
const board = new BoardDrawing($("board"), kit, { tray: simulator });
const page = { kit, live, board, simulator };

write($("role"), say(`page.role.${role}`));
document.title = `trouble-pi ${$("role").textContent}`;
document.body.classList.add(role);
document.body.append(sharedPaints());
document.body.style.setProperty("--aspect", board.aspect);
for (const element of document.querySelectorAll(`[data-only]:not([data-only=${role}])`))
  element.remove();
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close("");
}

live.on("table", ({ table }) => board.print(table.board));
live.on("frame", ({ frame }) => board.lights.show(frame.pixels));
live.on("facing", ({ facing }) => board.lights.face(facing.seat));
// The program may have come back with another board, as another version, or unable to play.
live.on("link", async ({ link }) => {
  if (link.up && !live.latest.table) return;
  const now = await request("GET", "/api/kit", undefined, deadline()).catch((error) => error.standby);
  if (now && JSON.stringify(now) !== JSON.stringify(described)) location.reload();
});
// Everything is worded as it loads, so another language takes a fresh page, on the same tab.
live.on("table", ({ table }) => {
  const { dataset } = document.documentElement;
  if (table.settings.language === dataset.chosen) return;
  dataset.chosen = table.settings.language;
  history.replaceState({ tab: document.querySelector("[role=tab][aria-selected=true]").id }, "");
  location.reload();
});
if (simulator) {
  page.send = async (...lines) => live.emit("bench", await post("/api/bench", { do: lines }));
  page.command = commander("/api/bench", live);
  $("companion-link").hidden = !kit.companion;
  // A window of its own, since pairing needs both pages in view.
  $("companion-link").onclick = ({ target }) => !open(target.href, "companion", "width=400,height=820");
  makePlayable(page);
  showBench(page);
  playBuzzer(page);
} else {
  const whenPaired = showDevices(page);
  const command = commander("/api", live);
  page.command = (name, body) => whenPaired(() => command(name, body));
  showUpkeep(page, whenPaired);
  live.on("table", ({ table }) => {
    board.setPegs(table.pegs);
    board.ring(table.state.shield);
  });
}
for (const show of [showStatus, showGame, showSettings, showHistory, announce]) show(page);
makeTabs();
history.replaceState(null, "");
live.connect(`${simulator ? "/api/bench/live" : "/api/live"}?language=${locale}`);
