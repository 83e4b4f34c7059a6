"""Where everything is: the sizes that circuit boards, cut layers and printed parts must agree on.

There are three frames, all seen from above with y upwards and the origin under the dome. The board
frame is the layout's. In the quadrant frame the FINISH lane runs up the y axis. In the hub frame
the first seat looks up the y axis. Height is measured from the top of the quadrants.
"""

from dataclasses import dataclass
from math import atan2, cos, degrees, radians, sin

from shapely import Polygon, affinity, box
from shapely.geometry.base import BaseGeometry

from . import layout

Point = tuple[float, float]
SEATS = range(4)
HALF = layout.BOARD_MM / 2

SHEET = 3.0
SHEET_TOLERANCE = 0.2
PAPER = 0.1
PCB = 1.6
COVER_UNDERSIDE = 2 * SHEET + PAPER
TOP = COVER_UNDERSIDE + SHEET
HUB_DROP = 8.0
DEPTH = 40.0
WALL_CENTRE = HALF - 4.0

PEG_HOLE = 9.0
PEG_FOOT = 8.4
PEG_HOVER = 0.8
"""The collar holds the foot this far above the quadrant, so a push never bends it or its reeds."""
PEG_FLOOR = 0.8
MAGNET_DIAMETER = 5.0
MAGNET_HEIGHT = 2.0
MAGNET_POCKET = (5.3, 2.2)

WINDOW = 7.0
LIGHT_OFFSET = 10.0
REED_OFFSET = 7.5
REED_GLASS = (10.2, 1.8)
REED_CUT = 16.0
SCREW_HOLE = 3.2

SWITCH_HEIGHT = 4.3
SWITCH_TRAVEL = 0.45
SWITCHES = tuple((x, y) for x in (-25.4, 25.4) for y in (-25.4, 25.4))
POWER_LAMP = (50.8, 50.8)
CARRIER_RADIUS = 40.5
CARRIER_KEY = 8.0
SLIDING_FIT = 0.5

HUB_TURN = layout.SEAT_ANGLES[0] - 270
HUB_OUTLINE = box(-73, -55, 73, 55).buffer(3, quad_segs=4)
HUB_SCREWS = tuple((x, y) for x in (-43.0, 43.0) for y in (-43.0, 43.0))
_QUADRANT_SIDE = ((23.0, 45.0), (84.0, 87.0), (96.0, 99.0), (15.0, 180.0))
QUADRANT_OUTLINE = Polygon([*_QUADRANT_SIDE, *((-x, y) for x, y in reversed(_QUADRANT_SIDE))])
QUADRANT_SCREWS = ((-32.0, 74.0), (32.0, 74.0), (-47.0, 133.0), (47.0, 133.0))
POSTS = (
    *((x, y) for x in (-134.0, 134.0) for y in (-134.0, 134.0)),
    *((95.0, 0.0), (0.0, 95.0), (-95.0, 0.0), (0.0, -95.0)),
)

PI_BOX = (30.0, 80.0, 115.0, 136.0)
"""A full-size Pi on the base, its power socket towards the rear wall."""
PI_SCREWS = tuple((115 - x, 136 - y) for x in (3.5, 61.5) for y in (3.5, 29.5, 52.5))
PI_SPACER = 4.0


def turned(point: Point, angle: float) -> Point:
    c, s = cos(radians(angle)), sin(radians(angle))
    return point[0] * c - point[1] * s, point[0] * s + point[1] * c


def beside(origin: Point, offset: Point, angle: float = 0) -> Point:
    """The place at an offset from the origin, in axes turned by the angle."""
    x, y = turned(offset, angle)
    return origin[0] + x, origin[1] + y


def spun(shape: BaseGeometry, angle: float) -> BaseGeometry:
    return affinity.rotate(shape, angle, origin=(0, 0))


def quadrant_turn(seat: int) -> float:
    return layout.SEAT_ANGLES[seat] - 90


def seat_holes(seat: int) -> list[layout.Hole]:
    """The holes of one quadrant, in the order of the pixel chain."""
    return sorted((h for h in layout.HOLES if h.row // 2 == seat), key=lambda h: h.pixel)


def top_screws() -> list[Point]:
    """Every screw through the cover, in the board frame."""
    return [
        *(turned(at, quadrant_turn(seat)) for seat in SEATS for at in QUADRANT_SCREWS),
        *(turned(at, HUB_TURN) for at in HUB_SCREWS),
        *POSTS,
    ]


@dataclass(frozen=True)
class HoleSite:
    """A hole with its pixel and its reed, and the directions in which they lie from it."""

    hole: layout.Hole
    at: Point
    light_angle: float
    reed_angle: float

    @property
    def light(self) -> Point:
        return beside(self.at, (LIGHT_OFFSET, 0), self.light_angle)

    @property
    def reed(self) -> Point:
        return beside(self.at, (REED_OFFSET, 0), self.reed_angle)


def _directions(name: str, at: Point) -> tuple[float, float]:
    """Each reed points away from other holes, so that their magnets' fields cross it sideways."""
    x, y = at
    if name[1] == "F":
        return 180, 15
    if name[1] == "H":
        lean = -20 if abs(x) < 20 else 55
        return 270, 270 + (lean if x > 0 else -lean)
    if abs(x) < 1:
        return 90, 90
    inwards = round(degrees(atan2(-y, -x)) % 360)
    return inwards, inwards


def _quadrant() -> tuple[HoleSite, ...]:
    places = ((hole, turned((hole.x, hole.y), -quadrant_turn(0))) for hole in seat_holes(0))
    return tuple(HoleSite(hole, at, *_directions(hole.name, at)) for hole, at in places)


QUADRANT = _quadrant()
"""The first seat's sites in the quadrant frame."""

STATIONS = tuple(
    HoleSite(hole, (hole.x, hole.y), first.light_angle + turn, first.reed_angle + turn)
    for seat, turn in enumerate(map(quadrant_turn, SEATS))
    for hole, first in zip(seat_holes(seat), QUADRANT, strict=True)
)
"""All sixty in the board frame."""

DOME_PIXELS = tuple(
    turned((pixel.x, pixel.y), -HUB_TURN) for pixel in sorted(layout.DOME, key=lambda p: p.pixel)
)
"""In the hub frame, in the order of the pixel chain."""
