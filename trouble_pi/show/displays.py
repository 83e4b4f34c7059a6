"""The kinds of pixel display that can sit under the dome."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, cached_property
from itertools import product
from math import ceil, cos, hypot, pi, sin
from typing import NamedTuple, Self

from ..boards.layout import Place, in_rows, polar
from ..common.keys import Keys, Values, choice, number
from .tumble import Pose

SIDE = 5
_PICTURES = {
    "0": ".###. .#.#. .#.#. .#.#. .###.",
    "1": "..#.. .##.. ..#.. ..#.. .###.",
    "2": ".###. ...#. .###. .#... .###.",
    "3": ".###. ...#. ..##. ...#. .###.",
    "4": ".#.#. .#.#. .###. ...#. ...#.",
    "5": ".###. .#... .##.. ...#. .##..",
    "6": "..##. .#... .###. .#.#. .###.",
    "7": ".###. ...#. ..#.. ..#.. ..#..",
    "8": ".###. .#.#. .###. .#.#. .###.",
    "9": ".###. .#.#. .###. ...#. .##..",
    "dots1": "..... ..... ..#.. ..... .....",
    "dots2": "....# ..... ..... ..... #....",
    "dots3": "....# ..... ..#.. ..... #....",
    "dots4": "#...# ..... ..... ..... #...#",
    "dots5": "#...# ..... ..#.. ..... #...#",
    "dots6": "#...# ..... #...# ..... #...#",
    "shield": "##### ##### ##### .###. ..#..",
    "again": "..#.. ..#.. ##### ..#.. ..#..",
    "dot": ".###. ##### ##### ##### .###.",
    "tries1": "..#.. ..... ##### .###. ..#..",
    "tries2": ".#.#. ..... ##### .###. ..#..",
    "tries3": "#.#.# ..... ##### .###. ..#..",
    "arrow": "..#.. ..#.. #.#.# .###. ..#..",
    "cross": "#...# .#.#. ..#.. .#.#. #...#",
    "attention": "..#.. ..#.. ..#.. ..... ..#..",
    "tick": "..... ....# ...#. #.#.. .#...",
    "hourglass": "##### .###. ..#.. .#.#. #####",
    "house": "..#.. .###. ##### .#.#. .#.#.",
    "power": "..#.. #.#.# #.#.# #...# .###.",
    "minus": "..... ..... ##### ..... .....",
    "newcomer": "..#.. ##### ..#.. .#.#. .#.#.",
    "play": ".#... .##.. .###. .##.. .#...",
    "crown": "#.#.# #.#.# ##### ##### .....",
    "person": ".#.#. .#.#. ..... #...# .###.",
    "robot": "..#.. ##### #.#.# ##### .#.#.",
    "sun": "#.#.# .###. ##### .###. #.#.#",
    "note": "..##. ..#.# ..#.. ###.. ###..",
    "question": ".###. ...#. ..##. ..... ..#..",
    "classic": ".###. #.... #.... #.... .###.",
    "travel": "#...# ..... ..#.. ..... #...#",
    "hasbro": "#...# #...# ##### #...# #...#",
    "warp": "#...# #...# #.#.# #.#.# .#.#.",
    "power-die": "####. #...# ####. #.... #....",
    "quick": ".###. #...# #.#.# #..#. .##.#",
    "two-dice": "##... ##... ..... ...## ...##",
    "headache": "..#.. ..#.. .###. .###. #####",
    "maedn": "#...# ##.## #.#.# #...# #...#",
    "kimble": ".#..# .#.#. .##.. .#.#. .#..#",
    "stairs": "....# ....# ..### ..### #####",
}
_TALL = {
    "0": ".##. #..# #..# #..# #..# .##.",
    "1": "..#. .##. ..#. ..#. ..#. .###",
    "2": ".##. #..# ...# ..#. .#.. ####",
    "3": "###. ...# .##. ...# ...# ###.",
    "4": "#... #.#. #.#. #### ..#. ..#.",
    "5": "#### #... ###. ...# ...# ###.",
    "6": ".##. #... ###. #..# #..# .##.",
    "7": "#### ...# ..#. ..#. .#.. .#..",
    "8": ".##. #..# .##. #..# #..# .##.",
    "9": ".##. #..# #..# .### ...# .##.",
    # Stretched from five cells, it would look like a 3.
    "question": ".##. #..# ...# ..#. .... ..#.",
}


def lit_cells(name: str) -> list[tuple[int, int]]:
    """Each as its row from the top, and its place from the left."""
    lines = _PICTURES[name].split()
    return [(y, x) for y in range(SIDE) for x in range(SIDE) if lines[y][x] == "#"]


def lit_cells_of_eight(name: str) -> list[tuple[int, int]]:
    """The same picture eight cells square. All but dots keep clear of the edge."""
    if name in _TALL:
        lines = _TALL[name].split()
        return [(y + 1, x + 2) for y in range(6) for x in range(4) if lines[y][x] == "#"]
    dots = name.startswith("dots")
    spread = ((0, 1), (), (3, 4), (), (6, 7)) if dots else ((1,), (2,), (3, 4), (5,), (6,))
    return [cell for y, x in lit_cells(name) for cell in product(spread[y], spread[x])]


# What a kind of die display provides.

Levels = Iterator[tuple[int, float]]
"""Pixels, each with how brightly it is lit, from 0 to 1."""


class Outline(Enum):
    SQUARE = auto()
    RING = auto()
    LINE = auto()


class Piece(NamedTuple):
    """A ready-made part, whose pixels are chained in one of a few ways."""

    shape: Outline
    size: int
    """Its pixels; for a square, those along a side."""

    @property
    def rows(self) -> tuple[int, ...]:
        return (self.size,) * (self.size if self.shape is Outline.SQUARE else 1)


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

    def drawn(self, rows: Sequence[str], turn: float) -> Sequence[int]:
        """Likewise for rows of `#` and `.`, stretched over its square, or else over all of it."""
        shape, side = self.pieces[0]
        if shape is not Outline.SQUARE:
            return range(self.pixel_count)

        def nearest(cells: Sequence[str], place: int) -> str:
            return cells[(2 * place + 1) * len(cells) // (2 * side)]

        cells = product(range(side), repeat=2)
        lit = [(y, x) for y, x in cells if nearest(nearest(rows, y), x) == "#"]
        return _quartered(lit, side, round(4 * turn))

    def tumbling(self, pose: Pose) -> Levels:
        """The die in motion. Unless a display can do better, it is a light that runs round."""
        step = 2 * pi / len(self.ring)
        for place, pixel in enumerate(self.ring):
            yield _over_a_glow(pixel, sin(pose.bearing - place * step))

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
        where = {Outline.SQUARE: f"dome, row {row}", Outline.RING: "ring", Outline.LINE: "dome"}
        return f"{where[shapes[row - 1]]}, place {place}"


def _over_a_glow(pixel: int, nearness: float) -> tuple[int, float]:
    """Every pixel is lit, and unevenly, so that there is no number to be read."""
    glow = 0.48 if pixel % 2 else 0.36
    return pixel, glow + (1 - glow) * max(nearness, 0) ** 2


# Displays of a few pixels, which show a roll by lighting that many.


_NUMBERS = {name: n for n in range(1, 7) for name in (str(n), f"dots{n}")}
_DOTS = ((), (0,), (1, 4), (0, 1, 4), (2, 3, 5, 6), (0, 2, 3, 5, 6), (1, 2, 3, 4, 5, 6))


class Jewel(DieDisplay):
    """One pixel with six round it, lit as a die's dots."""

    draws_pictures = False
    pieces = (Piece(Outline.LINE, 1), Piece(Outline.RING, 6))
    ring = range(1, 7)
    order = "the middle, then the ring clockwise from the nearest pixel"

    def places(self, angle: float) -> tuple[Place, ...]:
        return (0.0, 0.0), *(polar(18, angle - 60 * n) for n in range(6))

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _DOTS[_NUMBERS.get(name, 0)]

    def tumbling(self, pose: Pose) -> Levels:
        yield _over_a_glow(0, 1 - 2.5 * hypot(pose.x, pose.y))
        yield from super().tumbling(pose)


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
        return (Piece(Outline.LINE if self.straight else Outline.RING, self.count),)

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

    def tumbling(self, pose: Pose) -> Levels:
        if not self.straight:
            return super().tumbling(pose)
        at = (1 + cos(pose.bearing)) / 2
        return (_over_a_glow(n, 1 - 2.5 * abs(n / (self.count - 1) - at)) for n in self.ring)


