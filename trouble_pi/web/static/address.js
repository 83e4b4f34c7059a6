// What is on show has an address: a tab, as `#/settings`, or a replay, as `#/history/12`.

import { get } from "./api.js";
import { $, set, toast } from "./dom.js";
import { showReplay } from "./replay.js";

/** With `replacing`, Back does not return to the present address. */
export function go(address, replacing = false) {
  if (location.hash === `#/${address}`) return;
  history[replacing ? "replaceState" : "pushState"](!replacing, "", `#/${address}`);
  window.dispatchEvent(new Event("popstate"));
}

/** As Back does, unless that would leave the site. */
function leaveReplay() {
  if (!history.state) return go("history", true);
  // So that a second click cannot go back twice.
  history.replaceState(false, "");
  history.back();
}

export function followAddress() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const panelOf = (tab) => $(tab.getAttribute("aria-controls"));
  const parts = () => location.hash.split("/").slice(1);
  const wantedReplay = () => parts()[0] === "history" && parts()[1];

  async function show() {
    const chosen = tabs.find((tab) => panelOf(tab).id === parts()[0]) ?? tabs[0];
    const [panel, number] = [panelOf(chosen), wantedReplay()];
    const fresh = panel.hidden;
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close("");
    for (const tab of tabs) {
      set(tab, { "aria-selected": tab === chosen, tabindex: tab === chosen ? 0 : -1 });
      panelOf(tab).hidden = tab !== chosen;
    }
    if (fresh) panel.dispatchEvent(new Event("shown"));
    if (!number) return;
    const replay = await get(`/api/games/${number}/replay`).catch((error) => error);
    if (wantedReplay() !== number) return;
    if (replay instanceof Error) {
      toast(replay);
      go("history", true);
    } else showReplay(replay);
  }

  tabs.forEach((tab, n) => {
    tab.onclick = () => go(panelOf(tab).id);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs.at((n + step) % tabs.length);
      next.focus();
      go(panelOf(next).id, true);
    };
  });
  $("replay").oncancel = $("close-replay").onclick = (event) => (event.preventDefault(), leaveReplay());
  window.addEventListener("popstate", show);
  show();
}
