"""Asking for the self-test with no terminal: hold the dome at power-on, and let go when asked."""

from collections.abc import Sequence
from dataclasses import replace

from ..config import Config
from ..devices import Devices, Reading
from ..show.canvas import WHITE, Canvas, for_pixels
from ..words import Message

PROMPT_FROM_MS = 1000
PROMPT_UNTIL_MS = 6000
_CHIRP = 1568


class PowerOnPrompt:
    """Its `devices` pass everything through, so the game starts whatever the dome does."""

    def __init__(self, real: Devices, config: Config) -> None:
        self.devices = replace(real, sensors=self, pixels=self, buzzer=self)
        self.asked = False
        self._real = real
        self._config = config
        self._held_since: float | None = None
        self._last: Reading | None = None
        self._repeat = False
        self._hertz, self._volume = 0, 100

    def hand_over(self) -> None:
        """The devices stay open for their next user, who needs a first reading of their own."""
        self._repeat, self.asked = True, False

    @property
    def due(self) -> float:
        return self._real.sensors.due

    @property
    def problem(self) -> Message | None:
        return self._real.sensors.problem

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        readings = self._real.sensors.read(now, dimmed)
        if self._repeat and self._last and not readings and not self.problem:
            readings = (self._last._replace(at=now),)
        self._repeat = False
        for reading in readings:
            if self._last is None and reading.dome:
                self._held_since = reading.at
            elif self._last is None:
                self._step_aside()
            elif not reading.dome:
                self.asked |= self._prompting(reading.at)
                self._held_since = None
            self._last = reading
        return readings

    def _step_aside(self) -> None:
        """The dome was up at power-on, so no prompt can come."""
        ours, real = self.devices, self._real
        ours.sensors, ours.pixels, ours.buzzer = real.sensors, real.pixels, real.buzzer

    def _prompting(self, now: float) -> bool:
        since = self._held_since
        return since is not None and PROMPT_FROM_MS <= now - since < PROMPT_UNTIL_MS

    def sound(self, hertz: int, volume: int = 100) -> None:
        self._hertz, self._volume = hertz, volume

    def show(self, now: float, chain: bytes) -> None:
        hertz = self._hertz
        if self._prompting(now):
            config, canvas = self._config, Canvas(len(self._config.wiring.pixels))
            canvas.paint(config.picture("question"), WHITE, 1)
            pixels = for_pixels(bytes(canvas), config.look, config.settings.brightness)
            chain, hertz = config.wiring.chain(pixels), _CHIRP if now % 500 < 100 else 0
        self._real.output(now, chain, hertz, self._volume)
