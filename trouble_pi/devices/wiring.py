"""Which reed and which pixel belong to which hole."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from ..layout import DOME, HOLES


@dataclass(frozen=True)
class Wiring:
    reeds: tuple[int, ...] = tuple(8 * hole.row + hole.column for hole in HOLES)
    """For each hole, its place in the matrix: `8 * row + column`."""
    pixels: tuple[int, ...] = (*(hole.pixel for hole in HOLES), *(place.pixel for place in DOME))
    """For each hole and then each dome pixel, its place in the chain."""

    def holes(self, matrix: int) -> int:
        return sum(1 << hole for hole, reed in enumerate(self.reeds) if matrix >> reed & 1)

    def matrix(self, holes: int) -> int:
        return sum(1 << reed for hole, reed in enumerate(self.reeds) if holes >> hole & 1)

    def chain(self, frame: bytes) -> bytes:
        """A frame's pixels in the order that they are wired."""
        return bytes(self._to_chain(frame))

    def frame(self, chain: bytes) -> bytes:
        return bytes(self._to_frame(chain))

    @cached_property
    def _to_chain(self) -> "itemgetter[tuple[int, ...]]":
        order = sorted(range(len(self.pixels)), key=self.pixels.__getitem__)
        return itemgetter(*(3 * pixel + part for pixel in order for part in range(3)))

    @cached_property
    def _to_frame(self) -> "itemgetter[tuple[int, ...]]":
        return itemgetter(*(3 * pixel + part for pixel in self.pixels for part in range(3)))
