"""Displays with a square of pixels, which can draw every picture."""

from functools import cache

from ...boards.layout import Place, in_rows, polar
from ..glyphs import SIDE, lit_cells, lit_cells_of_eight
from .base import DieDisplay, Piece, Shape


class Matrix5(DieDisplay):
    """A 5×5 square inside a ring of twelve."""

    pieces = (Piece(Shape.SQUARE, SIDE), Piece(Shape.RING, 12))
    ring = range(SIDE * SIDE, SIDE * SIDE + 12)
    order = "the square as you would read a page, then the ring clockwise from the nearest pixel"

    def places(self, angle: float) -> tuple[Place, ...]:
        return *in_rows(SIDE, SIDE, 7.5, angle), *(polar(30, angle - 30 * n) for n in range(12))

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _turned(name, SIDE, round(4 * turn))


class Matrix8(DieDisplay):
    """A stock 8×8 panel. Its edge is the ring."""

    pieces = (Piece(Shape.SQUARE, 8),)
    ring = (*range(59, 56, -1), *range(56, 0, -8), *range(7), *range(7, 63, 8), *range(63, 59, -1))
    order = "the panel as you would read a page"

    def places(self, angle: float) -> tuple[Place, ...]:
        return in_rows(8, 8, 6.8, angle)

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _turned(name, 8, round(4 * turn))


@cache
def _turned(name: str, side: int, quarters: int) -> tuple[int, ...]:
    lit = lit_cells(name) if side == SIDE else lit_cells_of_eight(name)
    for _ in range(quarters):
        lit = [(x, side - 1 - y) for y, x in lit]
    return tuple(side * y + x for y, x in lit)
