// The editions and the family's own mixes, as cards to choose from.

import { get } from "./api.js";
import { $, html, toast, write } from "./dom.js";
import { changeNames } from "./labels.js";

export function showEditions({ kit, live, command }) {
  let cards = [];
  let [listed, measured] = [];

  function card(name, title, about, choice, forget) {
    const onchange = () => command("settings", choice).catch((error) => (toast(error), show()));
    const radio = html("input", { type: "radio", name: "edition", onchange });
    const length = html("small", { class: "length" });
    const words = [html("b", {}, html("bdi", {}, title)), html("small", {}, about), length];
    const element = html("div", { class: "edition" }, html("label", {}, radio, words), forget);
    return { name, radio, length, element };
  }

  function mixCard({ name, edition, house_rules }, n) {
    const onclick = () => {
      if (confirm(`Forget “${name}”?`)) command("settings", { mixes: { [name]: null } }).catch(toast);
    };
    const forget = html("button", { onclick, "aria-label": `Forget ${name}` }, "Forget");
    const changes = changeNames(kit, house_rules).join(", ");
    const about = `Your mix ${n + 1}: ${kit.editions[edition].title}. ${changes}.`;
    return card(name, name, about, { edition, house_rules }, forget);
  }

  async function measure() {
    const { teams, settings } = live.latest.table;
    const asked = JSON.stringify([Object.keys(teams).length, settings.mixes]);
    if ($("settings").hidden || asked === measured) return;
    measured = asked;
    const { players, minutes } = await get("/api/lengths").catch(() => ({}));
    if (measured !== asked) return;
    if (!minutes) return (measured = null);
    const about = (count) => (count ? `About ${count} minute${count === 1 ? "" : "s"}` : "");
    for (const { name, length } of cards) write(length, about(minutes[name]));
    write($("lengths"), `Lengths are estimates for ${players} players.`);
  }

  function show() {
    const { next, settings } = live.latest.table;
    if (JSON.stringify(next.mixes) !== listed) {
      listed = JSON.stringify(next.mixes);
      const editions = Object.entries(kit.editions);
      cards = [
        ...editions.map(([edition, { title, about }]) => card(edition, title, about, { edition })),
        ...next.mixes.map(mixCard),
      ];
      $("editions").replaceChildren(...cards.map(({ element }) => element));
    }
    for (const { name, radio } of cards) radio.checked = name === next.chosen;
    const saved = next.mixes.some(({ name }) => name === next.chosen);
    $("save-mix").hidden = saved || !Object.keys(settings.house_rules).length;
    measure();
  }

  $("mix-name").maxLength = kit.name_limit;
  $("save-mix").onsubmit = (event) => {
    event.preventDefault();
    const { next } = live.latest.table;
    const name = $("mix-name").value.trim();
    const taken = next.mixes.some((mix) => mix.name.toLowerCase() === name.toLowerCase());
    if (taken && !confirm(`Replace the rules saved as “${name}”?`)) return;
    command("settings", { mixes: { [name]: next.rules } }).then(() => event.target.reset(), toast);
  };
  live.on("table", show);
  $("settings").addEventListener("shown", () => live.latest.table && measure());
}
