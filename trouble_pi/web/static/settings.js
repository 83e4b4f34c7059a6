// The Settings panel: the players, the rules of the next game, and the board.

import { get } from "./api.js";
import { $, html, once, option, preference, set, tell, toast, write } from "./dom.js";
import { badge } from "./drawing.js";
import { called, colourWord, kindLabel, say } from "./words.js";

const TYPING_MS = 400;

/**
 * Returns `bind(control, read, changes)`, after which a control sends its own change and shows what
 * the board then has. Both functions are given the newest table.
 */
function binder({ live, command }) {
  const controls = [];
  live.on("table", () => controls.forEach(({ show }) => show()));
  const sendTyped = () => controls.forEach(({ typed, send }) => typed() && send());
  window.addEventListener("pagehide", sendTyped);
  document.addEventListener("visibilitychange", sendTyped);

  return (control, read, changes) => {
    const property = control.type === "checkbox" ? "checked" : "value";
    let [sending, typing] = [0, null];

    function show() {
      const value = read(live.latest.table);
      set(control, { "aria-busy": sending > 0 || null });
      // The board trims a name, which must not take away a space that has just been typed.
      const same = control.type === "text" && control.value.trim() === value;
      if (!sending && !typing && !same) control[property] = value;
    }

    async function send() {
      clearTimeout(typing);
      [sending, typing] = [sending + 1, null];
      show();
      const change = changes(control[property], live.latest.table);
      await command("settings", change).catch(toast);
      sending -= 1;
      show();
    }

    control.onchange = send;
    if (["text", "range"].includes(control.type)) {
      control.oninput = () => {
        clearTimeout(typing);
        typing = setTimeout(send, TYPING_MS);
      };
    }
    controls.push({ show, send, typed: () => typing });
    show();
    return control;
  };
}

/** The editions and the family's own mixes, as cards to choose from. */
function showEditions({ kit, live, command }) {
  let cards = [];
  let sending = 0;
  let [listed, measured] = [];

  function unsaved() {
    const { next, settings } = live.latest.table;
    return !Object.hasOwn(settings.mixes, next.chosen) && Object.keys(settings.house_rules).length > 0;
  }

  async function choose(name, isMix) {
    if (!isMix || !unsaved() || confirm(say("page.mix.confirm_choose", { name }))) {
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
    const onclick = once(
      () => confirm(say("page.mix.confirm_forget", { name })) && command("settings", { mixes: { [name]: null } }),
    );
    const label = say("page.mix.forget_label", { name });
    const forget = html("button", { onclick, "aria-label": label }, say("page.mix.forget"));
    return card(name, name, say("page.mix.about", { number: n + 1, rules: rules.join(". ") }), forget);
  }

  async function measure() {
    const { teams, settings } = live.latest.table;
    const asked = JSON.stringify([Object.keys(teams).length, settings.mixes]);
    if ($("settings").hidden || asked === measured) return;
    measured = asked;
    const { players, minutes } = await get("/api/lengths").catch(() => ({}));
    if (measured !== asked) return;
    if (!minutes) return (measured = null);
    const about = (count) => (count ? say("page.rules.length", { count }) : "");
    for (const { name, length } of cards) write(length, about(minutes[name]));
    write($("lengths"), say("page.rules.lengths", { count: players }));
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
    if (taken && !confirm(say("page.mix.confirm_replace", { name }))) return;
    await command("settings", { mixes: { [name]: next.rules } });
    $("save-mix").reset();
  });
  live.on("table", show);
  $("settings").addEventListener("shown", () => live.latest.table && measure());
}

const isFlag = ({ choices }) => !Object.keys(choices).length;

