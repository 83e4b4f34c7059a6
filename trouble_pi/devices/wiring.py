"""Which reed and which pixel belong to which hole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter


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
