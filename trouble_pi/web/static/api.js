// Talking to the board: requests, commands that show whether they were saved, and the live feed.

import { $, recall, toast, write } from "./dom.js";
import { say, sentence } from "./words.js";

const ASK_EVERY_MS = 10000;
const CATCH_UP_MS = 1500;
const FIRST_RETRY_MS = 300;
const LONGEST_RETRY_MS = 4000;
const PATIENCE_MS = 8000;
const [SLOW_MS, SAVED_MS, UNSAVED_MS] = [2000, 1500, 8000];

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** iOS 15 has no AbortSignal.timeout. */
export function deadline() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), PATIENCE_MS);
  return controller.signal;
}

/** The board keeps a pairing in a cookie. This serves a browser that forbids them, or has none yet. */
export const bearer = { token: recall("token") };

async function answerOf(response) {
  const answer = await response.json().catch(() => null);
  if (!answer) throw new Error(say("page.link.nonsense"));
  return answer;
}

/** `body` is a file, or else is sent as JSON. Resolves with the response, unless it is a refusal. */
export async function send(method, path, body, signal) {
  const isFile = body instanceof Blob;
  let response;
  try {
    response = await fetch(path, {
      method,
      signal,
      body: isFile ? body : JSON.stringify(body),
      headers: { "Trouble-Pi-Page": "1", ...(bearer.token && { Authorization: `Bearer ${bearer.token}` }) },
      // So that a change made just before the page is closed still arrives.
      keepalive: method !== "GET" && !isFile,
    });
  } catch {
    throw new Error(say(signal?.aborted ? "page.link.no_answer" : "page.link.unreachable"));
  }
  if (response.ok) return response;
  const { error, standby } = await answerOf(response);
  throw Object.assign(new Error(sentence(error)), { status: response.status, reason: error, standby });
}

export const request = async (method, path, body, signal = method === "GET" ? null : deadline()) =>
  answerOf(await send(method, path, body, signal));

export const get = (path) => request("GET", path);
export const post = (path, body, signal) => request("POST", path, body, signal);

/** Returns `command(name, body)`, which resolves once the board has done it and `live` shows it. */
export function commander(prefix, live) {
  let queue = Promise.resolve();
  let waiting = 0;
  let failed, timer;

  function show(text, bad, lasts, then = () => show("")) {
    write($("saving"), text);
    $("saving").classList.toggle("bad", Boolean(bad));
    clearTimeout(timer);
    if (lasts) timer = setTimeout(then, lasts);
  }

  return async (name, body) => {
    const signal = deadline();
    const ask = () => post(`${prefix}/${name}`, body, signal);
    if (!waiting++) {
      failed = false;
      show(say("page.saving.under_way"), false, SLOW_MS, () => show(say("page.saving.slow"), true));
    }
    // A page that is closing cannot wait for its turn.
    const sent = document.hidden ? ask() : queue.then(ask);
    queue = sent.catch(() => {});
    try {
      const answer = await sent;
      await live.caughtUp();
      if (answer.unsaved) toast(new Error(say("page.saving.until_restart", { reason: sentence(answer.unsaved) })));
      failed ||= Boolean(answer.unsaved);
      return answer;
    } catch (error) {
      failed = true;
      throw error;
    } finally {
      if (!--waiting) show(say(failed ? "page.saving.failed" : "page.saving.saved"), failed, failed ? UNSAVED_MS : SAVED_MS);
    }
  };
}

function frameOf(buffer) {
  const size = buffer.byteLength - 4;
  const tail = new DataView(buffer, size);
  return {
    pixels: new Uint8Array(buffer, 0, size),
    tone: tail.getUint16(0),
    ma: tail.getUint16(2),
  };
}

/** The newest message of each type, and whoever wants to hear of the next. */
export class Live {
  latest = {};
  #listeners = {};
  #retry = FIRST_RETRY_MS;
  #socket;
  #asked = [];

  on(types, listener) {
    for (const type of types.split(" ")) (this.#listeners[type] ??= []).push(listener);
  }

  emit(type, message) {
    // The bench's state comes both in replies and on the feed, and either may arrive first.
    if (type === "bench" && message.serial <= this.latest.bench?.serial) return;
    this.latest[type] = message;
    if (this.latest.table || type === "link") {
      for (const listener of this.#listeners[type] ?? []) listener(this.latest);
    }
  }

  /** Resolves once the table shows all that the board has done by now, or the feed is too slow. */
  caughtUp() {
    return new Promise((resolve) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return resolve();
      this.#asked.push(resolve);
      this.#socket.send("ping");
      setTimeout(resolve, CATCH_UP_MS);
    });
  }

  connect(path) {
    const socket = new WebSocket(`ws://${location.host}${path}`);
    [this.#socket, this.#asked] = [socket, []];
    socket.binaryType = "arraybuffer";
    let heard = true;
    const lost = (reason) => {
      clearInterval(watchdog);
      socket.onclose = socket.onmessage = null;
      socket.close();
      this.emit("link", { up: false, reason });
      setTimeout(() => this.connect(path), this.#retry);
      this.#retry = Math.min(2 * this.#retry, LONGEST_RETRY_MS);
    };
    const watchdog = setInterval(() => {
      if (!heard) return lost("");
      heard = false;
      this.caughtUp();
    }, ASK_EVERY_MS);
    socket.onclose = (event) => lost(event.reason);
    socket.onmessage = ({ data }) => {
      heard = true;
      if (!this.latest.link?.up) {
        this.#retry = FIRST_RETRY_MS;
        if (this.latest.bench) this.latest.bench.serial = -1;
        this.emit("link", { up: true });
      }
      const message = typeof data === "string" ? JSON.parse(data) : frameOf(data);
      if (message.type === "alive") this.#asked.shift()?.();
      this.emit(message.type ?? "frame", message);
    };
  }
}
