"""The kinds of pixel display that can sit under the dome. Each numbers its pixels from 0."""

from functools import cache
from math import cos, radians, sin
from typing import Protocol

from ..boards.layout import Place, polar
from .glyphs import SIDE, lit_cells


class DieDisplay(Protocol):
    face: range
    """The pixels that pictures are drawn with."""
    ring: range
    """Those that point at players, clockwise from the first seat."""
    pixel_count: int
    order: str
    """How its pixels are numbered, in words."""

    def places(self, angle: float) -> tuple[Place, ...]:
        """Where each pixel is, when the first seat is at this angle."""

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        """The pixels of a picture, for someone this share of the way round from the first seat."""

    def describe(self, pixel: int) -> str: ...


class Matrix5:
    """A 5×5 square inside a ring of twelve."""

    face = range(SIDE * SIDE)
    ring = range(face.stop, face.stop + 12)
    pixel_count = ring.stop
    order = "the square in reading order from the first seat, then the ring"
    _PITCH_MM, _RING_MM = 7.5, 30.0

    def places(self, angle: float) -> tuple[Place, ...]:
        right, down, steps = radians(angle + 90), radians(angle), range(-2, 3)
        square = [
            (
                round(self._PITCH_MM * (across * cos(right) + line * cos(down)), 3),
                round(self._PITCH_MM * (across * sin(right) + line * sin(down)), 3),
            )
            for line in steps
            for across in steps
        ]
        return *square, *(polar(self._RING_MM, angle - 30 * n) for n in range(len(self.ring)))

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _turned(name, round(4 * turn))

    def describe(self, pixel: int) -> str:
        if pixel in self.ring:
            return f"ring, place {pixel - self.ring.start + 1}"
        return f"dome, row {pixel // SIDE + 1}, place {pixel % SIDE + 1}"


@cache
def _turned(name: str, quarters: int) -> tuple[int, ...]:
    lit = lit_cells(name)
    for _ in range(quarters):
        lit = [(x, SIDE - 1 - y) for y, x in lit]
    return tuple(SIDE * y + x for y, x in lit)


DISPLAYS: dict[str, DieDisplay] = {"matrix5": Matrix5()}
"""By `[die] kind`. The first is the default."""
