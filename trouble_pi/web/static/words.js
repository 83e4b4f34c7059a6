// Every word on the pages comes from the board's catalogue, by name. See trouble_pi/words.

import catalogue from "./catalogue.js";

export const locale = new Intl.Locale(catalogue["language.tag"]);
const plurals = new Intl.PluralRules(locale);
const lists = new Intl.ListFormat(locale);

/** A message in pieces, so that an argument may be an element. An array becomes a list. */
export function pieces(name, given = {}) {
  const entry = catalogue[name];
  if (!entry) throw new Error(`The catalogue has no ${name}.`);
  const form = typeof entry === "string" ? entry : (entry[plurals.select(given.count)] ?? entry.other);
  const argument = (place) => {
    if (given[place] === undefined) throw new Error(`${name} was given no ${place}.`);
    return Array.isArray(given[place]) ? lists.format(given[place]) : given[place];
  };
  return form.split(/\{(\w+)\}/).map((piece, n) => (n % 2 ? argument(piece) : piece));
}

export const say = (name, given) => pieces(name, given).join("");

export const colourWord = (colour) => say(`colour.${colour}`);
/** A colour's own name, or else that of whoever plays it. */
export const called = (colour, name = "") => name || say(`player.${colour}`);
/** A maker's own player goes by the name that the configuration gives it. */
export const kindLabel = (kind) => (`page.kind.${kind}` in catalogue ? say(`page.kind.${kind}`) : kind);

export const percent = (number) => say("page.percent", { number });
export const tenths = (number) => number.toLocaleString(locale, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const when = (timestamp) =>
  new Date(timestamp).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// These two are for diagnostics, which the board words for a terminal and not from the catalogue.
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
