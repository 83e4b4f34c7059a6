// The Upkeep panel: the checks, backups, restarting and the log.

import { get, post, send, sleep } from "./api.js";
import { $, focus, html, once, write } from "./dom.js";
import { capital, locale, say, when } from "./words.js";

const API = "/api/upkeep";
const LOG_EVERY_MS = 5000;
const GIVE_UP_MS = 90000;
const POWER = {
  restart: { question: "page.power.confirm_restart", underWay: "page.power.restarting" },
  "shut-down": { question: "page.power.confirm_shut_down", underWay: "page.power.shutting_down" },
};

const withCode = (text) => text.split("`").map((part, n) => (n % 2 ? html("code", {}, part) : part));

function report(id, text, bad = false) {
  $(id).classList.toggle("bad", bad);
  write($(id), text);
  if (text) $(id).scrollIntoView({ block: "nearest" });
}

const finding = ({ topic, verdict, what, cure }) =>
  html(
    "li",
    { lang: "en" },
    html("span", { class: `chip ${verdict}`, lang: locale }, say(`page.verdict.${verdict}`)),
    html("b", {}, capital(topic)),
    html("p", {}, withCode(what)),
    cure && html("small", {}, withCode(cure)),
  );

async function examine() {
  write($("verdict"), say("page.checks.under_way"));
  let findings = [];
  try {
    ({ findings } = await get(`${API}/doctor`));
    const faults = findings.filter(({ verdict }) => verdict === "fail").length;
    const otherwise = findings.some(({ verdict }) => verdict === "note") ? "page.checks.only_notes" : "page.checks.no_faults";
    write($("verdict"), say(faults ? "page.checks.faults" : otherwise, { count: faults }));
  } catch (error) {
    write($("verdict"), say("page.checks.failed", { reason: error.message }));
  }
  const those = (wanted) => findings.filter(({ verdict }) => verdict === wanted).map(finding);
  $("findings").replaceChildren(...those("fail"), ...those("note"));
  $("in-order").replaceChildren(...those("ok"));
  $("passed").hidden = !$("in-order").children.length;
}

let logShown;

async function readLog() {
  const answer = await get(`${API}/log`).catch(() => null);
  // Drawing it again would lose whatever has been selected for copying.
  if (!answer || JSON.stringify(answer) === logShown) return;
  logShown = JSON.stringify(answer);
  const line = ({ at, level, text }) =>
    html("li", { lang: "en" }, html("small", {}, when(at), level !== "info" && ` · ${level}`), text);
  $("process-log").replaceChildren(...answer.lines.map(line).reverse());
}

async function download() {
  const response = await send("GET", `${API}/backup.json`);
  const name = response.headers.get("Content-Disposition").split('"')[1];
  const file = await response.blob().catch(() => null);
  if (!file) throw new Error(say("page.backup.cut_short"));
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  // A phone may ask first where to put it.
  setTimeout(() => URL.revokeObjectURL(href), 600000);
  const { problem } = JSON.parse(await file.text());
  const news = say("page.backup.downloaded", { file: name });
  if (problem) throw new Error(`${news} ${problem}`);
  return news;
}

function confirmed({ games, made_at: made, changes, settings }) {
  write($("holds"), say("store.backup.holds", { count: games, made: when(made) }));
  $("changes").replaceChildren(...changes.map((line) => html("p", {}, line)));
  $("keep-settings").checked = false;
  $("keep-settings").parentElement.hidden = !settings.length;
  $("restoring").returnValue = "";
  $("restoring").showModal();
  return new Promise((resolve) => ($("restoring").onclose = () => resolve($("restoring").returnValue === "yes")));
}

export function showUpkeep({ kit, live }, whenPaired) {
  let [facts, leaving, timer] = [];
  const isOpen = () => !$("upkeep").hidden && live.latest.paired && live.latest.link?.up;

  async function readFacts() {
    facts = (await get(API).catch(() => null)) ?? facts;
    if (!facts) return;
    $("powers").disabled = !facts.installed || Boolean(leaving);
    const whyNot = kit.simulator ? "page.power.in_simulator" : "page.power.started_by_hand";
    write($("power-note"), say(facts.installed ? "page.power.help" : whyNot));
  }

  async function withBackups(working, action) {
    const focused = document.activeElement;
    $("backups").disabled = true;
    report("backup-news", working);
    try {
      report("backup-news", await whenPaired(action));
    } catch (error) {
      report("backup-news", error.message, true);
    }
    $("backups").disabled = false;
    if (document.activeElement === document.body) focus(focused);
  }

  async function restore(file) {
    if (file.size > facts?.size_limit) {
      throw new Error(say("page.backup.too_large", { mebibytes: facts.size_limit >> 20 }));
    }
    // With no deadlines, since each step may take minutes.
    const checked = await post(`${API}/check`, file, null);
    report("backup-news", "");
    if (!(await confirmed(checked))) return say("page.backup.not_restored");
    report("backup-news", say("page.backup.restoring"));
    try {
      const yes = { ticket: checked.ticket, keep_settings: $("keep-settings").checked };
      return (await post(`${API}/restore`, yes, null)).done;
    } catch (error) {
      throw error.status ? error : new Error(say("page.backup.answer_lost"));
    }
  }

  function stopWaiting(words, bad) {
    clearTimeout(timer);
    leaving = null;
    $("powers").disabled = !facts.installed;
    report("power-news", words, bad);
  }

  async function power(name) {
    if (!confirm(say(POWER[name].question))) return;
    leaving = { gone: false };
    $("powers").disabled = true;
    report("power-news", say("page.power.asking"));
    try {
      await whenPaired(() => post(`${API}/${name}`, undefined, null));
    } catch (error) {
      // The board may stop before it has answered.
      await sleep(error.status ? 0 : 1000);
      if (error.status || !leaving?.gone) return stopWaiting(error.message, true);
    }
    if (!leaving) return;
    report("power-news", say(POWER[name].underWay));
    timer = setTimeout(() => leaving?.gone || stopWaiting(say("page.power.still_running"), true), GIVE_UP_MS);
  }

  $("examine").onclick = once(examine);
  $("download").onclick = once(() => withBackups(say("page.backup.making"), download));
  $("restore").onclick = once(() => $("backup-file").click());
  $("backup-file").onchange = async () => {
    const [file] = $("backup-file").files;
    if (file) await withBackups(say("page.backup.checking"), () => restore(file));
    $("backup-file").value = "";
  };
  $("restore-it").onclick = () => $("restoring").close("yes");
  for (const name of Object.keys(POWER)) $(name).onclick = once(() => power(name));

  // This is heard whenever the panel is shown, and whenever the board comes back.
  live.on("paired", ({ paired }) => {
    $("upkeep-closed").hidden = paired;
    $("upkeep-open").hidden = !paired;
    if (isOpen()) for (const read of [readFacts, examine, readLog]) read();
  });
  live.on("link", ({ link }) => {
    if (leaving && !link.up) leaving.gone = true;
    else if (leaving?.gone) stopWaiting(say("page.power.back"));
  });
  setInterval(() => isOpen() && !document.hidden && readLog(), LOG_EVERY_MS);
}
