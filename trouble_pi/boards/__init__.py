"""The board as a value: its seats and holes, and their names. The shipped files lie beside this.

Seats are numbered clockwise from 0. Holes are numbered from 0: the track, each seat's FINISH, then
each seat's HOME. A set of holes is an integer with one bit a hole. A track with two paths is
numbered from fork to fork: the fork, its outer path, then its inner one.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

from ..common.bits import each
from ..common.errors import RulesError
from ..words import Message

COLOURS = ("red", "blue", "yellow", "green")
SYMBOLS = ("blank", "shield", "again")
HOLE_LIMIT = 128
NAME_LIMIT = 40
HOME = -1
"""Stands for any of a colour's HOME holes, which are interchangeable."""


Names = str | Iterable[str]
"""Of holes or colours: a list, or one string with commas or spaces between."""


def names_in(names: Names) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(map(str, names))


def _in_words(words: Sequence[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def is_one_line(name: str) -> bool:
    """With no control characters. The joiners inside emoji and Persian words are not those."""
    return not any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in name)


def on_track(key: str, names: Iterable[str]) -> tuple[int, ...]:
    """Holes for a board's `xx` or `warps`, which are named before there is a board to ask."""
    names = list(names)
    for name in names:
        if not re.fullmatch("[Tt][0-9]{1,3}", name):
            raise RulesError(f"{key} has {name[:20]!r}, which is no track hole; write one as T3")
    return tuple(int(name[1:]) for name in names)


def warp_ends(pairs: Iterable[Sequence[str]]) -> tuple[tuple[int, int], ...]:
    return tuple((near, far) for near, far in (on_track("warps", pair) for pair in pairs))


@dataclass(frozen=True)
class Board:
    """All that the rules need to know of a board. Each error begins with the key at fault.

    The defaults can never change: they are what a stored game means by a key that it leaves out.
    """

    colours: tuple[str, ...] = COLOURS
    xx: tuple[int, ...] = (3, 10, 17, 24)
    warps: tuple[tuple[int, int], ...] = ((6, 20), (13, 27))
    symbols: tuple[str, ...] = ("shield", "again", "blank", "blank", "blank", "blank")
    _: KW_ONLY
    title: str = "classic"
    """What its file gives as `name`."""
    track: int = 28
    pegs: int = 4
    """How many pegs and HOME holes each colour has, and as many FINISH holes if any."""
    paths: tuple[int, ...] = ()
    """If the track forks, the holes in the outer and the inner path. Then there is no FINISH."""

    def __post_init__(self) -> None:
        if not 0 < len(self.title) <= NAME_LIMIT or not is_one_line(self.title):
            raise RulesError(f"name must be one line of 1 to {NAME_LIMIT} characters")
        if len(set(self.colours) & set(COLOURS)) != len(self.colours) or len(self.colours) < 2:
            raise RulesError(
                f"colours must name two to four of {_in_words(COLOURS, 'and')}, once each"
            )
        if len(self.symbols) != 6 or not set(self.symbols) <= set(SYMBOLS):
            raise RulesError("symbols must be six faces, each blank, shield or again")
        self._check_size()
        self._check_marks()
        if self.paths:
            self._check_paths()

    def _check_size(self) -> None:
        seats = len(self.colours)
        if self.pegs < 1:
            raise RulesError("pegs must be 1 or more")
        if self.track < 2 * seats:
            raise RulesError(f"track must be {2 * seats} or more: two holes for each colour")
        if self.hole_count > HOLE_LIMIT:
            raise RulesError(
                f"track and pegs make {self.hole_count} holes with HOME and FINISH, and the limit "
                f"is {HOLE_LIMIT}; use a shorter track or fewer pegs"
            )
        if over := self.track % seats:
            raise RulesError(
                f"track is {self.track}, which cannot space {seats} STARTs evenly; use a multiple "
                f"of {seats}, such as {self.track - over}"
            )

    def _check_marks(self) -> None:
        ends = [end for warp in self.warps for end in warp]
        for key, holes in (("xx", self.xx), ("warps", ends)):
            if not all(0 <= hole < self.track for hole in holes):
                raise RulesError(f"{key} must be on the track, T0 to T{self.track - 1}")
        if len(set(ends)) != len(ends) or set(ends) & set(map(self.start, self.seats)):
            raise RulesError("warps must join different track holes, none of them a START")
        # A shorter warp could put a peg back in the hole that it left.
        if not all(6 < abs(near - far) < self.track - 6 for near, far in self.warps):
            raise RulesError("warps must join holes that are at least seven apart, both ways round")

    def _check_paths(self) -> None:
        if len(self.paths) != 2 or min(self.paths) < 1:
            raise RulesError("paths must give the holes in the outer and the inner path, as [3, 2]")
        if self.xx or self.warps:
            raise RulesError("paths cannot go with xx or warps; leave those out")
        if self.track % (least := (1 + sum(self.paths)) * len(self.colours)):
            raise RulesError(
                f"track is {self.track}, which cannot put every START on a fork; with these paths "
                f"use a multiple of {least}"
            )

    @cached_property
    def lane(self) -> int:
        """How many FINISH holes each colour has."""
        return 0 if self.paths else self.pegs

    @cached_property
    def seats(self) -> range:
        return range(len(self.colours))

    @cached_property
    def hole_count(self) -> int:
        return self.track + (self.lane + self.pegs) * len(self.colours)

    @property
    def shape(self) -> tuple[int, ...]:
        """Boards of one shape have the same holes, however they are printed."""
        return len(self.colours), self.track, self.pegs, *self.paths

    @property
    def summary(self) -> Message:
        name = "board.forked" if self.paths else "board.plain"
        return Message(name, colours=len(self.colours), track=self.track, count=self.pegs)

    def start(self, seat: int) -> int:
        return self.track // len(self.colours) * seat

    def finish(self, seat: int, depth: int) -> int:
        """A FINISH hole: depth 1 is next to the track, and depth `lane` is the deepest."""
        return self.track + self.lane * seat + depth - 1

    def progress(self, seat: int, hole: int) -> int:
        """How far a hole of the track, or of the seat's own FINISH, is from its START."""
        if hole >= self.track:
            return self.track + hole - self.finish(seat, 1)
        return (hole - self.start(seat)) % self.track

    @cached_property
    def far_ends(self) -> dict[int, int]:
        """Where the warp leads from each of its ends."""
        return {near: far for warp in self.warps for near, far in (warp, warp[::-1])}

    @cached_property
    def forks(self) -> range:
        return range(0, self.track if self.paths else 0, 1 + sum(self.paths))

    @cached_property
    def onward(self) -> tuple[tuple[int, ...], ...]:
        """For each track hole the next one, or at a fork the next two."""
        found: list[tuple[int, ...]] = [((hole + 1) % self.track,) for hole in range(self.track)]
        for fork in self.forks:
            outer_end = fork + self.paths[0]
            found[fork] = fork + 1, outer_end + 1
            found[outer_end] = ((fork + self.forks.step) % self.track,)
        return tuple(found)

    def ways(self, hole: int, count: int) -> list[tuple[int, ...]]:
        """Each way of counting on from a track hole, as the holes that are counted."""
        ways: list[tuple[int, ...]] = [(hole,)]
        for _ in range(count):
            ways = [(*way, onward) for way in ways for onward in self.onward[way[-1]]]
        return [way[1:] for way in ways]

    @cached_property
    def track_holes(self) -> int:
        return (1 << self.track) - 1

    @cached_property
    def finish_holes(self) -> tuple[int, ...]:
        return tuple((1 << self.lane) - 1 << self.finish(seat, 1) for seat in self.seats)

    @cached_property
    def home_holes(self) -> tuple[int, ...]:
        first = self.track + self.lane * len(self.colours)
        return tuple((1 << self.pegs) - 1 << first + self.pegs * seat for seat in self.seats)

    @cached_property
    def home_of(self) -> dict[int, int]:
        """The seat of each HOME hole."""
        return {hole: seat for seat in self.seats for hole in each(self.home_holes[seat])}

    @cached_property
    def field(self) -> int:
        """The track and every FINISH: the holes where it matters which one a peg is in."""
        return self.track_holes | sum(self.finish_holes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        initials = [colour[0].upper() for colour in self.colours]
        parts = "FH" if self.lane else "H"
        lanes = (f"{i}{part}{n + 1}" for part in parts for i in initials for n in range(self.pegs))
        return (*(f"T{n}" for n in range(self.track)), *lanes)

    def name(self, hole: int, seat: int) -> str:
        """Where a seat's peg is: a hole's name, or `RH` and the like for HOME."""
        return f"{self.colours[seat][0].upper()}H" if hole == HOME else self.names[hole]

    def hole(self, name: str) -> int:
        try:
            return self.names.index(name.upper())
        except ValueError:
            raise RulesError(f"{name[:20]!r} is not a hole; holes are {self.all_names}") from None

    def holes_meant(self, name: str) -> list[int]:
        """One hole; or for `RH` and the like, all that it could be."""
        for seat in self.seats:
            if name.upper() == self.name(HOME, seat):
                return list(each(self.home_holes[seat]))
        return [self.hole(name)]

    @property
    def all_names(self) -> str:
        first, *others = (colour[0].upper() for colour in self.colours)
        home, lane = f"{first}H1", f"{first}F1"
        if self.pegs > 1:
            home, lane = f"{home} to {first}H{self.pegs}", f"{lane} to {first}F{self.pegs}"
        own = f"{home}, {lane}" if self.lane else home
        return f"T0 to T{self.track - 1}, {own}, and the same with {_in_words(others, 'and')}"

    def seat(self, colour: str) -> int:
        try:
            return self.colours.index(colour.lower())
        except ValueError:
            here = " of this board" if colour.lower() in COLOURS else ""
            raise RulesError(
                f"{colour[:20]!r} is not a colour{here}; use {_in_words(self.colours, 'or')}"
            ) from None
