"""Following the reeds from reading to reading, and judging which of them can be believed."""

from collections.abc import Iterator
from math import inf

from ..bits import each
from ..boards import Board
from .news import News, ReedJudged, Signal
from .reeds import SIGHTING_MS, Reeds, Shape

TRUST_MS = 400

# A reed's restlessness rises by one a change and drains with time. Changes closer together than
# a hand can make them count once, so that one long bounce is not taken for chatter.
_BURST_MS = 40
_DRAIN_PER_MS = 2 / 1000
_QUIET_MS = 1000
_CALM = 4
_CHATTERING = 14


class ReedWatcher:
    """The `Referee` alone holds one. Everything else is handed its latest `reeds`."""

    def __init__(self, board: Board, now: float, faulty: int) -> None:
        self.reeds = Reeds(board, now, 0, faulty, (-inf,) * board.hole_count, now)
        self._stirring = [inf] * len(board.seats)
        self._following = 0
        """The faulty reeds whose last change was calm, as one that follows a peg would be."""
        self._restless = [0.0] * board.hole_count
        self._counted = [-inf] * board.hole_count

    def advance(self, now: float) -> None:
        if now > self.reeds.now:
            self.reeds = self.reeds._replace(now=now)

    def look_afresh(self, full: int) -> None:
        """Take the first reading after a gap in power or in the link."""
        self.reeds = self.reeds._replace(full=full, still_since=self.reeds.now, after_gap=True)
        self._restless = [0.0] * len(self._restless)

    def sense(self, full: int) -> list[News]:
        board, now, before, faulty, times, still_since, after_gap, stirred, refilled = self.reeds
        if full == before:
            return []
        changed = list(times)
        news: list[News] = []
        for hole in each(full ^ before):
            bit, lasted = 1 << hole, now - changed[hole]
            changed[hole] = now
            restless = self._stir_up(hole, lasted)
            if faulty & bit:
                self._following = self._following & ~bit | (bit if restless < _CALM else 0)
            elif restless >= _CHATTERING:
                faulty |= bit
                news.append(ReedJudged(hole, faulty=True))
            else:
                still_since = now
                if not full & bit:
                    news.append(Signal.LIFT)
                elif lasted >= SIGHTING_MS:
                    refilled |= bit
        for seat, home in enumerate(board.home_holes):
            if (full ^ before) & home & ~faulty:
                if now - self._stirring[seat] >= SIGHTING_MS:
                    stirred |= 1 << seat
                self._stirring[seat] = now
        self.reeds = Reeds(
            board, now, full, faulty, tuple(changed), still_since, after_gap, stirred, refilled
        )
        return news

    def _stir_up(self, hole: int, lasted: float) -> float:
        since = self.reeds.now - self._counted[hole]
        if since >= _BURST_MS:
            left = 0 if lasted >= _QUIET_MS else self._restless[hole] - since * _DRAIN_PER_MS
            self._restless[hole] = min(max(left, 0) + 1, _CHATTERING)
            self._counted[hole] = self.reeds.now
        return self._restless[hole]

    def distrust(self, holes: int) -> list[News]:
        self.reeds = self.reeds._replace(faulty=self.reeds.faulty | holes)
        self._following &= ~holes
        return [ReedJudged(hole, faulty=True) for hole in each(holes)]

    def rest(self, shape: Shape) -> list[News]:
        """The pegs are at rest in this shape: forget sightings, and forgive reeds that agree."""
        reeds = self.reeds
        if reeds.after_gap or reeds.stirred or reeds.refilled:
            reeds = reeds._replace(after_gap=False, stirred=0, refilled=0)
        self._stirring = [inf] * len(self._stirring)
        news: list[News] = []
        for hole in each(self._following):
            trusting = reeds._replace(faulty=reeds.faulty ^ 1 << hole)
            if reeds.now >= reeds.changed[hole] + TRUST_MS and trusting.fits(shape):
                reeds = trusting
                self._following ^= 1 << hole
                news.append(ReedJudged(hole, faulty=False))
        self.reeds = reeds
        return news

    def wake_times(self) -> Iterator[float]:
        for hole in each(self._following):
            yield self.reeds.changed[hole] + TRUST_MS
