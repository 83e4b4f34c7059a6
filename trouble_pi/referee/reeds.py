"""What the reeds say at one moment, and for how long they have said it."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ..boards import Board
from ..common.bits import each, listed, mask
from .game import Game

SETTLE_MS = 100
SIGHTING_MS = 60
TAP_MS = 600
"""Children count by tapping each hole, so a peg may stay this long in a wrong one."""
STALE_MS = 60_000


class Shape(NamedTuple):
    """What the reeds can see of a position: which holes are full, and how many in each HOME."""

    field: int
    homes: tuple[int, ...]
    watched: int
    """The holes that matter. Those of a colour that is out of the race do not."""

    @classmethod
    def of(cls, game: Game) -> "Shape":
        board = game.board
        own = sum(board.home_holes[seat] | board.finish_holes[seat] for seat in game.racing)
        return cls(
            sum(game.state.pegs), tuple(map(game.at_home, board.seats)), board.track_holes | own
        )

    @classmethod
    def cleared(cls, board: Board, homes: tuple[int, ...]) -> "Shape":
        return cls(0, homes, (1 << board.hole_count) - 1)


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
    looked_at: float
    """When the power or the link last came back."""
    after_gap: bool = False
    """Whether pegs may have moved unseen since the holes last rested."""
    stirred: int = 0
    """The seats whose HOME count was seen to change since then, one bit each."""
    refilled: int = 0
    """The holes that were seen empty since then, and filled again."""
    homes_were: int = 0
    """The HOME holes that were full at the last pop or move, or when that HOME was last right."""

    # How long

    def quiet_since(self, holes: int) -> float:
        return max([self.looked_at, *[self.changed[h] for h in listed(holes & ~self.faulty)]])

    def settled(self, holes: int | None = None) -> bool:
        """Whether these holes have been still for long enough to be believed; or else all."""
        if self.now >= self.still_since + SETTLE_MS:
            return True
        return holes is not None and self.now >= self.quiet_since(holes) + SETTLE_MS

    def sighted(self, holes: int) -> int:
        """Those of these holes that have been seen empty since the holes last rested."""
        return holes & self.refilled | self._lasted(holes & ~self.full, SIGHTING_MS)

    def opened_since_lifting(self, holes: int, origins: int) -> int:
        """Those of these holes that opened, however briefly, after a peg left an origin."""
        left = origins & ~self.full & ~self.faulty & (self.board.field | self.homes_were)
        lifted_at = self.quiet_since(left)
        return mask(hole for hole in each(holes) if left and self.changed[hole] > lifted_at)

    def stayed(self, holes: int) -> int:
        """Those of these holes that have been full for longer than a tap."""
        return self._lasted(holes & self.full, TAP_MS)

    def stale_at(self, holes: int) -> float:
        """When they will have been unchanged for so long that they may be dead.

        Those that have not changed since power-on are so already.
        """
        return max((self.changed[hole] for hole in each(holes)), default=-inf) + STALE_MS

    def emptied_before(self, hole: int, when: float) -> bool:
        """Whether it is empty, by more than a flicker, and has been since before then."""
        empty = self._lasted(1 << hole & ~self.full & ~self.faulty, SIGHTING_MS)
        return bool(empty) and self.changed[hole] < when

    def _lasted(self, holes: int, ms: float) -> int:
        return holes and mask(hole for hole in each(holes) if self.now >= self.changed[hole] + ms)

    def wake_times(self) -> Iterator[float]:
        """When `settled`, `sighted` or `stayed` may next say something else."""
        yield self.looked_at + SETTLE_MS
        if self.now < self.still_since + TAP_MS:
            recent = self.now - TAP_MS
            for hole in [hole for hole, when in enumerate(self.changed) if when > recent]:
                yield self.changed[hole] + SETTLE_MS
                yield self.changed[hole] + (TAP_MS if self.full >> hole & 1 else SIGHTING_MS)

    # The track and FINISH

    @property
    def field(self) -> int:
        """The holes outside HOME that are known to be full."""
        return self.full & self.board.field & ~self.faulty

    def amiss(self, shape: Shape) -> int:
        """The holes outside HOME that are not as this shape has them."""
        return (self.field ^ shape.field) & shape.watched & ~self.faulty

    # HOME

    def home_count(self, seat: int) -> tuple[int, int]:
        """The fewest and the most pegs that a HOME can be holding."""
        home = self.board.home_holes[seat]
        sure = (self.full & home & ~self.faulty).bit_count()
        return sure, sure + (self.faulty & home).bit_count()

    def surplus(self, shape: Shape, seat: int) -> int:
        """How many pegs too many a HOME certainly has. It is negative for too few."""
        if not shape.watched & self.board.home_holes[seat]:
            return 0
        (fewest, most), wanted = self.home_count(seat), shape.homes[seat]
        return max(fewest - wanted, 0) + min(most - wanted, 0)

    def homes_fit(self, shape: Shape) -> bool:
        return not any(self.surplus(shape, seat) for seat in self.board.seats)

    def crowded(self, shape: Shape) -> bool:
        return any(self.surplus(shape, seat) > 0 for seat in self.board.seats)

    def odd_holes(self, shape: Shape, seat: int) -> int:
        """In a HOME with too many pegs, the full holes; with too few, the empty ones."""
        surplus, home = self.surplus(shape, seat), self.board.home_holes[seat] & ~self.faulty
        return surplus and home & (self.full if surplus > 0 else ~self.full)

    def gained(self, seat: int) -> int:
        """How many pegs a HOME has gained since `homes_were`."""
        home = self.board.home_holes[seat] & ~self.faulty
        return (self.full & home).bit_count() - (self.homes_were & home).bit_count()
