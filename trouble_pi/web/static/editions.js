// The editions and the family's own mixes, as cards to choose from.

import { get } from "./api.js";
import { $, counted, html, once, set, toast, write } from "./dom.js";

export function showEditions({ kit, live, command }) {
  let cards = [];
  let sending = 0;
  let [listed, measured] = [];

  function unsaved() {
    const { next, settings } = live.latest.table;
    return !Object.hasOwn(settings.mixes, next.chosen) && Object.keys(settings.house_rules).length > 0;
  }

  async function choose(name, isMix) {
    if (!isMix || !unsaved() || confirm(`“${name}” has its own house rules. Replace the present ones?`)) {
      sending += 1;
      show();
      await command("settings", { choose: name }).catch(toast);
      sending -= 1;
    }
    show();
  }

  function card(name, title, about, forget) {
    const onchange = () => choose(name, Boolean(forget));
    const radio = html("input", { type: "radio", name: "edition", onchange });
    const length = html("small", { class: "length" });
    const words = [html("b", {}, html("bdi", {}, title)), html("small", {}, about), length];
    const element = html("div", { class: "edition" }, html("label", {}, radio, words), forget);
    return { name, radio, length, element };
  }

  function mixCard([name, rules], n) {
    const onclick = once(() => confirm(`Forget “${name}”?`) && command("settings", { mixes: { [name]: null } }));
    const forget = html("button", { onclick, "aria-label": `Forget ${name}` }, "Forget");
    return card(name, name, `Your mix ${n + 1}: ${rules.join(". ")}.`, forget);
  }

  async function measure() {
    const { teams, settings } = live.latest.table;
    const asked = JSON.stringify([Object.keys(teams).length, settings.mixes]);
    if ($("settings").hidden || asked === measured) return;
    measured = asked;
    const { players, minutes } = await get("/api/lengths").catch(() => ({}));
    if (measured !== asked) return;
    if (!minutes) return (measured = null);
    const about = (count) => (count ? `About ${counted(count, "minute")}` : "");
    for (const { name, length } of cards) write(length, about(minutes[name]));
    write($("lengths"), `Lengths are estimates for ${players} players.`);
  }

  function show() {
    const { next } = live.latest.table;
    if (JSON.stringify(next.mixes) !== listed) {
      listed = JSON.stringify(next.mixes);
      const editions = Object.entries(kit.editions);
      cards = [
        ...editions.map(([edition, { title, about }]) => card(edition, title, about)),
        ...next.mixes.map(mixCard),
      ];
      $("editions").replaceChildren(...cards.map(({ element }) => element));
    }
    if (!sending) for (const { name, radio } of cards) radio.checked = name === next.chosen;
    set($("editions"), { "aria-busy": sending > 0 || null });
    $("save-mix").hidden = !unsaved();
    measure();
  }

  $("mix-name").maxLength = kit.name_limit;
  $("save-mix").onsubmit = once(async () => {
    const { next } = live.latest.table;
    const name = $("mix-name").value.trim();
    const taken = next.mixes.some(([other]) => other.toLowerCase() === name.toLowerCase());
    if (taken && !confirm(`Replace the rules saved as “${name}”?`)) return;
    await command("settings", { mixes: { [name]: next.rules } });
    $("save-mix").reset();
  });
  live.on("table", show);
  $("settings").addEventListener("shown", () => live.latest.table && measure());
}
