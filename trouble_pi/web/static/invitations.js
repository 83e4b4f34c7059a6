// Inviting someone to play a colour from their own phone, in Settings.

import { get } from "./api.js";
import { $, html, once, set, svg, write } from "./dom.js";
import { badge } from "./drawing.js";
import { called, colourWord, say } from "./words.js";

const QUIET_ZONE = 4;

function qrCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg("svg", { viewBox, role: "img", "aria-label": say("page.invite.code") }, svg("path", { d: squares.join("") }));
}

export function showInvitations({ kit, live, command }, colours) {
  async function invite(colour, again) {
    if (again && !confirm(say("page.invite.confirm_new", { colour: colourWord(colour) }))) return;
    const { link, qr } = await command("invite", { colour });
    write($("invitation-title"), say("page.invite.for", { colour: colourWord(colour) }));
    write(set($("invitation-link"), { href: link }), link);
    $("qr").replaceChildren(qrCode(qr));
    await refresh();
    $("invitation").showModal();
  }

  function row(colour) {
    const named = (name) => ({ "aria-label": say("switch.for_colour", { label: say(name), colour: colourWord(colour) }) });
    const make = html("button", { onclick: once(() => invite(colour, !revoke.hidden)) });
    const onclick = once(() => command("uninvite", { colour }).then(refresh));
    const revoke = html("button", { onclick, ...named("page.invite.revoke") }, say("page.invite.revoke"));
    $("invitations").append(html("li", {}, html("span", { class: "about" }, badge(colour), called(colour)), revoke, make));
    return (invited) => {
      const name = invited.includes(colour) ? "page.invite.new" : "page.invite.make";
      revoke.hidden = !invited.includes(colour);
      write(set(make, named(name)), say(name));
    };
  }

  const rows = colours.map(row);
  const show = ({ invited }) => rows.forEach((one) => one(invited));
  const refresh = () => $("inviting").open && get("/api/invitations").then(show, () => {});
  show({ invited: [] });
  $("inviting").hidden = !kit.companion;
  $("inviting").ontoggle = refresh;
  live.on("games", refresh);
  if (!kit.simulator) return;
  write($("invitation-help"), say("page.invite.in_simulator"));
  $("invitation-link").onclick = ({ target }) => !open(target.href, "_blank", "width=400,height=820");
}
