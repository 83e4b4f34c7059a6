"""What a kind of die display provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Self

from ...boards.layout import Place
from ...keys import Keys, Values


class Shape(Enum):
    SQUARE = auto()
    RING = auto()
    LINE = auto()


class Piece(NamedTuple):
    """A ready-made part, whose pixels are chained in one of a few ways."""

    shape: Shape
    size: int
    """Its pixels; for a square, those along a side."""

    @property
    def rows(self) -> tuple[int, ...]:
        return (self.size,) * (self.size if self.shape is Shape.SQUARE else 1)


class DieDisplay(ABC):
    """Its pixels are numbered from 0, piece by piece and row by row."""

    draws_pictures = True
    """If not, it draws only the numbers 1 to 6, and the holes show the rest."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other.pieces == self.pieces

    def __hash__(self) -> int:
        return hash(tuple(self.pieces))

    @classmethod
    def keys(cls) -> Keys:
        return {}

    @classmethod
    def configured(cls, values: Values) -> Self:
        return cls()

    @property
    @abstractmethod
    def pieces(self) -> Sequence[Piece]: ...

    @property
    @abstractmethod
    def ring(self) -> Sequence[int]:
        """The pixels that a light runs round, clockwise from the first seat."""

    @property
    @abstractmethod
    def order(self) -> str:
        """How its pixels are numbered, in words, for someone at the first seat."""

    @abstractmethod
    def places(self, angle: float) -> tuple[Place, ...]:
        """Where each pixel is, when the first seat is at this angle."""

    @abstractmethod
    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        """Its pixels, for someone this share of the way round; none if it cannot be drawn."""

    @property
    def rows(self) -> list[int]:
        """How many pixels each row has, where a ring counts as a row."""
        return [size for piece in self.pieces for size in piece.rows]

    @cached_property
    def pixel_count(self) -> int:
        return sum(self.rows)

    def row_and_place(self, pixel: int) -> tuple[int, int]:
        """Counted from 1."""
        row = 0
        while pixel >= self.rows[row]:
            pixel, row = pixel - self.rows[row], row + 1
        return row + 1, pixel + 1

    def describe(self, pixel: int) -> str:
        row, place = self.row_and_place(pixel)
        shapes = [piece.shape for piece in self.pieces for _ in piece.rows]
        where = {Shape.SQUARE: f"dome, row {row}", Shape.RING: "ring", Shape.LINE: "dome"}
        return f"{where[shapes[row - 1]]}, place {place}"
