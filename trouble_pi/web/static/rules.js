// The next game's rules, in Settings. A card is a whole set of rules, and choosing it gives just those.
// Changing a switch makes a card of the family's own, which they can name to keep.

import { get } from "./api.js";
import { $, html, once, option, tell, write } from "./dom.js";
import { colourWord, percent, say } from "./words.js";

/** The name of the rules that have none. */
const OWN = "";

function showCards({ kit, live, command }, bind) {
  const radios = () => [...$("editions").querySelectorAll("input")];
  let [listed, measured] = [];

  function card(value, title, about, forget) {
    const words = [html("b", {}, html("bdi", {}, title)), html("small", {}, about), html("small", { class: "length" })];
    const radio = html("input", { type: "radio", name: "edition", value });
    return html("div", { class: forget ? "edition mix" : "edition" }, html("label", {}, radio, words), forget);
  }

  function mixCard([mix, rules], n) {
    const name = mix || say("page.mix.own");
    const onclick = once(() => {
      const { next, settings } = live.latest.table;
      const own = { own_rules: "", ...(next.chosen === OWN && { edition: settings.edition }) };
      const change = mix === OWN ? own : { mixes: { [mix]: null } };
      return confirm(say("page.mix.confirm_forget", { name })) && command("settings", change);
    });
    const forget = html("button", { onclick, "aria-label": say("page.mix.forget_label", { name }) }, say("page.mix.forget"));
    return card(mix, name, say("page.mix.about", { number: n + 1, rules: rules.join(". ") }), forget);
  }

  async function measure() {
    const asked = [Object.keys(live.latest.table.teams).length, listed].join();
    if ($("settings").hidden || asked === measured) return;
    measured = asked;
    const { players, minutes } = await get("/api/lengths").catch(() => ({}));
    if (measured !== asked) return;
    if (!minutes) return (measured = null);
    const about = (count) => (count ? say("page.rules.length", { count }) : "");
    for (const { value, parentElement } of radios()) write(parentElement.lastChild, about(minutes[value]));
    write($("lengths"), say("page.rules.lengths", { count: players }));
  }

  function show({ table: { next } }) {
    if (JSON.stringify(next.mixes) !== listed) {
      listed = JSON.stringify(next.mixes);
      for (const old of $("editions").querySelectorAll(".mix")) old.remove();
      $("editions").append(...next.mixes.map(mixCard));
    }
    $("summary").replaceChildren(...next.summary.map((sentence) => html("li", {}, sentence)));
    $("save-mix").hidden = next.chosen !== OWN;
    measure();
  }

  $("editions").append(...kit.editions.map((name) => card(name, say(`edition.${name}.title`), say(`edition.${name}.about`))));
  // So that the cards together can be bound as one control.
  Object.defineProperty($("editions"), "value", {
    get: () => radios().find(({ checked }) => checked).value,
    set: (chosen) => radios().forEach((radio) => (radio.checked = radio.value === chosen)),
  });
  show(live.latest);
  live.on("table", show);
  bind($("editions"), ({ next }) => next.chosen, (choose) => ({ choose }));
  $("settings").addEventListener("shown", measure);
  $("mix-name").maxLength = kit.name_limit;
  $("save-mix").onsubmit = once(async () => {
    const { next } = live.latest.table;
    const name = $("mix-name").value.trim();
    const taken = next.mixes.some(([other]) => other && other.toLowerCase() === name.toLowerCase());
    if (taken && !confirm(say("page.mix.confirm_replace", { name }))) return;
    await command("settings", { mixes: { [name]: next.rules }, own_rules: "" });
    $("save-mix").reset();
  });
}

/** A switch, for everyone or as one colour's handicap. What would make no sense is closed, and says why. */
function switchRow({ live }, bind, [name, { label, choices, handicap: wins }], colour) {
  const key = colour ? `${colour}.${name}` : name;
  const named = { "aria-label": colour ? say("page.rules.handicap_for", { rule: label, colour: colourWord(colour) }) : null };
  const control = choices.length
    ? html("select", named, choices.map((one) => option(...one)))
    : html("input", { type: "checkbox", role: "switch", ...named });
  const [means, why] = [html("small"), html("small")];
  const share = ([value, number]) => (choices.length ? say("page.rules.share", { percent: percent(number), value }) : percent(number));
  const odds = colour && html("small", { class: "odds" }, say("page.rules.wins", { shares: wins.map(share).join(", ") }));

  function show({ table }) {
    const { value, means: sentence, barred } = table.next.switches[key];
    if (choices.length && ![...control.options].some((one) => one.value === value)) control.append(option(value, value));
    for (const one of control.options ?? []) one.disabled = one.value in barred;
    const others = choices.length ? choices.map(([other]) => other) : [!value];
    control.disabled = others.every((other) => other === value || other in barred);
    const [reason] = Object.values(barred);
    tell(means, !control.disabled && sentence);
    tell(why, reason && say("page.rules.barred", { reason }));
  }

  show(live.latest);
  live.on("table", show);
  const handicap = (value, { next }) => ({ handicaps: { [key]: value === next.switches[name].value ? null : value } });
  bind(control, ({ next }) => next.switches[key].value, colour ? handicap : (value) => ({ switches: { [name]: value } }));
  return html("label", { class: "setting rule", "data-for": colour }, html("span", {}, label), control, means, odds, why);
}

export function showRules(page, bind, colours) {
  const { kit } = page;
  showCards(page, bind);

  const all = Object.entries(kit.switches);
  const rows = [
    ...all.map((one) => switchRow(page, bind, one, "")),
    ...colours.flatMap((colour) => all.filter(([, { handicap }]) => handicap.length).map((one) => switchRow(page, bind, one, colour))),
  ];
  $("switches").append(...rows);
  const only = (colour) => option(colour, say("page.rules.only", { colour: colourWord(colour) }));
  $("rules-for").append(option("", say("page.rules.everyone")), ...colours.map(only));
  $("rules-for").onchange = () => {
    $("handicap-help").hidden = !$("rules-for").value;
    for (const row of rows) row.hidden = row.dataset.for !== $("rules-for").value;
  };
  $("rules-for").onchange();
}
