// A control of the Settings panel: it sends its own change, and shows what the board then has.

import { set, toast } from "./dom.js";

const TYPING_MS = 400;

/** Returns `bind(control, read, changes)`. Both functions are given the newest table. */
export function binder({ live, command }) {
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