# Displays with a square of pixels, which can draw every picture.

_GRAZED = 0.25
"""Less of a pixel than this would hardly show, and yet would use up one of its flashes."""


class Matrix5(DieDisplay):
    """A 5×5 square inside a ring of twelve."""

    pieces = (Piece(Outline.SQUARE, SIDE), Piece(Outline.RING, 12))
    ring = range(SIDE * SIDE, SIDE * SIDE + 12)
    order = "the square as you would read a page, then the ring clockwise from the nearest pixel"

    def places(self, angle: float) -> tuple[Place, ...]:
        return *in_rows(SIDE, SIDE, 7.5, angle), *(polar(30, angle - 30 * n) for n in range(12))

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _turned(name, SIDE, round(4 * turn))

    def tumbling(self, pose: Pose) -> Levels:
        """It is drawn large and on a faint floor, or it could be taken for a dot."""
        yield from ((pixel, 0.16) for pixel in range(SIDE * SIDE))
        for pixel, level in _square(pose._replace(size=max(pose.size, 0.46)), SIDE):
            yield pixel, max(level, 0.16)


class Matrix8(DieDisplay):
    """A stock 8×8 panel. Its edge is the ring."""

    pieces = (Piece(Outline.SQUARE, 8),)
    ring = (*range(59, 56, -1), *range(56, 0, -8), *range(7), *range(7, 63, 8), *range(63, 59, -1))
    order = "the panel as you would read a page"

    def places(self, angle: float) -> tuple[Place, ...]:
        return in_rows(8, 8, 6.8, angle)

    def picture(self, name: str, turn: float = 0) -> tuple[int, ...]:
        return _turned(name, 8, round(4 * turn))

    def tumbling(self, pose: Pose) -> Levels:
        return _square(pose, 8)


