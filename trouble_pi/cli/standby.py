"""What the installed service does when it cannot play: it says why, and waits."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

import msgspec

from .. import config, web
from ..boards.file import FIRST_KIT
from ..common.errors import Problem
from ..config import Config
from ..devices import Buzzer, Hardware, Pixels, Sensors, open_devices
from ..devices.findings import Code
from ..devices.gpio import pi
from ..devices.pixels.strip import PixelProblem
from ..service import clock
from ..show import lights
from ..show.sound import Tune, tone_of
from ..store.database import FILE_NAME
from ..system import files, service
from ..words import AUTO, Message

logger = logging.getLogger("trouble_pi")
PIXEL_BEEPS: Tune = (*Code.PIXELS.beeps, (0, 700)) * 2
LOOK_MS = 2000
FIRST_WAIT_MS, LATER_WAIT_MS = 10_000, 60_000
_SAME_SPELL_S = 300
_FRAME_S = 0.05

Reason = Message | str


class _Companion(NamedTuple):
    """Its settings. They are recorded beside the games, for when the file no longer loads."""

    enabled: bool
    port: int
    names: tuple[str, ...]
    language: str = AUTO

    @classmethod
    def of(cls, loaded: Config) -> "_Companion":
        port, names = loaded.companion_port, loaded.companion_names
        return cls(loaded.companion, port, names, loaded.settings.language)


class Standby:
    def __init__(
        self, given: Path | None, board: str | None, data_dir: Path, beat: Callable[[str], None]
    ) -> None:
        """`beat` tells systemd the status, and raises if the service is to stop."""
        self._given, self._board, self._beat = given, board, beat
        self._record, self._store = data_dir / "companion.json", data_dir / FILE_NAME

    def until_loaded(self) -> Config:
        """No pin is driven meanwhile, since the mistake could be about any of them."""
        while not isinstance(found := self._load(), Config):
            first_kit = self._as_first_kit()
            companion = _Companion.of(first_kit) if first_kit else self._recorded()
            with self._saying(found, companion, in_a_file=True):
                self._wait(found, found, inf)
        self._keep(_Companion.of(found))
        return found

    def for_a_while(self, problem: Problem, loaded: Config) -> None:
        """For hardware or a store that only a new process can try again."""
        pixels_failed = isinstance(problem, PixelProblem)
        if _is_news(problem):
            tune, wait_ms = PIXEL_BEEPS if pixels_failed else lights.STANDBY_TUNE, FIRST_WAIT_MS
        else:
            tune, wait_ms = (), LATER_WAIT_MS
        with self._saying(problem.args[0], _Companion.of(loaded), in_a_file=False) as claims:
            alarm = _Alarm(tune, loaded.hardware, pixels_failed, claims)
            self._wait(problem.args[0], loaded, wait_ms, alarm)

    def _load(self) -> Config | Reason:
        """Or else what is wrong with it."""
        if first_kit := self._as_first_kit():
            return Message("system.name-the-board", file=first_kit.path or config.SYSTEM_PATH)
        try:
            return config.load(config.find(self._given), self._board)
        except Problem as problem:
            return str(problem)

    def _as_first_kit(self) -> Config | None:
        """What a file that names no board meant, if the last to run here was an older version.

        Such a version left a store but no record, and its default was the first kit. Reading
        that through the wiring of another board would spoil the game in progress.
        """
        if self._store.exists() and not self._record.exists() and not self._board:
            path = config.find(self._given)
            with suppress(Problem):
                if not config.names_a_board(path):
                    return config.load(path, FIRST_KIT)
        return None

    def _recorded(self) -> _Companion | None:
        try:
            return msgspec.json.decode(self._record.read_bytes(), type=_Companion)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def _keep(self, companion: _Companion) -> None:
        if companion == self._recorded():
            return
        try:
            files.replace(self._record, msgspec.json.encode(companion))
        except OSError as error:
            logger.warning("Cannot write %s: %s.", self._record, error.strerror)
            # The older record could turn on a companion that is now off.
            with suppress(OSError):
                self._record.unlink()

    def _saying(self, reason: Reason, companion: _Companion | None, in_a_file: bool) -> ExitStack:
        """With no settings known there is no page, since its owner may have turned it off."""
        logger.error("%s%s", service.NOT_PLAYING, reason)
        self._beat(f"{service.NOT_PLAYING}{reason}")
        stack = ExitStack()
        if companion and companion.enabled:
            _, port, names, language = companion
            stack.callback(web.start_standby_page(reason, port, names, language, in_a_file))
        return stack

    def _wait(
        self, reason: Reason, before: Config | Reason, wait_ms: float, alarm: "_Alarm | None" = None
    ) -> None:
        """Until the time is up, or the files no longer load as they did `before`."""
        began = looked = clock()
        last = before
        while (now := clock()) < began + wait_ms:
            self._beat(f"{service.NOT_PLAYING}{reason}")
            if alarm:
                alarm.step(now)
            if now >= looked + LOOK_MS:
                found = self._load()
                # A file that is half saved can be valid, and name the wrong pins.
                if found != before and found == last:
                    return
                last, looked = found, now
            time.sleep(_FRAME_S)


def _is_news(problem: Problem) -> bool:
    """systemd starts the service again and again, and nobody wants to hear each attempt."""
    if not (folder := os.environ.get("RUNTIME_DIRECTORY")):
        return True
    note, kind, known = Path(folder, "standby"), type(problem).__name__.encode(), False
    with suppress(OSError):
        known = note.read_bytes() == kind and time.time() < note.stat().st_mtime + _SAME_SPELL_S
    with suppress(OSError):
        note.write_bytes(kind)
    return not known


class _Alarm:
    """The lights and the buzzer, or whichever of them can be had."""

    def __init__(
        self, tune: Tune, hardware: Hardware, pixels_failed: bool, claims: ExitStack
    ) -> None:
        """With no tune, the lights are calm from the start."""
        self._tune = tune
        self._began: float | None = None if tune else -inf
        self._count = hardware.strip.count
        self._pico: Sensors | None = None
        self._pixels: Pixels | None = None
        self._buzzer: Buzzer | None = None
        if hardware.build == "pico":
            devices = open_devices(hardware, lights.standby_budget_ma(self._count))
            self._pico, self._pixels, self._buzzer = devices.sensors, devices.pixels, devices.buzzer
            claims.callback(devices.close)
            return
        with suppress(Problem):
            self._buzzer = pi.open_buzzer(hardware, claims)
        # rpi_ws281x crashes a process that uses it again after a failure.
        if not pixels_failed:
            with suppress(Problem):
                self._pixels = pi.open_pixels(hardware, claims)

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
            self._pixels = None
