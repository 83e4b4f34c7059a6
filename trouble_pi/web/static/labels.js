// The words for players, editions and switches. The server says which of each there are.

import { capital } from "./dom.js";

export const PLAYERS = {
  person: "Person",
  random: "Easy computer",
  tips: "Fair computer",
  expert: "Expert computer",
};

export const editionName = (edition) => capital(edition.replace("-", " "));

export function switchName({ label, choices }, value) {
  if (typeof value === "boolean") return value ? label : `${label}: off`;
  return `${label}: ${choices[value].toLowerCase()}`;
}
