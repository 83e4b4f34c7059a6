"""The one description of the board: every hole, pixel and pin.

The drivers, the simulator's drawing and the kit's files all read it. Places are millimetres from
the middle of the board, seen from above, with y upwards; angles are degrees anticlockwise from +x.
The four seats are at the corners, and each seat's quadrant is the first one turned clockwise.
"""

from dataclasses import dataclass
from math import cos, radians, sin

BOARD_MM = 290.0
DOME_RADIUS_MM = 38.0
SEAT_ANGLES = (225.0, 135.0, 45.0, 315.0)

ROW_PINS = (4, 5, 6, 12, 13, 19, 20, 21)
COLUMN_PINS = (16, 17, 22, 23, 24, 25, 26, 27)
DOME_PIN = 3
PIXEL_PIN = 10
BUZZER_PIN = 18

PICO_ROW_PINS = (0, 1, 2, 3, 4, 5, 6, 7)
PICO_COLUMN_PINS = (8, 9, 10, 11, 12, 13, 14, 15)
PICO_DOME_PIN = 16
PICO_PIXEL_PIN = 17
PICO_BUZZER_PIN = 18

_TRACK_RADIUS = 130.0
_FINISH_PITCH = 19.5
_HOME_PLACES = ((157.5, -10.25), (171.5, -3.7), (171.5, 3.7), (157.5, 10.25))  # radius, angle
_MATRIX_PITCH = 7.5
_RING_RADIUS = 30.0


@dataclass(frozen=True)
class Hole:
    name: str  # with the colours in their default order
    x: float
    y: float
    row: int
    column: int
    pixel: int


@dataclass(frozen=True)
class DomePixel:
    x: float
    y: float
    pixel: int


def _polar(radius: float, angle: float) -> tuple[float, float]:
    return round(radius * cos(radians(angle)), 3), round(radius * sin(radians(angle)), 3)


def _quadrant(seat: int) -> list[Hole]:
    """One seat's fifteen holes, in the order of the pixel chain."""
    initial, axis = "RBYG"[seat], SEAT_ANGLES[seat]
    places = [
        (f"{initial}F{n}", _polar(_TRACK_RADIUS - n * _FINISH_PITCH, axis)) for n in (4, 3, 2, 1)
    ]
    places += [
        (f"T{(7 * seat - 1 + n) % 28}", _polar(_TRACK_RADIUS, axis - n * 360 / 28))
        for n in range(-3, 4)
    ]
    places += [
        (f"{initial}H{n}", _polar(radius, axis + angle))
        for n, (radius, angle) in enumerate(_HOME_PLACES, start=1)
    ]
    return [
        Hole(name, x, y, row=2 * seat + n // 8, column=n % 8, pixel=37 + 15 * seat + n)
        for n, (name, (x, y)) in enumerate(places)
    ]


def _holes() -> tuple[Hole, ...]:
    by_name = {hole.name: hole for seat in range(4) for hole in _quadrant(seat)}
    names = [f"T{n}" for n in range(28)]
    names += [f"{initial}{part}{n}" for part in "FH" for initial in "RBYG" for n in (1, 2, 3, 4)]
    return tuple(by_name[name] for name in names)


def _dome() -> tuple[DomePixel, ...]:
    right, down = radians(SEAT_ANGLES[0] + 90), radians(SEAT_ANGLES[0])
    places = [
        (
            round(_MATRIX_PITCH * (across * cos(right) + line * cos(down)), 3),
            round(_MATRIX_PITCH * (across * sin(right) + line * sin(down)), 3),
        )
        for line in range(-2, 3)
        for across in range(-2, 3)
    ]
    places += [_polar(_RING_RADIUS, SEAT_ANGLES[0] - 30 * n) for n in range(12)]
    return tuple(DomePixel(x, y, pixel) for pixel, (x, y) in enumerate(places))


HOLES = _holes()
"""In the order that the rules number them: the track, every FINISH, every HOME."""

DOME = _dome()
"""The 5×5 matrix in reading order from the first seat, then the ring clockwise from that seat."""

PIXEL_COUNT = len(HOLES) + len(DOME)
MATRIX, RING, RING_SIZE = 60, 85, 12
