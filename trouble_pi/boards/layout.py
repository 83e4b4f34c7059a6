"""Where a board's holes are, for the lights, the pages and the kit.

Places are millimetres from the middle of the dome, seen from above, with y upwards. Angles are
degrees anticlockwise from +x.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, ceil, cos, degrees, pi, radians, sin

from ..common.bits import each
from . import Board

DOME_RADIUS_MM = 38.0
_MARGIN_MM = 15
_FIRST_SEAT = 225.0
"""In a ring, the first player sits at the bottom left."""
_PITCH_MM = 22.0
_TRACK_PITCH_MM = 28.0
_BOW_MM = 16.0
_INNERMOST_MM = DOME_RADIUS_MM + 16

Place = tuple[float, float]


def polar(radius: float, angle: float) -> Place:
    return round(radius * cos(radians(angle)), 3), round(radius * sin(radians(angle)), 3)


def in_rows(rows: int, columns: int, pitch: float, angle: float) -> tuple[Place, ...]:
    """A grid about the middle, in reading order for someone at this angle."""
    right, down = radians(angle + 90), radians(angle)
    return tuple(
        (
            round(pitch * (across * cos(right) + line * cos(down)), 3),
            round(pitch * (across * sin(right) + line * sin(down)), 3),
        )
        for line in (row - (rows - 1) / 2 for row in range(rows))
        for across in (column - (columns - 1) / 2 for column in range(columns))
    )


def _axes(board: Board) -> list[float]:
    return [_FIRST_SEAT - 360 * seat / len(board.seats) for seat in board.seats]


def _homes(board: Board, track_radius: float) -> list[Place]:
    outside = track_radius + 1.4 * _PITCH_MM
    step = degrees(_PITCH_MM / outside)
    firsts = (axis - step * (board.pegs - 1) / 2 for axis in _axes(board))
    return [polar(outside, first + n * step) for first in firsts for n in range(board.pegs)]


@dataclass(frozen=True)
class Layout:
    """The places of one board's holes and players."""

    holes: tuple[Place, ...]
    seat_angles: tuple[float, ...]
    """Where each player sits: behind their HOME."""
    size: float
    """The side of a square board with the dome in its middle."""
    lights: tuple[Place, ...] = ()
    """Where a build has each hole's light, if the file says."""

    @classmethod
    def of(cls, board: Board, places: Sequence[Place], reach: float = 0) -> "Layout":
        """The board takes in every hole, and anything else within `reach` of the middle."""
        reach = max(reach, *(abs(part) for place in places for part in place))
        homes = ([places[hole] for hole in each(home)] for home in board.home_holes)
        angles = (atan2(sum(y for _, y in home), sum(x for x, _ in home)) for home in homes)
        seats = tuple(round(degrees(angle), 1) % 360 for angle in angles)
        return cls(tuple(places), seats, 10.0 * ceil((reach + _MARGIN_MM) / 5))

    @classmethod
    def ring(cls, board: Board) -> "Layout":
        """The track in a circle, each FINISH pointing at the dome, and its HOME outside."""
        if board.paths:
            return cls._two_rings(board)
        radius = max(
            _TRACK_PITCH_MM / 2 / sin(pi / board.track), _INNERMOST_MM + board.pegs * _PITCH_MM
        )
        places = [
            polar(radius, _FIRST_SEAT - (n + 1) * 360 / board.track) for n in range(board.track)
        ]
        for axis in _axes(board):
            places += [polar(radius - (n + 1) * _PITCH_MM, axis) for n in range(board.pegs)]
        return cls.of(board, places + _homes(board, radius), radius)

    @classmethod
    def _two_rings(cls, board: Board) -> "Layout":
        """The forks in a circle, with one path bowed out from it and the other in."""
        sweep, (outer, inner) = 360 / len(board.forks), board.paths
        inside = max(
            _TRACK_PITCH_MM * (max(outer - 1, inner) + 1) / radians(sweep),
            _INNERMOST_MM,
            _PITCH_MM * (board.pegs + 1) * len(board.seats) / (2 * pi),
        )
        middle, outside = inside + _BOW_MM, inside + 2 * _BOW_MM
        places = []
        for fork in range(len(board.forks)):
            angle = _FIRST_SEAT - fork * sweep
            places.append(polar(middle, angle))
            for radius, holes in ((outside, outer), (inside, inner)):
                places += [
                    polar(radius, angle - sweep * (n + 1) / (holes + 1)) for n in range(holes)
                ]
        return cls.of(board, places + _homes(board, outside), outside)

    def turn(self, seat: int) -> float:
        """How far clockwise a seat is from the first, as a share of the way round."""
        return (self.seat_angles[0] - self.seat_angles[seat]) % 360 / 360
