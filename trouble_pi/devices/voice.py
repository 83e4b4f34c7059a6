"""Speaking through espeak-ng, in a thread and a process that nothing waits for."""

import os
import re
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL, Popen, TimeoutExpired

_WORDS_A_MINUTE = 160
_NICENESS = 15


def command(text: str, language: str, volume: int, options: Sequence[str] = ()) -> list[str]:
    # It would take `[[` to begin phonemes, and XX to be twenty.
    plain = text.replace("[", "(").replace("XX", "X X")
    how = ("-v", language, "-a", str(volume), "-s", str(_WORDS_A_MINUTE))
    return ["espeak-ng", *how, *options, "--", plain]


def on_device(device: str) -> list[str]:
    """The options for speaking through it, or with "" through the default."""
    return ["-d", device] if device else []


def speakers(root: Path = Path("/")) -> dict[str, str]:
    """Each ALSA card that can play: its device's name, and the card's own."""
    cards = root / "proc/asound/cards"
    listed = cards.read_text(errors="replace") if cards.exists() else ""
    return {
        f"sysdefault:CARD={card}": name
        for number, card, name in re.findall(r"(?m)^ *(\d+) \[(\S+) *\]: .*? - (.*)", listed)
        if any(cards.parent.glob(f"card{number}/pcm*p"))
    }


class Voice:
    """With no espeak-ng or no speaker, it is only silent."""

    def __init__(self, options: Sequence[str] = ()) -> None:
        self.begun = 0
        """How many times espeak-ng has been started."""
        self._options = options
        self._speaking: Popen[bytes] | None = None
        self._wanted: SimpleQueue[list[str] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
        self._thread.start()

    def say(self, text: str, language: str, volume: int) -> None:
        """In place of whatever is being said. No text is silence."""
        self._wanted.put(command(text, language, volume, self._options) if text else [])

    def close(self) -> None:
        self._wanted.put(None)
        self._thread.join(1)

    def _run(self) -> None:
        while (wanted := self._wanted.get()) is not None:
            self._hush()
            if wanted and self._wanted.empty():
                with suppress(OSError, UnicodeError):
                    self._begin(wanted)
        self._hush()

    def _begin(self, wanted: list[str]) -> None:
        self._speaking = Popen(wanted, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        self.begun += 1
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._speaking.pid, _NICENESS)

    def _hush(self) -> None:
        if self._speaking:
            self._speaking.kill()
            # It must let go of the speaker before the next can have it.
            with suppress(TimeoutExpired):
                self._speaking.wait(0.5)
