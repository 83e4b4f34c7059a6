"""The ways of joining a driver to the simulated electronics."""

from collections.abc import Sequence
from concurrent.futures import Executor
from math import inf
from typing import Protocol

from ..config import Config
from ..devices import Driver, Hardware, Reading
from ..devices.pixels import Pixels, open_strip
from ..errors import Problem
from ..workers import Inline
from . import blinka
from .electronics import Electronics

WIRINGS = ("gpio", "pico", "ideal")


class Rig(Protocol):
    def power_on(self) -> Driver:
        """A fresh driver, as a controller that has just started would open."""

    def power_off(self) -> None: ...

    def run(self, now: float) -> float:
        """Let whatever runs on the board itself catch up. Returns when it next needs to."""

    def plug(self, plugged: bool) -> None: ...


class _Wired:
    """A board with no processor or cable of its own."""

    def __init__(self, electronics: Electronics, config: Config) -> None:
        self._electronics = electronics
        self._config = config

    def power_off(self) -> None:
        self._electronics.chain.go_dark()
        self._electronics.tone = 0

    def run(self, now: float) -> float:
        return inf

    def plug(self, plugged: bool) -> None:
        raise Problem("only the Pico build has a cable; run with --wiring pico")


def gpio_driver(
    electronics: Electronics, hardware: Hardware, worker: Executor, real_time: bool = False
) -> Driver:
    from ..devices import pi
    from ..devices.gpio import GpioDriver
    from . import pins

    def pause(microseconds: int, since: float) -> None:
        if real_time:
            pi.pause(microseconds, since)
        electronics.matrix.pause(microseconds)

    library = "neopixel" if hardware.pixel_library == "auto" else hardware.pixel_library
    pixels = Pixels(open_strip(hardware, library, blinka.loader(electronics.chain)), worker)
    return GpioDriver(hardware, pins.factory(hardware, electronics), pixels, pause)


class GpioRig(_Wired):
    def power_on(self) -> Driver:
        return gpio_driver(self._electronics, self._config.hardware, Inline())


class _IdealDriver:
    due = inf
    trouble = None

    def __init__(self, electronics: Electronics) -> None:
        self._electronics = electronics
        self._seen: int | None = None

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        contacts, before = self._electronics.tabletop.steady, self._seen
        if contacts == before:
            return ()
        self._seen = contacts
        dome = bool(contacts >> self._electronics.tabletop.dome)
        return (Reading(now, self._electronics.wiring.matrix(contacts), dome),)

    def show(self, now: float, chain: bytes, tone: int) -> None:
        self._electronics.chain.colours, self._electronics.tone = chain, tone

    def close(self) -> None:
        self._electronics.chain.go_dark()


class IdealRig(_Wired):
    def power_on(self) -> Driver:
        return _IdealDriver(self._electronics)


def make_rig(wiring: str, electronics: Electronics, config: Config) -> Rig:
    if wiring == "pico":
        from .pico import PicoRig

        return PicoRig(electronics, config)
    return (GpioRig if wiring == "gpio" else IdealRig)(electronics, config)
