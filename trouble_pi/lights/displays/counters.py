"""Displays of a few pixels, which show a roll by lighting that many."""

from collections.abc import Sequence
from typing import Self

from ...boards.layout import Place, in_rows, polar
from ...keys import Keys, Values, choice, number
from .base import DieDisplay, Piece, Shape

_NUMBERS = {name: n for n in range(1, 7) for name in (str(n), f"dots{n}")}
_DOTS = ((), (0,), (1, 4), (0, 1, 4), (2, 3, 5, 6), (0, 2, 3, 5, 6), (1, 2, 3, 4, 5, 6))


class Jewel(DieDisplay):
    """One pixel with six round it, lit as a die's dots."""

    draws_pictures = False
    pieces = (Piece(Shape.LINE, 1), Piece(Shape.RING, 6))
    ring = range(1, 7)
    order = "the middle, then the ring clockwise from the nearest pixel"

    def places(self, angle: float) -> tuple[Place, ...]:
        return (0.0, 0.0), *(polar(18, angle - 60 * n) for n in range(6))

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _DOTS[_NUMBERS.get(name, 0)]


class Ring(DieDisplay):
    """A ring or a stick. On twelve or more the lit pixels are spaced, to be counted at a glance."""

    draws_pictures = False

    def __init__(self, count: int, straight: bool) -> None:
        self.count, self.straight = count, straight

    @classmethod
    def keys(cls) -> Keys:
        return {
            "die.pixels": number(12, "How many the ring or stick has.", 6, 60),
            "die.shape": choice("ring", "How they lie.", ("ring", "stick")),
        }

    @classmethod
    def configured(cls, values: Values) -> Self:
        return cls(values["die.pixels"], values["die.shape"] == "stick")

    @property
    def pieces(self) -> Sequence[Piece]:
        return (Piece(Shape.LINE if self.straight else Shape.RING, self.count),)

    @property
    def ring(self) -> Sequence[int]:
        return range(self.count)

    @property
    def order(self) -> str:
        ring = "the ring clockwise from the nearest pixel"
        return "the stick from left to right" if self.straight else ring

    def places(self, angle: float) -> tuple[Place, ...]:
        if self.straight:
            return in_rows(1, self.count, 66 / self.count, angle)
        return tuple(polar(26, angle - 360 * n / self.count) for n in self.ring)

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return tuple(self.ring[:: self.count // 6][: _NUMBERS.get(name, 0)])
