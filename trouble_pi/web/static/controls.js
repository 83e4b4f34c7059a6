// A control of the Settings panel: it sends its own change, and shows what the board then has.

import { toast } from "./dom.js";

/** Returns `bind(control, read, changes)`. Both functions are given the newest table. */
export function binder({ live, command }) {
  const controls = [];
  live.on("table", () => {
    for (const show of controls) show(false);
  });

  return (control, read, changes) => {
    const property = control.type === "checkbox" ? "checked" : "value";
    let shown;
    // Only a real change is shown, so that a move on the board does not wipe out half a name.
    const show = (always) => {
      const value = read(live.latest.table);
      if (always || value !== shown) control[property] = shown = value;
    };
    control.onchange = () =>
      command("settings", changes(control[property], live.latest.table)).catch((error) => {
        toast(error);
        show(true);
      });
    controls.push(show);
    show(true);
    return control;
  };
}