/** The house rules and handicaps. What would make no sense is shown as closed, with the reason. */
function showSwitches({ kit, live, command }, bind) {
  const rows = [];
  const forEveryone = ({ settings }, name) =>
    settings.house_rules[name] ?? kit.editions[settings.edition].switches[name];

  function row(key, declared, read, changes, label = null) {
    const control = isFlag(declared)
      ? html("input", { type: "checkbox", role: "switch", "aria-label": label })
      : html("select", { "aria-label": label }, Object.entries(declared.choices).map((one) => option(...one)));
    const note = html("small");
    rows.push((table) => {
      const [barred, value] = [table.next.barred[key] ?? {}, read(table)];
      const listed = [...(control.options ?? [])];
      if (listed.length && !listed.some((one) => one.value === value)) {
        control.append(html("option", { value, selected: "" }, value));
      }
      for (const one of listed) one.disabled = one.value in barred;
      const others = isFlag(declared) ? [!value] : Object.keys(declared.choices);
      control.disabled = others.every((other) => other === value || other in barred);
      const why = control.disabled && Object.values(barred)[0];
      tell(note, why ? say("page.rules.barred", { reason: why }) : !label && declared.help);
    });
    const words = html("span", {}, declared.label);
    return html("label", { class: "setting rule" }, words, bind(control, read, changes), note);
  }

  const houseRule = ([name, declared]) =>
    row(
      name,
      declared,
      (table) => forEveryone(table, name),
      (value) => ({ switches: { [name]: value } }),
    );

  function handicap(colour, [name, declared]) {
    const key = `${colour}.${name}`;
    const read = (table) => table.next.handicaps[key] ?? forEveryone(table, name);
    const changes = (value, table) => ({
      handicaps: { [key]: value === forEveryone(table, name) ? null : value },
    });
    const label = say("page.rules.handicap_for", { rule: declared.label, colour: colourWord(colour) });
    return row(key, declared, read, changes, label);
  }

  function build(colours) {
    const all = Object.entries(kit.switches);
    const forOne = all.filter(([, declared]) => declared.handicap);
    $("house-rules").append(...all.map(houseRule));
    $("handicaps").append(
      ...colours.flatMap((colour) => [
        html("h4", {}, badge(colour), called(colour)),
        ...forOne.map((one) => handicap(colour, one)),
      ]),
    );
  }

  $("clear-rules").onclick = once(() => command("settings", { house_rules: {} }));
  live.on("table", ({ table }) => {
    if (!rows.length) build(Object.keys(table.settings.names));
    for (const show of rows) show(table);
    const changed = Object.keys(table.settings.house_rules).length;
    tell($("house-count"), changed ? say("page.rules.changed", { count: changed }) : "");
    const { resting } = table.next;
    $("clear-rules").hidden = !changed && !resting.length;
    tell($("resting"), resting.length && say("page.rules.resting", { rules: resting }));
    const helped = new Set(Object.keys(table.next.handicaps).map((key) => key.split(".")[0]));
    tell($("handicap-count"), [...helped].map((colour) => called(colour)).join(", "));
  });
}

function seat(kit, bind, colour) {
  const name = html("input", {
    placeholder: called(colour),
    maxlength: kit.name_limit,
    autocomplete: "off",
    "aria-label": say("page.settings.name_for", { colour: colourWord(colour) }),
  });
  const player = html(
    "select",
    { "aria-label": say("page.settings.player_for", { colour: colourWord(colour) }) },
    kit.players.map((kind) => option(kind, kindLabel(kind))),
  );
  const byColour = (control, key) =>
    bind(
      control,
      ({ settings }) => settings[key][colour],
      (value) => ({ [key]: { [colour]: value } }),
    );
  return [badge(colour), byColour(name, "names"), byColour(player, "players")];
}

export function showSettings(page) {
  const bind = binder(page);

  function build(colours) {
    $("seats").append(...colours.flatMap((colour) => seat(page.kit, bind, colour)));
    $("first").append(option("", say("page.settings.first_by_rules")));
    $("first").append(...colours.map((colour) => option(colour, called(colour))));
    bind($("first"), ({ settings }) => settings.first ?? "", (colour) => ({ first: colour || null }));
    bind($("hints"), ({ settings }) => settings.hints, (hints) => ({ hints }));
    bind($("brightness"), ({ settings }) => settings.brightness, (value) => ({ brightness: Number(value) }));
    bind($("sound"), ({ settings }) => !settings.mute, (on) => ({ mute: !on }));
    bind($("volume"), ({ settings }) => settings.volume, (value) => ({ volume: Number(value) }));
    bind($("voice"), ({ settings }) => settings.voice, (voice) => ({ voice }));
    const languages = Object.entries(page.kit.languages).map(([lang, name]) => set(option(lang, name), { lang }));
    $("language").append(option("auto", say("page.settings.language_auto")), ...languages);
    bind($("language"), ({ settings }) => settings.language, (language) => ({ language }));
    bind($("reminders"), ({ settings }) => settings.reminders, (reminders) => ({ reminders }));
  }

  page.live.on("table", ({ table }) => {
    if (!$("seats").children.length) build(Object.keys(table.settings.names));
    const { names, players } = table.settings;
    const differs = (colour) => table.names[colour] !== names[colour] || table.kinds[colour] !== players[colour];
    $("own-players").hidden = table.state.phase === "over" || !Object.keys(table.teams).some(differs);
  });
  $("teach").onclick = once(() => page.command("settings", { teach: true }));
  preference($("hole-numbers"), (on) => document.body.classList.toggle("numbered", on));
  showEditions(page);
  showSwitches(page, bind);
}
