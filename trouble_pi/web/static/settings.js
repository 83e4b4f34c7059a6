// The Settings panel: the players, the rules of the next game, and the board.

import { $, html, once, option, preference, set, toast } from "./dom.js";
import { badge } from "./drawing.js";
import { showInvitations } from "./invitations.js";
import { showRules } from "./rules.js";
import { called, colourWord, kindLabel, say } from "./words.js";

/**
 * Returns `bind(control, read, changes)`, after which a control sends its own change and shows what
 * the board then has. Both functions are given the newest table.
 */
const binder = ({ live, command }) => (control, read, changes) => {
  const property = control.type === "checkbox" ? "checked" : "value";
  let [sending, unsent] = [0, false];

  function show() {
    set(control, { "aria-busy": sending > 0 || null });
    if (!sending && !unsent) control[property] = read(live.latest.table);
  }

  async function send() {
    [sending, unsent] = [sending + 1, false];
    show();
    await command("settings", changes(control[property], live.latest.table)).catch(toast);
    sending -= 1;
    show();
  }

  // What is being typed is sent once, when the field or the page is left.
  control.oninput = () => (unsent = true);
  control.onchange = send;
  for (const [target, leaving] of [[control, "blur"], [window, "pagehide"], [document, "visibilitychange"]])
    target.addEventListener(leaving, () => unsent && send());
  live.on("table", show);
  show();
  return control;
};

/** What was last touched stays under the finger as things above it come and go. Safari has no scroll anchoring. */
function holdStill(panel) {
  let [touched, was] = [];

  function place() {
    const { top } = touched.getBoundingClientRect();
    return { onScreen: Math.round(top), inPanel: Math.round(top - panel.getBoundingClientRect().top + panel.scrollTop) };
  }

  function settle() {
    if (!touched?.offsetParent) return void (touched = null);
    const { onScreen, inPanel } = place();
    // When a page gets shorter, the browser may already have scrolled it some of the way.
    const pushed = inPanel < was.inPanel ? onScreen - was.onScreen : inPanel - was.inPanel;
    if (pushed && was.onScreen < innerHeight) (panel.scrollHeight > panel.clientHeight ? panel : window).scrollBy(0, pushed);
    was = place();
  }

  for (const kind of ["pointerdown", "keydown"])
    panel.addEventListener(kind, ({ target }) => ((touched = target), (was = place())));
  for (const kind of ["scroll", "resize"]) addEventListener(kind, () => touched && (was = place()), { capture: true });
  new MutationObserver(settle).observe(panel, { subtree: true, childList: true, attributeFilter: ["hidden"] });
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
    bind($("sound"), ({ settings }) => !settings.mute, (on) => ({ mute: !on }));
    const languages = Object.entries(page.kit.languages).map(([lang, name]) => set(option(lang, name), { lang }));
    $("language").append(option("auto", say("page.settings.language_auto")), ...languages);
    for (const name of ["language", "hints", "voice", "reminders", "brightness", "volume"]) {
      const typed = $(name).type === "range" ? Number : (value) => value;
      bind($(name), ({ settings }) => settings[name], (value) => ({ [name]: typed(value) }));
    }
    showInvitations(page, colours);
    showRules(page, bind, colours);
  }

  page.live.on("table", ({ table }) => {
    if (!$("seats").children.length) build(Object.keys(table.settings.names));
    const { names, players } = table.settings;
    const differs = (colour) => table.names[colour] !== names[colour] || table.kinds[colour] !== players[colour];
    $("own-players").hidden = table.state.phase === "over" || !Object.keys(table.teams).some(differs);
  });
  holdStill($("settings"));
  $("teach").onclick = once(() => page.command("settings", { teach: true }));
  preference($("hole-numbers"), (on) => document.body.classList.toggle("numbered", on));
}
