// The words for players, editions and switches. The server says which of each there are.

import { capital } from "./dom.js";

export const PLAYERS = {
  person: "Person",
  random: "Easy computer",
  tips: "Fair computer",
  expert: "Expert computer",
};

export const editionName = (edition) => capital(edition.replace("-", " "));

function switchName({ label, choices }, value) {
  if (typeof value === "boolean") return value ? label : `${label}: off`;
  return `${label}: ${(choices[value] ?? value).toLowerCase()}`;
}

/** House rules and handicaps, in words. */
export const changeNames = (kit, changes) =>
  Object.entries(changes).map(([key, value]) => {
    const [name, colour] = key.split(".").reverse();
    const words = switchName(kit.switches[name], value);
    return colour ? `${words} (${colour})` : words;
  });
