// Every word on the pages comes from the board's catalogue, by name. See trouble_pi/words.

import catalogue from "./catalogue.js";

export const locale = new Intl.Locale(catalogue["language.tag"]);
const plurals = new Intl.PluralRules(locale);
const lists = new Intl.ListFormat(locale);
const isVariety = (tag) => new RegExp(`^${locale.language}-[A-Z]{2}$`).test(tag);

/** This browser's own variety of the page's language, if it has one, for dates and for speech. */
export const dialect = navigator.languages.find(isVariety) ?? locale.baseName;

/** An argument that is not worded yet, so that its sentence can choose its case. Alone, it is text. */
export class Message {
  constructor(name, given) {
    Object.assign(this, { name, given });
  }

  toString() {
    return say(this.name, this.given);
  }
}

function inCase(argument, wanted) {
  if (Array.isArray(argument)) return lists.format(argument.map((one) => inCase(one, wanted)));
  return argument instanceof Message ? say(argument.name, argument.given, wanted) : argument;
}

/** A message in pieces, so that an argument may be an element. An array becomes a list. */
export function pieces(name, given = {}, wanted = "other") {
  const entry = catalogue[name];
  if (!entry) throw new Error(`The catalogue has no ${name}.`);
  const chosen = given.count === undefined ? wanted : plurals.select(given.count);
  const form = typeof entry === "string" ? entry : (entry[chosen] ?? entry.other);
  const argument = (place, itsCase) => {
    if (given[place] === undefined) throw new Error(`${name} was given no ${place}.`);
    return place === "count" ? given.count.toLocaleString(dialect) : inCase(given[place], itsCase);
  };
  return form.split(/\{(\w+(?::\w+)?)\}/).map((piece, n) => (n % 2 ? argument(...piece.split(":")) : piece));
}

export const say = (name, given, wanted) => pieces(name, given, wanted).join("");

export const colourWord = (colour) => new Message(`colour.${colour}`);
/** A colour's own name, or else that of whoever plays it. */
export const called = (colour, name = "") => name || new Message(`player.${colour}`);
/** A player in a stored game. */
export const calledIn = ({ name, colour, kind }) =>
  kind === "person" ? called(colour, name) : new Message("computer.named", { player: called(colour, name) });
/** A maker's own player goes by the name that the configuration gives it. */
export const kindLabel = (kind) => (`page.kind.${kind}` in catalogue ? say(`page.kind.${kind}`) : kind);
/** A game from a newer release may have an edition that this one lacks. */
export const editionTitle = (name) => (`edition.${name}.title` in catalogue ? new Message(`edition.${name}.title`) : name);

export const percent = (number) => say("page.percent", { number });
export const tenths = (number) => number.toLocaleString(dialect, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const when = (timestamp) =>
  new Date(timestamp).toLocaleString(dialect, { dateStyle: "medium", timeStyle: "short" });

// These two are for errors, which are worded to follow a colon in a terminal.
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
