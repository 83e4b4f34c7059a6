"""The expert's network, in integers, so that it needs no NumPy and plays alike on any machine.

There is one layer of rectified units. A seat's score is the first half of them less the second,
with the board turned to put that seat first. To make that quick in plain Python, a feature's
weights for every unit and all four turnings lie side by side in one long integer, a lane each.
One addition then adds them all.
"""

import zlib
from collections.abc import Iterable

from .features import FEATURES, SEATS, seen_from

UNITS = 64
"""Of a network in a file."""
ONE = 512
"""The stored weight that stands for 1."""
ZERO = 1 << 15
"""What is added to a stored weight to make it an unsigned 16-bit number."""
GAIN = 0.25
"""What a unit's output is worth in a score."""

_LANE = 24
_FULL = (1 << _LANE) - 1


class Network:
    def __init__(self, weights: bytes, features: int = FEATURES) -> None:
        """`weights` is every weight's low byte, feature by feature, and then every high byte."""
        self.weights, self.features = weights, features
        count = len(weights) // 2
        units = count // features
        lanes = bytearray(3 * count)
        lanes[0::3], lanes[1::3] = weights[:count], weights[count:]
        rows = [lanes[3 * units * n : 3 * units * (n + 1)] for n in range(features)]
        ones = _ones(len(SEATS) * units)
        self._rows = [
            int.from_bytes(b"".join(rows[n] for n in turned), "little") - ZERO * ones
            for turned in zip(*(seen_from(seat, features) for seat in SEATS), strict=True)
        ]
        self._signs = ones << _LANE - 1
        self._width = _LANE * units
        self._view = (1 << self._width) - 1
        against = _FULL * _ones(units // 2) << self._width // 2
        self._against = sum(against << self._width * seat for seat in SEATS)

    @classmethod
    def unpack(cls, packed: bytes) -> "Network":
        weights = zlib.decompress(packed)
        return cls(weights, len(weights) // (2 * UNITS))

    def pack(self) -> bytes:
        return zlib.compress(self.weights, 9)

    def scores(self, features: Iterable[int]) -> list[float]:
        """Each seat's score. A player's chance of winning goes as the exponential of theirs."""
        # Each lane starts at half full, so it never borrows, and its top bit says "not negative".
        sums = sum(map(self._rows.__getitem__, features), self._signs)
        firing = sums & self._signs
        rectified = sums & firing - (firing >> _LANE - 1)
        # Modulo _FULL a number equals the sum of its lanes, and a lane's complement its negative.
        signed = rectified ^ self._against
        scores = []
        for _ in SEATS:
            total = (signed & self._view) % _FULL
            scores.append((total - _FULL if total > _FULL >> 1 else total) * (GAIN / ONE))
            signed >>= self._width
        return scores


def _ones(lanes: int) -> int:
    return ((1 << _LANE * lanes) - 1) // _FULL
