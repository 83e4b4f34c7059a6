"""Following the reeds from reading to reading, and judging which of them can be believed."""

from collections.abc import Iterator
from math import inf

from ..boards import Board
from ..common.bits import each, mask
from .chatter import Chatter
from .news import News, ReedJudged, Signal
from .reeds import SIGHTING_MS, Reeds, Shape

TRUST_MS = 400
_CALM = 4


class ReedWatcher:
    """Only the `Referee` and its game hold it. Everything else is handed its latest `reeds`."""

    def __init__(self, board: Board, now: float, faulty: int) -> None:
        self.reeds = Reeds(board, now, 0, faulty, (-inf,) * board.hole_count, now, now)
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
        changed, stirred = list(was.changed), was.stirred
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
                if not full & bit:
                    news.append(Signal.LIFT)
                elif lasted >= SIGHTING_MS and not self._in_hand & bit:
                    refilled |= bit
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