def _square(pose: Pose, side: int) -> Levels:
    """Each pixel is lit by how much of it the die covers, so it moves by less than a pixel."""
    half, across, down = side / 2, cos(pose.angle), sin(pose.angle)
    x, y, edge = (pose.x + 1) * half - 0.5, (pose.y + 1) * half - 0.5, pose.size * half + 0.5
    reach = edge * (abs(across) + abs(down))
    columns = range(max(ceil(x - reach), 0), min(ceil(x + reach), side))
    for row in range(max(ceil(y - reach), 0), min(ceil(y + reach), side)):
        for column in columns:
            wide = edge - abs((column - x) * across + (row - y) * down)
            deep = edge - abs((row - y) * across - (column - x) * down)
            if wide > _GRAZED and deep > _GRAZED:
                yield side * row + column, (wide if wide < 1 else 1) * (deep if deep < 1 else 1)


@cache
def _turned(name: str, side: int, quarters: int) -> tuple[int, ...]:
    lit = lit_cells(name) if side == SIDE else lit_cells_of_eight(name)
    return _quartered(lit, side, quarters)


def _quartered(lit: list[tuple[int, int]], side: int, quarters: int) -> tuple[int, ...]:
    for _ in range(quarters):
        lit = [(x, side - 1 - y) for y, x in lit]
    return tuple(side * y + x for y, x in lit)


__all__ = ["DISPLAYS", "DieDisplay", "Outline", "Piece"]

DISPLAYS: dict[str, type[DieDisplay]] = {
    "matrix5": Matrix5,
    "matrix8": Matrix8,
    "jewel": Jewel,
    "ring": Ring,
}
"""By `[die] kind`. The first is the default."""
