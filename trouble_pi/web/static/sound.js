// The simulated buzzer, and the log read aloud by the browser.

import { $, recall, remember, set, withoutHoles } from "./dom.js";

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

export function announce({ live }) {
  if (!("speechSynthesis" in window)) return $("speak").remove();
  const spoken = (text) => ($("hole-numbers").checked ? text : withoutHoles(text));
  // Capitals would be spelt out.
  const say = (text) =>
    speechSynthesis.speak(
      Object.assign(
        new SpeechSynthesisUtterance(
          spoken(text).replace(/HOME|START|FINISH/g, (word) => word.toLowerCase()),
        ),
        { lang: "en" },
      ),
    );
  const wanted = toggle("speak", false, (on) =>
    on ? say(live.latest.table?.state.waiting ?? "") : speechSynthesis.cancel(),
  );
  let said;
  live.on("log", ({ log: { lines } }) => {
    const fresh = lines.filter(({ number }) => number > said).slice(-LINES_AT_ONCE);
    said = lines.at(-1)?.number ?? 0;
    if (!wanted() || !fresh.length) return;
    // Better to skip a line than to fall behind the game.
    if (speechSynthesis.pending) speechSynthesis.cancel();
    for (const { text } of fresh) say(text);
  });
}
