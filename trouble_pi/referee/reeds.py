"""What the reeds say at one moment, and for how long they have said it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..bits import each, mask
from ..boards import Board
from .game import Game

SETTLE_MS = 100
SIGHTING_MS = 60
TAP_MS = 600
"""Children count by tapping each hole, so a peg may stay this long in a wrong one."""


class Shape(NamedTuple):
    """What the reeds can see of a position: which holes are full, and how many in each HOME."""

    field: int
    homes: tuple[int, ...]

    @classmethod
    def of(cls, game: Game) -> "Shape":
        pegs, playing, each_has = game.state.pegs, game.engine.seats, game.board.pegs
        homes = [each_has - out.bit_count() if n in playing else 0 for n, out in enumerate(pegs)]
        return cls(sum(pegs), tuple(homes))


class Reeds(NamedTuple):
    """A value: `ReedWatcher` makes each one, and nothing changes it."""

    board: Board
    now: float
    full: int
    faulty: int
    changed: tuple[float, ...]
    """When each hole last changed."""
    still_since: float
    """When a trusted reed last changed."""
    after_gap: bool = False
    """Whether pegs may have moved unseen since the holes last rested."""
    stirred: int = 0
    """The seats whose HOME count was seen to change since then, one bit each."""
    refilled: int = 0
    """The holes that were seen empty since then, and filled again."""

    @property
    def settled(self) -> bool:
        return self.now >= self.still_since + SETTLE_MS

    def sighted(self, holes: int) -> int:
        """Those of these holes that have been seen empty since the holes last rested."""
        return holes & self.refilled | self._lasted(holes & ~self.full, SIGHTING_MS)

    def stayed(self, holes: int) -> int:
        """Those of these holes that have been full for longer than a tap."""
        return self._lasted(holes & self.full, TAP_MS)

    def _lasted(self, holes: int, ms: float) -> int:
        return holes and mask(hole for hole in each(holes) if self.now >= self.changed[hole] + ms)

    def wake_times(self, unexpected: int) -> Iterator[float]:
        """When `settled` will change, and `sighted` or `stayed` for these holes."""
        yield self.still_since + SETTLE_MS
        for hole in each(unexpected):
            yield self.changed[hole] + (TAP_MS if self.full >> hole & 1 else SIGHTING_MS)

    def home_count(self, seat: int) -> tuple[int, int]:
        """The fewest and the most pegs that a HOME can be holding."""
        home = self.board.home_holes[seat]
        sure = (self.full & home & ~self.faulty).bit_count()
        return sure, sure + (self.faulty & home).bit_count()

    @property
    def field(self) -> int:
        """The holes outside HOME that are known to be full."""
        return self.full & self.board.field & ~self.faulty

    def fits(self, shape: Shape) -> bool:
        if self.field != shape.field & ~self.faulty:
            return False
        sure, possible = self.full & ~self.faulty, self.full | self.faulty
        for home, wanted in zip(self.board.home_holes, shape.homes, strict=True):
            if not (sure & home).bit_count() <= wanted <= (possible & home).bit_count():
                return False
        return True

    def disagreements(self, shape: Shape) -> list[int]:
        """One set of suspects for each reed that must be wrong if the pegs are in this shape."""
        found = [1 << hole for hole in each(self.field ^ shape.field & ~self.faulty)]
        for seat, wanted in enumerate(shape.homes):
            fewest, most = self.home_count(seat)
            trusted = self.board.home_holes[seat] & ~self.faulty
            found += [trusted & self.full] * (fewest - wanted)
            found += [trusted & ~self.full] * (wanted - most)
        return found

    def unexpected(self, shape: Shape) -> int:
        """The holes that are not as this shape has them, with the pegs of any HOME that is over."""
        found = self.field ^ shape.field & ~self.faulty
        for home, wanted in zip(self.board.home_holes, shape.homes, strict=True):
            if (self.full & ~self.faulty & home).bit_count() > wanted:
                found |= home & self.full
        return found
