"""What the reeds say, how long they have said it, and which of them can be believed."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ..rules import Engine, State
from ..rules.board import FIELD, HOLE_COUNT, HOME_HOLES, PEGS, SEATS, each, mask
from .news import Notice
from .timer import Timer

SETTLE_MS = 100
SIGHTING_MS = 60
TRUST_MS = 400

# A reed's restlessness rises by one a change and drains with time. Changes closer together than
# a hand can make them count once, so that one long bounce is not taken for chatter.
_BURST_MS = 40
_DRAIN_PER_MS = 2 / 1000
_QUIET_MS = 1000
_CALM = 4
_CHATTERING = 14


class Shape(NamedTuple):
    """What the reeds can see of a position: which holes are full, and how many in each HOME."""

    field: int
    homes: tuple[int, ...]

    @classmethod
    def of(cls, engine: Engine, state: State) -> "Shape":
        pegs = state.pegs
        homes = (PEGS - pegs[seat].bit_count() if seat in engine.seats else 0 for seat in SEATS)
        return cls(pegs[0] | pegs[1] | pegs[2] | pegs[3], tuple(homes))


class Reeds:
    def __init__(self, timer: Timer, faulty: int = 0) -> None:
        self._timer = timer
        self.full = 0
        self.faulty = faulty
        self.changed = [-inf] * HOLE_COUNT
        self.still_since = timer.now
        """When a trusted reed last changed."""
        self.after_gap = False
        """Whether pegs may have moved unseen since the holes last rested."""
        self.stirred = 0
        """The seats whose HOME count was seen to change since then, one bit each."""
        self._seen_empty = 0
        self._stirring = [inf] * 4
        self._following = 0
        self._restless = [0.0] * HOLE_COUNT
        self._counted = [-inf] * HOLE_COUNT

    def look_afresh(self, full: int) -> None:
        """Take the first reading after a gap in power or in the link."""
        self.full = full
        self.still_since = self._timer.now
        self.after_gap = True
        self._restless = [0.0] * HOLE_COUNT

    def sense(self, full: int) -> Iterator[Notice]:
        now, changes = self._timer.now, full ^ self.full
        self.full = full
        for hole in each(changes):
            bit, lasted = 1 << hole, now - self.changed[hole]
            self.changed[hole] = now
            restless = self._stir_up(hole, lasted)
            if self.faulty & bit:
                self._following = self._following & ~bit | (bit if restless < _CALM else 0)
            elif restless >= _CHATTERING:
                yield from self.distrust(bit)
            else:
                self.still_since = now
                if not full & bit:
                    yield Notice("lift", hole)
                elif lasted >= SIGHTING_MS:
                    self._seen_empty |= bit
        for seat in SEATS:
            if changes & HOME_HOLES[seat] & ~self.faulty:
                if now - self._stirring[seat] >= SIGHTING_MS:
                    self.stirred |= 1 << seat
                self._stirring[seat] = now

    def _stir_up(self, hole: int, lasted: float) -> float:
        since = self._timer.now - self._counted[hole]
        if since >= _BURST_MS:
            left = 0 if lasted >= _QUIET_MS else self._restless[hole] - since * _DRAIN_PER_MS
            self._restless[hole] = min(max(left, 0) + 1, _CHATTERING)
            self._counted[hole] = self._timer.now
        return self._restless[hole]

    @property
    def settled(self) -> bool:
        return self._timer.reached(self.still_since + SETTLE_MS)

    def sighted(self, holes: int) -> int:
        """Those of these holes that have been seen empty since the holes last rested."""
        empty = each(holes & ~self.full & ~self._seen_empty)
        lasting = mask(h for h in empty if self._timer.reached(self.changed[h] + SIGHTING_MS))
        return holes & self._seen_empty | lasting

    def home_count(self, seat: int) -> tuple[int, int]:
        """The fewest and the most pegs that a HOME can be holding."""
        sure = (self.full & HOME_HOLES[seat] & ~self.faulty).bit_count()
        return sure, sure + (self.faulty & HOME_HOLES[seat]).bit_count()

    @property
    def field(self) -> int:
        """The holes outside HOME that are known to be full."""
        return self.full & FIELD & ~self.faulty

    def fits(self, shape: Shape) -> bool:
        return self.field == shape.field & ~self.faulty and not self.disagreements(shape)

    def disagreements(self, shape: Shape) -> list[int]:
        """One set of suspects for each reed that must be wrong if the pegs are in this shape."""
        found = [1 << hole for hole in each(self.field ^ shape.field & ~self.faulty)]
        for seat, wanted in enumerate(shape.homes):
            fewest, most = self.home_count(seat)
            trusted = HOME_HOLES[seat] & ~self.faulty
            found += [trusted & self.full] * (fewest - wanted)
            found += [trusted & ~self.full] * (wanted - most)
        return found

    def distrust(self, holes: int) -> Iterator[Notice]:
        self.faulty |= holes
        self._following &= ~holes
        for hole in each(holes):
            yield Notice("faulty", hole)

    def rest(self, shape: Shape) -> Iterator[Notice]:
        """The pegs are at rest in this shape: forget sightings, and forgive reeds that agree."""
        self._seen_empty = self.stirred = 0
        self._stirring = [inf] * 4
        self.after_gap = False
        for hole in each(self._following):
            if self._timer.reached(self.changed[hole] + TRUST_MS):
                self.faulty ^= 1 << hole
                if self.fits(shape):
                    self._following ^= 1 << hole
                    yield Notice("trusted", hole)
                else:
                    self.faulty ^= 1 << hole
