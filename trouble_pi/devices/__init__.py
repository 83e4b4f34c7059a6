"""What the controller needs of a board: sensors, pixels and a buzzer.

Nothing here blocks unless it says so. Devices know their inputs and the pixel chain, not the
holes: `Wiring` translates.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import asin, floor, pi
from operator import itemgetter
from select import select
from typing import NamedTuple, Protocol

from ..words import Message
from .hardware import Hardware as Hardware


class Reading(NamedTuple):
    at: float
    """When it became true, in milliseconds on the caller's clock; never later than now."""
    closed: int
    """The inputs whose reeds are closed, one bit each."""
    dome: bool


class Sensors(Protocol):
    @property
    def due(self) -> float:
        """When `read` next has work to do."""

    @property
    def problem(self) -> Message | None:
        """Why they cannot be read just now, with the cure; None while they can."""

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        """The debounced changes since the last call, oldest first.

        The first reading, and the first after a `problem`, is given even if nothing has changed.
        While `dimmed`, they may look less often.
        """


class Pixels(Protocol):
    def show(self, now: float, chain: bytes) -> None:
        """Red, green and blue for each pixel, in the order of the chain."""


class Buzzer(Protocol):
    def sound(self, hertz: int, volume: int = 100) -> None:
        """Until the next call; 0 Hz is silence."""


def duty(volume: int) -> float:
    """The share of each cycle that a buzzer is on. Its note's strength goes as the sine of it."""
    # lgpio takes whole per cents.
    return max(asin(volume / 100) / pi, 0.01)


def sleep(seconds: float, alarm: int) -> bool:
    """Until then, or until the socket `alarm` can be read. Returns whether it can."""
    return bool(select((alarm,), (), (), seconds)[0])


@dataclass
class Devices:
    sensors: Sensors
    pixels: Pixels
    buzzer: Buzzer
    close: Callable[[], None]
    """Lights off, buzzer silent, everything released. Whoever opened them calls this."""
    swap_pixels: Callable[[], str | None] = lambda: None
    """For diagnosis: go over to the other pixel library and name it, if there is one. It blocks."""
    confirming: Callable[[], bool] = lambda: False
    """Whether a change has been seen once, and will be a reading in a moment if it lasts."""
    sleep: Callable[[float, int], bool] = sleep
    """It blocks. Sensors that can tell when they have news end it early, and are then `due`."""
    say: Callable[[str, str, int], None] = lambda text, language, volume: None
    """It cuts off whatever was being said."""

    def output(self, now: float, chain: bytes, hertz: int, volume: int = 100) -> None:
        # The tone first, since a Pico sends it along with the frame.
        self.buzzer.sound(hertz, volume)
        self.pixels.show(now, chain)


def next_tick(now: float, rate: float) -> float:
    """The next multiple of a rate's period, so that scans and frames share their wake-ups."""
    return (floor(now * rate / 1000 + 1e-6) + 1) * 1000 / rate


def open_devices(hardware: Hardware, current_ma: int) -> Devices:
    """A real board's. Raises Problem, with the cure, if they cannot be had here."""
    if hardware.build == "pico":
        from .pico.driver import open_pico

        return open_pico(hardware, current_ma)
    from .gpio.pi import open_gpio

    return open_gpio(hardware)


@dataclass(frozen=True)
class Wiring:
    """From holes and the die's pixels to inputs and places in the chain."""

    reeds: tuple[int, ...]
    """For each hole, its input among the sensors'."""
    pixels: tuple[int, ...]
    """For each hole and then each of the die's pixels, its place in the chain."""
    length: int
    """How many pixels the chain has. Those that are nobody's stay dark."""
    dead: int = 0
    """The holes whose reeds calibration found dead."""

    @classmethod
    def in_order(cls, reeds: Sequence[int], die_pixels: int) -> "Wiring":
        """The chain begins with the die, so that the dome works before any hole is wired."""
        holes = len(reeds)
        pixels = (*range(die_pixels, die_pixels + holes), *range(die_pixels))
        return cls(tuple(reeds), pixels, len(pixels))

    def holes(self, inputs: int) -> int:
        return sum([hole for hole, reed in self._bits if inputs & reed])

    def inputs(self, holes: int) -> int:
        return sum([reed for hole, reed in self._bits if holes & hole])

    def chain(self, frame: bytes) -> bytes:
        """A frame's pixels in the order that they are wired."""
        return bytes(self._to_chain(frame + bytes(3)))

    def frame(self, chain: bytes) -> bytes:
        return bytes(self._to_frame(chain))

    @cached_property
    def _bits(self) -> list[tuple[int, int]]:
        return [(1 << hole, 1 << reed) for hole, reed in enumerate(self.reeds)]

    @cached_property
    def _to_chain(self) -> "itemgetter[tuple[int, ...]]":
        at, dark = {place: n for n, place in enumerate(self.pixels)}, len(self.pixels)
        order = (at.get(place, dark) for place in range(self.length))
        return itemgetter(*(3 * pixel + part for pixel in order for part in range(3)))

    @cached_property
    def _to_frame(self) -> "itemgetter[tuple[int, ...]]":
        return itemgetter(*(3 * pixel + part for pixel in self.pixels for part in range(3)))
