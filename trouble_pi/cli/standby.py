"""What the installed service does when it cannot play: it says why, in every way that is left."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path

from .. import config, web
from ..common import text
from ..common.errors import Problem
from ..common.keyfile import SIZE_LIMIT
from ..config.salvage import Salvaged, salvage
from ..devices import Buzzer, Hardware, Pixels, Sensors, open_devices
from ..devices.findings import Code
from ..devices.gpio import pi
from ..devices.pixels.strip import PixelProblem
from ..service import clock
from ..show import lights
from ..show.sound import Tune, tone_of
from ..system import service

logger = logging.getLogger("trouble_pi")
PIXEL_BEEPS: Tune = (*Code.PIXELS.beeps, (0, 700)) * 2
LOOK_MS = 2000
FIRST_WAIT_MS, LATER_WAIT_MS = 10_000, 60_000
_SAME_SPELL_S = 300
_FRAME_S = 0.05


class Standby:
    def __init__(self, given: Path | None, board: str | None, beat: Callable[[str], None]) -> None:
        """`beat` tells systemd the status, and raises if the service is to stop."""
        self._given, self._board, self._beat = given, board, beat
        self.pixels_failed = False
        """If so, this process must not open them again: rpi_ws281x would crash it."""

    def until_edited(self) -> None:
        """For a configuration or a board file that does not load."""
        reason, _ = before = self._files()
        if reason:
            known = salvage(config.find(self._given), self._board)
            self._stand_by(reason, known, before, lights.STANDBY_TUNE * _is_news(reason), inf)

    def for_a_while(self, problem: Problem, loaded: config.Config) -> None:
        """For what only a new process can try again."""
        self.pixels_failed |= isinstance(problem, PixelProblem)
        known = Salvaged(
            loaded.hardware, loaded.companion, loaded.companion_port, loaded.companion_names
        )
        tune = PIXEL_BEEPS if isinstance(problem, PixelProblem) else lights.STANDBY_TUNE
        news = _is_news(type(problem).__name__)
        wait = FIRST_WAIT_MS if news else LATER_WAIT_MS
        self._stand_by(str(problem), known, self._files(), tune * news, wait)

    def _files(self) -> tuple[str | None, bytes | None]:
        """What is wrong with them, and what the configuration holds."""
        path, held = config.find(self._given), None
        try:
            held = text.read_bytes(path, SIZE_LIMIT) if path else None
            config.load(path, self._board)
        except Problem as problem:
            return str(problem), held
        return None, held

    def _stand_by(
        self, reason: str, known: Salvaged, before: object, tune: Tune, wait_ms: float
    ) -> None:
        status = f"{service.NOT_PLAYING}{reason}"
        logger.error("%s", status)
        self._beat(status)
        with ExitStack() as stack:
            if known.companion:
                port, names = known.companion_port, known.companion_names
                stack.callback(web.start_standby_page(reason, port, names, wait_ms == inf))
            signal = _Signal(tune, self.pixels_failed)
            if known.hardware:
                signal.open(known.hardware, stack)
            else:
                logger.warning("The lights and the buzzer stay off, since their pins are in doubt.")
            last, began = before, (looked := clock())
            while (now := clock()) < began + wait_ms:
                self._beat(status)
                signal.step(now)
                if now >= looked + LOOK_MS:
                    # A file that is half saved can be valid, and name the wrong pins.
                    if before != (seen := self._files()) == last:
                        break
                    last, looked = seen, now
                time.sleep(_FRAME_S)
        self.pixels_failed = signal.pixels_failed


def _is_news(what: str) -> bool:
    """systemd starts the service again and again, and nobody wants to hear each attempt."""
    if not (folder := os.environ.get("RUNTIME_DIRECTORY")):
        return True
    note, said, known = Path(folder, "standby"), what.encode(errors="replace"), False
    with suppress(OSError):
        known = note.read_bytes() == said and time.time() < note.stat().st_mtime + _SAME_SPELL_S
    with suppress(OSError):
        note.write_bytes(said)
    return not known


class _Signal:
    """The lights and the buzzer, or whichever of them can be had."""

    def __init__(self, tune: Tune, pixels_failed: bool) -> None:
        """With no tune, the lights are calm from the start."""
        self.pixels_failed = pixels_failed
        self._tune = tune
        self._began: float | None = None if tune else -inf
        self._count = 0
        self._pico: Sensors | None = None
        self._pixels: Pixels | None = None
        self._buzzer: Buzzer | None = None

    def open(self, hardware: Hardware, claims: ExitStack) -> None:
        self._count = hardware.strip.count
        if hardware.build == "pico":
            devices = open_devices(hardware, lights.standby_budget_ma(self._count))
            self._pico, self._pixels, self._buzzer = devices.sensors, devices.pixels, devices.buzzer
            claims.callback(devices.close)
            return
        with suppress(Problem):
            self._buzzer = pi.open_buzzer(hardware, claims)
        try:
            self._pixels = None if self.pixels_failed else pi.open_pixels(hardware, claims)
        except Problem as problem:
            self.pixels_failed = isinstance(problem, PixelProblem)

    def step(self, now: float) -> None:
        # A Pico's first reading is the sign that it is listening.
        listening = self._pico is None or self._pico.read(now, True)
        if listening and self._began is None:
            self._began = now
        if self._began is None:
            return
        if self._buzzer:
            self._buzzer.sound(tone_of(self._tune, now - self._began))
        try:
            if self._pixels:
                self._pixels.show(now, lights.standby_pixels(now - self._began, self._count))
        except PixelProblem:
            self._pixels, self.pixels_failed = None, True
