// The house rules, and the handicaps. What would make no sense is shown as closed, with the reason.

import { $, capital, html, once, options, tell } from "./dom.js";
import { badge } from "./shapes.js";

const isFlag = ({ choices }) => !Object.keys(choices).length;

export function showSwitches({ kit, live, command }, bind) {
  const rows = [];
  const forEveryone = ({ settings }, name) =>
    settings.house_rules[name] ?? kit.editions[settings.edition].switches[name];

  function row(key, declared, read, changes, label = null) {
    const control = isFlag(declared)
      ? html("input", { type: "checkbox", role: "switch", "aria-label": label })
      : html("select", { "aria-label": label }, options(declared.choices));
    const note = html("small");
    rows.push((table) => {
      const [barred, value] = [table.next.barred[key] ?? {}, read(table)];
      const listed = [...(control.options ?? [])];
      if (listed.length && !listed.some((option) => option.value === value)) {
        control.append(html("option", { value, selected: "" }, value));
      }
      for (const option of listed) option.disabled = option.value in barred;
      const others = isFlag(declared) ? [!value] : Object.keys(declared.choices);
      control.disabled = others.every((other) => other === value || other in barred);
      const why = control.disabled && Object.values(barred)[0];
      tell(note, why ? `Not with these rules: ${why}.` : !label && declared.help);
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
    return row(key, declared, read, changes, `${declared.label} for ${colour}`);
  }

  function build(colours) {
    const all = Object.entries(kit.switches);
    const forOne = all.filter(([, declared]) => declared.handicap);
    $("house-rules").append(...all.map(houseRule));
    $("handicaps").append(
      ...colours.flatMap((colour) => [
        html("h4", {}, badge(colour), capital(colour)),
        ...forOne.map((one) => handicap(colour, one)),
      ]),
    );
  }

  $("clear-rules").onclick = once(() => command("settings", { house_rules: {} }));
  live.on("table", ({ table }) => {
    if (!rows.length) build(Object.keys(table.settings.names));
    for (const show of rows) show(table);
    const changed = Object.keys(table.settings.house_rules).length;
    tell($("house-count"), changed ? `${changed} changed` : "");
    const { resting } = table.next;
    $("clear-rules").hidden = !changed && !resting.length;
    tell($("resting"), resting.length && `Set aside, since these rules have no use for it: ${resting.join(", ")}.`);
    const helped = new Set(Object.keys(table.next.handicaps).map((key) => key.split(".")[0]));
    tell($("handicap-count"), [...helped].map(capital).join(", "));
  });
}
