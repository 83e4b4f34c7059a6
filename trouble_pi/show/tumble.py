"""How a popped die moves: it jumps from the middle, rattles round the walls and comes to rest.

A throw is chosen by the time of the press, so it can tell nothing of the result.
"""

from bisect import bisect
from itertools import accumulate
from math import cos, pi, sin
from random import Random
from typing import NamedTuple

from ..view import ROLL_MS

_QUARTER = pi / 2
_PRESSED, _FLYING, _LANDING, _AT_REST = 0.25, 0.38, 0.42, 0.5
"""The die's sizes. It flies smaller than it rests, to leave it room."""
_ALONG = (0.45, 0.25, 0.0, -0.1)
"""About how far along each wall it strikes. One lap like this seldom crosses a pixel twice."""
_RINGS_MS = 110
"""How long a wall stays lit once it is hit."""
_JUMP_MS = 25
"""The first frame finds it this far into its jump, so that a press is answered at once."""
_CONTACT_MS = 18
"""It stays on a wall for just over a frame, so that the frame with the click shows it there."""
_LANDS_MS, _STILL_MS = 570, 680
_ROCK = 0.35
"""How far askew it lands."""
_SPIN_MS, _LAP_MS = 3000, 1200
"""While a slow disk holds up the face, it spins where it landed."""


class Pose(NamedTuple):
    """Lengths are from the middle, with the walls 1 away. Angles are in radians, clockwise."""

    x: float
    y: float
    size: float
    """From its middle to a side."""
    angle: float
    bearing: float
    """How far round the dome it has got, for a display that is only a ring."""


STILL = Pose(0, 0, _AT_REST, 0, 0)


class Tumble:
    def __init__(self, began: float) -> None:
        self.began = began
        random = Random(began)
        self._way = way = random.choice((-1, 1))
        flights = [random.uniform(0.85, 1.15) * (1 + 0.3 * n) for n in range(len(_ALONG) + 1)]
        self.bounces = [round(_LANDS_MS * flown / sum(flights)) for flown in accumulate(flights)]
        """When it hits each wall, and lastly the floor: less and less often."""
        first, angle = random.randrange(4), 0.0
        self._walls = [_QUARTER * (first + way * n) for n in range(len(_ALONG))]
        self._poses = [Pose(0, 0, _PRESSED, angle, self._walls[0])]
        for wall, along in zip(self._walls, _ALONG, strict=True):
            angle += way * random.uniform(0.6, 1.1)
            self._poses.append(_against(wall, way * (along + random.uniform(-0.12, 0.12)), angle))
        square = _QUARTER * round(angle / _QUARTER + 0.8 * way)
        bearing = self._walls[-1] + way * _QUARTER / 3
        self._poses.append(Pose(0, 0, _LANDING, square - way * _ROCK, bearing))

    def struck(self, now: float) -> tuple[float, float]:
        """The last wall hit, as a share of the way round from the first seat; and how it rings."""
        elapsed = now - self.began
        if not (hits := min(bisect(self.bounces, elapsed), len(self._walls))):
            return 0, 0
        fading = 1 - (elapsed - self.bounces[hits - 1]) / _RINGS_MS
        return (self._walls[hits - 1] - _QUARTER) / (2 * pi), fading

    def pose(self, now: float) -> Pose:
        elapsed = now - self.began
        flight = bisect(self.bounces, elapsed)
        if flight == len(self.bounces):
            return self._settling(elapsed)
        left = self.bounces[flight - 1] + _CONTACT_MS if flight else -_JUMP_MS
        through = max(elapsed - left, 0) / (self.bounces[flight] - left)
        ends = zip(self._poses[flight], self._poses[flight + 1], strict=True)
        return Pose(*[start + (end - start) * through for start, end in ends])

    def _settling(self, elapsed: float) -> Pose:
        landed = self._poses[-1]
        through = min((elapsed - _LANDS_MS) / (_STILL_MS - _LANDS_MS), 1)
        spun = 2 * pi * max(elapsed - ROLL_MS, 0) / _SPIN_MS
        size = landed.size + (_AT_REST - landed.size) * through
        angle = landed.angle + self._way * (_ROCK * through + spun)
        bearing = landed.bearing + self._way * 2 * pi * (elapsed - _LANDS_MS) / _LAP_MS
        return Pose(0, 0, size, angle, bearing)


def _against(wall: float, along: float, angle: float) -> Pose:
    """With a corner pressed into the wall that lies at this bearing."""
    out = 1.06 - _FLYING * (abs(cos(angle)) + abs(sin(angle)))
    x, y = out * cos(wall) - along * sin(wall), out * sin(wall) + along * cos(wall)
    return Pose(x, y, _FLYING, angle, wall + along)
