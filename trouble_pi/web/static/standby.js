// While the board cannot play: wait for it to start, or to give another reason.

import { deadline, request, sleep } from "./api.js";
import { $, write } from "./dom.js";
import { say } from "./words.js";

const EVERY_MS = 1500;

for (;;) {
  await sleep(EVERY_MS);
  const refusal = await request("GET", "/api/kit", undefined, deadline()).then(() => null, (error) => error);
  if (!refusal || (refusal.standby && refusal.reason !== $("reason").textContent)) location.reload();
  write($("link"), refusal && !refusal.standby ? say("page.standby.silent") : "");
}
