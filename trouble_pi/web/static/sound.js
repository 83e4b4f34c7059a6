// The simulated buzzer, and the board's sentences in the browser's voice.

import { $, recall, remember, set } from "./dom.js";
import { dialect, say } from "./words.js";

const LOUDNESS = 0.035;

/** A button that stays pressed, and is remembered. Returns a function that says whether it is. */
function toggle(id, atFirst, changed) {
  let on = (recall(id) ?? String(atFirst)) === "true";
  set($(id), { "aria-pressed": on }).onclick = () => {
    on = !on;
    remember(id, String(on));
    set($(id), { "aria-pressed": on });
    changed(on);
  };
  return () => on;
}

export function playBuzzer({ live }) {
  let audio;

  function sound() {
    if (!audio) return;
    const tone = wanted() && live.latest.link?.up ? live.latest.frame?.tone : 0;
    const now = audio.context.currentTime;
    if (tone) audio.oscillator.frequency.setValueAtTime(tone, now);
    const loudness = tone ? (LOUDNESS * live.latest.table.settings.volume) / 100 : 0;
    audio.volume.gain.setTargetAtTime(loudness, now, 0.004);
  }

  // A browser lets a page make sound only after someone has touched it.
  function start() {
    if (navigator.userActivation?.isActive === false) return;
    if (audio) return audio.context.resume();
    const context = new AudioContext();
    const oscillator = new OscillatorNode(context, { type: "square" });
    const volume = new GainNode(context, { gain: 0 });
    oscillator
      .connect(new BiquadFilterNode(context, { frequency: 3000 }))
      .connect(volume)
      .connect(context.destination);
    oscillator.start();
    audio = { context, oscillator, volume };
  }

  const wanted = toggle("buzzer", true, sound);
  for (const touch of ["pointerdown", "pointerup", "keydown"])
    document.addEventListener(touch, start);
  live.on("frame link", sound);
}

/** It cuts off whatever was being said. */
function speak(text) {
  speechSynthesis.cancel();
  if (!text) return;
  // Some voices take brackets for markup, and spell out a word in capitals, such as HOME.
  const words = text.replace(/[<>[\]]/g, " ").replace(/\p{Lu}{3,}/gu, (word) => word.toLowerCase());
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: dialect }));
}

export function announce({ live }) {
  if (!("speechSynthesis" in window)) return $("speak").remove();
  const opening = () => live.latest.speech?.text || say("page.speaking");
  const wanted = toggle("speak", false, (on) => speak(on && opening()));
  // An iPhone speaks only once something has been said during a tap, on this load of the page.
  $("muted").hidden = !wanted();
  function unmute(event) {
    if ($("muted").hidden) return;
    $("muted").hidden = true;
    speak(opening());
    if (event.currentTarget === $("speak")) event.stopImmediatePropagation();
  }
  for (const part of [$("speak"), document.querySelector("main")])
    for (const type of ["click", "keyup"]) part.addEventListener(type, unmute, true);
  // The first after joining may be long stale.
  let heard = null;
  live.on("link", () => (heard = null));
  live.on("speech", ({ speech: { number, text } }) => {
    if (wanted() && heard !== null && number !== heard) speak(text);
    heard = number;
  });
}
