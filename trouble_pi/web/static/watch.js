// Every reed and the dome, live, while `trouble-pi watch` has the board.

import { get, sleep } from "./api.js";
import { BoardDrawing } from "./board.js";
import { $, html, tell, write } from "./dom.js";
import { geometry, sharedPaints } from "./drawing.js";

const EVERY_MS = 80;
const RETRY_MS = 1000;
const kit = geometry(await get("/api/kit"));
const board = new BoardDrawing($("board"), kit);
document.body.append(sharedPaints());
board.print(kit.printing);

function tile({ name, wire, closed, closings }) {
  const state = closed ? "closed" : closings ? "proven" : "";
  const count = closed ? "●" : closings ? `✓ ${closings}` : "";
  return html(
    "li",
    { class: state },
    html("b", {}, name || "No hole"),
    html("span", { role: "img", "aria-label": closed ? "closed" : `open; ${closings} so far` }, count),
    html("small", {}, wire),
  );
}

function draw({ contacts, pixels, problem }) {
  const named = contacts.filter(({ name }) => name);
  const proven = named.filter(({ closings }) => closings).length;
  write($("headline"), `${proven} of ${named.length} seen to close`);
  tell($("problem"), problem);
  $("contacts").replaceChildren(...contacts.map(tile));
  board.lights.show(Uint8Array.from(pixels));
}

for (let drawn; ; ) {
  const sight = await get("/api/watch").catch((error) => error);
  // The route is gone once the game has the board again.
  if (sight.status === 404) location.reload();
  const lost = sight instanceof Error;
  document.body.classList.toggle("offline", lost);
  if (lost) tell($("problem"), "The watch has ended, or the board cannot be reached.");
  else if (drawn !== JSON.stringify(sight)) draw(sight);
  drawn = JSON.stringify(sight);
  await sleep(lost ? RETRY_MS : EVERY_MS);
}
