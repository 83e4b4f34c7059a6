// The simulated buzzer, and the log read aloud by the browser.

import { $, recall, remember, set } from "./dom.js";
import { locale } from "./words.js";

const LOUDNESS = 0.035;
const LINES_AT_ONCE = 3;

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
    audio.volume.gain.setTargetAtTime(tone ? LOUDNESS : 0, now, 0.004);
  }

  // A browser lets a page make sound only after someone has touched it.
  function start() {
    if (audio || navigator.userActivation?.isActive === false) return;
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

function speak(named, plain) {
  const words = $("hole-numbers").checked ? named : plain;
  // A word in capitals, such as HOME, would be spelt out.
  const utterance = new SpeechSynthesisUtterance(words.replace(/\p{Lu}{4,}/gu, (word) => word.toLowerCase()));
  utterance.lang = locale.language;
  speechSynthesis.speak(utterance);
}

export function announce({ live }) {
  if (!("speechSynthesis" in window)) return $("speak").remove();
  const wanted = toggle("speak", false, (on) => {
    const { table } = live.latest;
    if (on) speak(table?.state.waiting ?? "", table?.plain ?? "");
    else speechSynthesis.cancel();
  });
  let said;
  live.on("log", ({ log: { lines } }) => {
    const fresh = lines.filter(({ number }) => number > said).slice(-LINES_AT_ONCE);
    said = lines.at(-1)?.number ?? 0;
    if (!wanted() || !fresh.length) return;
    // Better to skip a line than to fall behind the game.
    if (speechSynthesis.pending) speechSynthesis.cancel();
    for (const { text, plain } of fresh) speak(text, plain);
  });
}
