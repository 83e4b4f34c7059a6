// Pairing this browser with the board, so that it may change things, and the devices that are paired.

import { bearer, get, post, request } from "./api.js";
import { $, html, once, remember, tell, write } from "./dom.js";
import { badge } from "./drawing.js";
import { called, colourWord, say, when } from "./words.js";

/**
 * The code is the order in which the HOMEs light. Returns a function that opens the dialog, and
 * resolves with whether pairing was done.
 */
function pairingDialog({ kit, live }) {
  let showing = null;
  let tapped = [];
  let [timer, closed] = [];
  const colours = () => live.latest.table.board.colours;
  const complain = (error) => write($("pairing-error"), error?.message ?? "");

  function draw(words) {
    const slot = (_, n) => {
      const colour = colours()[tapped[n]];
      const label = colour ? colourWord(colour) : say("page.pairing.empty");
      return html("li", { "aria-label": label }, colour && badge(colour));
    };
    $("code").replaceChildren(...Array.from({ length: showing?.digits ?? 0 }, slot));
    $("code-keys").disabled = !showing || tapped.length === showing.digits;
    $("code-again").hidden = Boolean(showing) || words === "";
    if (words !== undefined) write($("code-state"), words);
  }

  function stop(words = say("page.pairing.no_code")) {
    clearInterval(timer);
    [showing, tapped] = [null, []];
    draw(words);
  }

  const withdraw = ({ ticket }) => request("DELETE", `/api/pairing-code/${ticket}`).catch(() => {});

  function giveUp() {
    if (showing) withdraw(showing);
    stop();
  }

  async function ask() {
    stop("");
    complain(null);
    try {
      const asked = await post("/api/pairing-code");
      if (!$("pairing").open || showing) return withdraw(asked);
      const ends = Date.now() + 1000 * asked.seconds;
      const count = () => {
        const left = Math.round((ends - Date.now()) / 1000);
        if (left > 0) write($("code-state"), say("page.pairing.time_left", { count: left }));
        else stop(say("page.pairing.run_out"));
      };
      [showing, timer] = [{ ...asked, seen: live.latest.table.pairing }, setInterval(count, 250)];
      draw();
      count();
    } catch (error) {
      stop();
      complain(error);
    }
  }

  async function tap(seat) {
    tapped.push(seat);
    draw();
    if (tapped.length < showing.digits) return;
    try {
      const code = tapped.map((one) => one + 1).join("");
      bearer.token = (await post("/api/pairings", { code, name: $("device").value })).token;
      $("pairing").close("paired");
    } catch (error) {
      complain(error);
      tapped = [];
      if ([409, 429].includes(error.status)) giveUp();
      else draw();
    }
  }

  $("pairing-note").hidden = !kit.simulator;
  $("device").maxLength = kit.name_limit;
  $("code-again").onclick = ask;
  $("code-back").onclick = () => ((tapped = []), draw());
  $("pairing").addEventListener("close", () => {
    giveUp();
    closed($("pairing").returnValue === "paired");
  });
  window.addEventListener("pagehide", () => showing && withdraw(showing));
  // Another device has used the code, or the board has restarted.
  live.on("table link", ({ table, link }) => {
    if (!showing) return;
    if (!link.up || (showing.seen && !table.pairing)) stop();
    else showing.seen ||= table.pairing;
  });

  return () =>
    new Promise((resolve) => {
      if ($("pairing").open || !live.latest.table) return resolve(false);
      const key = (colour, seat) => html("button", { onclick: () => tap(seat) }, badge(colour), called(colour));
      $("code-colours").replaceChildren(...colours().map(key));
      [closed, $("pairing").returnValue] = [resolve, ""];
      $("pairing").showModal();
      ask();
    });
}

/** Returns `whenPaired(action)`, which pairs first if it must and then goes on with the action. */
export function showDevices(page) {
  const pair = pairingDialog(page);
  let warned = false;
  let paired = false;
  const allow = (allowed) => document.querySelectorAll(".choices").forEach((one) => (one.disabled = !allowed));

  async function revoke(id, device) {
    if (!confirm(say("page.devices.confirm_revoke", { device }))) return;
    try {
      await request("DELETE", `/api/pairings/${id}`);
    } catch (error) {
      if (error.status === 507) tell($("half-revoked"), say("page.devices.half_revoked", { device, reason: error.message }));
      else if (error.status !== 404) throw error;
    }
    await refresh();
  }

  function row({ id, device, since, own }) {
    const label = own ? say("page.devices.own", { device }) : device;
    const age = html("small", {}, say("page.devices.since", { date: when(since) }));
    const button = html("button", { onclick: once(() => revoke(id, label)) }, say("page.devices.revoke"));
    button.setAttribute("aria-label", say("page.devices.revoke_label", { device: label }));
    return html("li", {}, html("span", { class: "about" }, html("bdi", {}, label), age), button);
  }

  async function refresh() {
    const answer = await get("/api/pairings").catch(() => null);
    if (!answer) return;
    paired = $("unpaired").hidden = answer.paired;
    // That answer has put any token from this browser's storage into the cookie.
    if (paired) remember("token", "");
    $("paired").hidden = !paired;
    allow(paired);
    $("pairings").replaceChildren(...answer.pairings.map(row));
    page.live.emit("paired", paired);
  }

  async function becomePaired() {
    const done = await pair();
    if (done) await refresh();
    return done;
  }

  allow(false);
  $("pair").onclick = $("pair-for-upkeep").onclick = once(becomePaired);
  for (const panel of ["settings", "upkeep"]) $(panel).addEventListener("shown", refresh);
  page.live.on("link", ({ link }) => link.up && refresh());
  page.live.on("table", ({ table }) => {
    if (warned && !table.state.warning) tell($("half-revoked"), "");
    warned = Boolean(table.state.warning);
  });

  return async function whenPaired(action) {
    if (!paired && !(await becomePaired())) throw new Error(say("page.pairing.needed"));
    try {
      return await action();
    } catch (error) {
      if (error.status !== 401) throw error;
      await refresh();
      if (paired) throw error;
      return whenPaired(action);
    }
  };
}
