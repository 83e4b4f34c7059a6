// Pairing this browser with the board, and revoking pairings.

import { get, post, request } from "./api.js";
import { $, html, remember, sentence, toast, when, write } from "./dom.js";

/** Returns a function that sends a command, and offers pairing if that is what it needs. */
export function showPairing({ kit, live }) {
  let paired = false;
  if (!kit.numerals) {
    write($("code-help"), "The die is showing six rolls, one after another. The track lights up as they go by.");
    $("code").placeholder = "······";
    $("code").maxLength = 12;
  }

  function row({ id, device, since, own }) {
    const onclick = () => request("DELETE", `/api/pairings/${id}`).catch(toast).then(refresh);
    const label = own ? `${device} (this one)` : device;
    return html(
      "li",
      {},
      html("span", { class: "about" }, label, html("small", {}, `Since ${when(since)}`)),
      html("button", { onclick, "aria-label": `Revoke ${label}` }, "Revoke"),
    );
  }

  async function refresh() {
    const answer = await get("/api/pairings").catch(() => null);
    if (!answer) return;
    paired = $("unpaired").hidden = answer.paired;
    $("paired").hidden = $("choices").disabled = !paired;
    $("pairings").replaceChildren(...answer.pairings.map(row));
  }

  const complain = (error) => write($("pairing-error"), sentence(error.message));

  function begin() {
    $("code").value = "";
    write($("pairing-error"), "");
    if (!$("pairing").open) $("pairing").showModal();
    $("code").focus();
    post("/api/pairing-code").catch(complain);
  }

  $("choices").disabled = true;
  $("pairing-note").hidden = !kit.simulator;
  $("pair").onclick = $("code-again").onclick = begin;
  $("pairing-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      remember("token", (await post("/api/pairings", { code: $("code").value })).token);
      await refresh();
      $("pairing").close();
    } catch (error) {
      complain(error);
      $("code").select();
    }
  };
  live.on("link", ({ link }) => link.up && refresh());
  $("settings").addEventListener("shown", refresh);

  return async (name, body) => {
    if (!paired) return begin();
    try {
      return await post(`/api/${name}`, body);
    } catch (error) {
      if (error.status === 401) refresh();
      throw error;
    }
  };
}
