"""What the reeds say and for how long they have said it, and which of them can be believed."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ..boards import Board
from ..common.bits import each, listed, mask
from ..game.game import Game
from ..view import STALE_MS, News, ReedJudged

SETTLE_MS = 100
SIGHTING_MS = 60
TAP_MS = 600
"""Children count by tapping each hole, so a peg may stay this long in a wrong one."""

PAUSE_MS = 500
_BOUNCE_MS = 25
_HAND_CHANGES_A_MS = 22 / 1000
_TOO_FAST = 8
_TOO_LONG_MS = 10_000
TRUST_MS = 400
_CALM = 4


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
            sum(game.position.pegs), tuple(map(game.at_home, board.seats)), board.track_holes | own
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
    arrived: tuple[float, ...]
    """When a peg was last put in each seat's HOME."""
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

    def came_home_from(self, seat: int, hole: int) -> bool:
        """Whether a HOME has gained a peg that may be this hole's. One put down earlier is not."""
        return self.gained(seat) > 0 and self.arrived[seat] >= self.changed[hole] - SIGHTING_MS


class Chatter:
    """Tells a contact that chatters from one that a hand is busy with, by its run of changes."""

    def __init__(self) -> None:
        self.last = self._began = self._counted = -inf
        self.changes = 0
        self.chatters = False
        """Whether the run has been faster than a hand can go, or longer than one would."""
        self._lead = 0.0
        """How many changes it has made beyond what a hand could have."""

    def change(self, now: float) -> None:
        if now - self.last >= PAUSE_MS:
            self._began, self.changes, self._lead, self.chatters = now, 0, 0, False
        self.last = now
        if (since := now - self._counted) >= _BOUNCE_MS:
            self._lead = max(self._lead - since * _HAND_CHANGES_A_MS, 0) + 1
            self._counted, self.changes = now, self.changes + 1
        self.chatters |= self._lead >= _TOO_FAST or now - self._began >= _TOO_LONG_MS


class ReedWatcher:
    """Only the `Referee` and its game hold it. Everything else is handed its latest `reeds`."""

    def __init__(self, board: Board, now: float, faulty: int) -> None:
        changed, arrived = (-inf,) * board.hole_count, (-inf,) * len(board.seats)
        self.reeds = Reeds(board, now, 0, faulty, changed, arrived, now, now)
        self._stirring = [inf] * len(board.seats)
        self._following = 0
        """The faulty reeds whose last change was calm, as one that follows a peg would be."""
        self._in_hand = 0
        self._chatter = [Chatter() for _ in range(board.hole_count)]

    def advance(self, now: float) -> None:
        if now > self.reeds.now:
            self.reeds = self.reeds._replace(now=now)

    def look_afresh(self, full: int) -> None:
        """Take the first reading after a gap in power or in the link."""
        now = self.reeds.now
        self.reeds = self.reeds._replace(full=full, still_since=now, looked_at=now, after_gap=True)

    def suppose_homes_were(self, shape: Shape) -> None:
        """So that what happened to them in the dark is evidence too."""
        reeds, were = self.reeds, self.reeds.full
        for seat in reeds.board.seats:
            were ^= mask(
                list(each(reeds.odd_holes(shape, seat)))[: abs(reeds.surplus(shape, seat))]
            )
        self.reeds = reeds._replace(homes_were=were)

    def sense(self, full: int) -> list[News]:
        was = self.reeds
        if full == was.full:
            return []
        now, faulty, still_since, refilled = was.now, was.faulty, was.still_since, was.refilled
        changed, arrived, stirred = list(was.changed), list(was.arrived), was.stirred
        news: list[News] = []
        for hole in each(full ^ was.full):
            bit, lasted, chatter = 1 << hole, now - changed[hole], self._chatter[hole]
            changed[hole] = now
            chatter.change(now)
            if faulty & bit:
                self._following = self._following & ~bit | (bit if chatter.changes < _CALM else 0)
            elif chatter.chatters:
                faulty |= bit
                news.append(ReedJudged(hole, faulty=True))
            else:
                still_since = now
                if full & bit and lasted >= SIGHTING_MS and not self._in_hand & bit:
                    refilled |= bit
                    if hole in was.board.home_of:
                        arrived[was.board.home_of[hole]] = now
                self._in_hand &= ~bit
        for seat, home in enumerate(was.board.home_holes):
            if (full ^ was.full) & home & ~faulty:
                if now - self._stirring[seat] >= SIGHTING_MS:
                    stirred |= 1 << seat
                self._stirring[seat] = now
        self.reeds = was._replace(
            full=full,
            faulty=faulty,
            changed=tuple(changed),
            arrived=tuple(arrived),
            still_since=still_since,
            stirred=stirred,
            refilled=refilled,
        )
        return news

    def distrust(self, holes: int) -> list[News]:
        self.reeds = self.reeds._replace(faulty=self.reeds.faulty | holes)
        self._following &= ~holes
        return [ReedJudged(hole, faulty=True) for hole in each(holes)]

    def forget(self, holes: int = -1) -> None:
        """What these holes have done is explained, and is no evidence of anything else."""
        reeds, stirred = self.reeds, self.reeds.stirred
        for seat, home in enumerate(reeds.board.home_holes):
            if home & holes:
                self._stirring[seat], stirred = inf, stirred & ~(1 << seat)
        were = reeds.homes_were & ~holes | reeds.full & holes
        if (stirred, were) != (reeds.stirred, reeds.homes_were) or reeds.refilled & holes:
            self.reeds = reeds._replace(
                stirred=stirred, refilled=reeds.refilled & ~holes, homes_were=were
            )

    def popped(self, in_hand: int) -> None:
        """A peg that was out of its hole at the pop is no victim when it goes back."""
        self.forget()
        self._in_hand = in_hand

    def rest(self, shape: Shape, keep: int = 0) -> list[News]:
        """The track and FINISH are at rest in this shape, so reeds that agree are forgiven.

        Until each HOME is right too, the holes to `keep` may be half way through a swap.
        """
        reeds, board = self.reeds, self.reeds.board
        if reeds.settled() and reeds.homes_fit(shape):
            self.forget()
        else:
            homes = enumerate(board.home_holes)
            right = sum(h for n, h in homes if reeds.settled(h) and not reeds.surplus(shape, n))
            # A hole that was empty when the power came back may only have been spilt.
            kept = 0 if reeds.after_gap else keep
            self.forget(board.field & ~kept | (0 if keep else right))
        reeds = self.reeds._replace(after_gap=False) if self.reeds.after_gap else self.reeds
        news: list[News] = []
        for hole in each(self._following & shape.watched):
            trusting = reeds._replace(faulty=reeds.faulty ^ 1 << hole)
            seat = board.home_of.get(hole)
            agrees = not (
                trusting.amiss(shape) or (seat is not None and trusting.surplus(shape, seat))
            )
            if agrees and reeds.now >= reeds.changed[hole] + TRUST_MS:
                were = reeds.homes_were & ~(1 << hole) | reeds.full & 1 << hole
                reeds = trusting._replace(homes_were=were)
                self._following ^= 1 << hole
                news.append(ReedJudged(hole, faulty=False))
        self.reeds = reeds
        return news

    def wake_times(self) -> Iterator[float]:
        yield from self.reeds.wake_times()
        for hole in each(self._following):
            yield self.reeds.changed[hole] + TRUST_MS
