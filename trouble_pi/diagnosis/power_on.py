"""Asking for the self-test with no terminal: hold the dome at power-on, and let go when asked."""

from collections.abc import Sequence

from ..config import Config
from ..devices import Driver, Reading
from ..lights.canvas import WHITE, Canvas
from ..lights.displays import Matrix5
from ..lights.output import for_pixels

PROMPT_FROM_MS = 1000
PROMPT_UNTIL_MS = 6000
_CHIRP = 1568


class PowerOn:
    """A driver that passes everything through, so the game starts whatever the dome does."""

    def __init__(self, driver: Driver, config: Config) -> None:
        self._driver = driver
        self._config = config
        self._held_since: float | None = None
        self._last: Reading | None = None
        self._repeat = False
        self.asked = False

    @property
    def due(self) -> float:
        return self._driver.due

    @property
    def trouble(self) -> str | None:
        return self._driver.trouble

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        readings = self._driver.read(now, dimmed)
        if self._repeat and self._last and not readings and not self.trouble:
            readings = (self._last._replace(at=now),)
        self._repeat = False
        for reading in readings:
            if self._last is None and reading.dome:
                self._held_since = reading.at
            elif not reading.dome:
                self.asked |= self._prompting(reading.at)
                self._held_since = None
            self._last = reading
        return readings

    def _prompting(self, now: float) -> bool:
        since = self._held_since
        return since is not None and PROMPT_FROM_MS <= now - since < PROMPT_UNTIL_MS

    def show(self, now: float, chain: bytes, tone: int) -> None:
        if self._prompting(now):
            config, canvas = self._config, Canvas(97)
            canvas.paint([60 + n for n in Matrix5().picture("question")], WHITE, 1)
            pixels = for_pixels(bytes(canvas), config.look, config.settings.brightness)
            chain, tone = config.wiring.chain(pixels), _CHIRP * (now % 500 < 100)
        self._driver.show(now, chain, tone)

    def close(self) -> None:
        """The board stays open for its next user, who needs a first reading of their own."""
        self._repeat, self.asked = True, False
