"""Circuit symbols, each drawn in a level wire. The entry is the pin at the wire's start."""

from collections.abc import Sequence

import shapely

from ..drawing import INK, Page, disc
from ..plan import Point
from . import parts

_Strokes = Sequence[Sequence[Point]]
_BOX = ((-4, 0), (-4, 1.4), (4, 1.4), (4, -1.4), (-4, -1.4), (-4, 0))
_PLATES = (
    ((-4, 0), (-0.7, 0)),
    ((0.7, 0), (4, 0)),
    ((-0.7, -2.4), (-0.7, 2.4)),
    ((0.7, -2.4), (0.7, 2.4)),
)
_DIODE = (((-4, 0), (4, 0)), ((-1.6, -1.8), (-1.6, 1.8)))
_FUSE = (_BOX, ((-4.5, -2.6), (-2.5, -2.6), (3, 2.6)))
_CONTACT = (((-4, 0), (-2.6, 0), (2.6, 1.6)), ((2.6, 0), (4, 0)))
_CATHODE_FIRST = ((-1.6, 0), (1.6, 1.8), (1.6, -1.8))

# Each is drawn with its kind's first through pin on the left.
# fmt: off
_STROKES: dict[parts.Kind, _Strokes] = {
    parts.DECOUPLER: _PLATES,
    parts.BULK: (*_PLATES, ((-3.4, 1.6), (-1.8, 1.6)), ((-2.6, 0.8), (-2.6, 2.4))),
    parts.DIODE: _DIODE,
    parts.LAMP: (*_DIODE, ((0, -2.2), (-1.2, -3.6)), ((1.4, -2.4), (0.2, -3.8))),
    parts.MAIN_FUSE: _FUSE,
    parts.BRANCH_FUSE: _FUSE,
    parts.REED: _CONTACT,
    parts.SWITCH: (*_CONTACT, ((0, 0.8), (0, 3)), ((-1, 3), (1, 3))),
    parts.BUZZER: (*_PLATES[:2], ((-0.7, -2), (-0.7, 2), (0.7, 2), (0.7, -2), (-0.7, -2)),
                   ((-1.5, -2.6), (-1.5, 2.6)), ((1.5, -2.6), (1.5, 2.6))),
    parts.MOSFET: (((-4, 0), (-2.5, 0), (-2.5, -4)), ((4, 0), (2.5, 0), (2.5, -4)),
                   ((2.5, 0), (0, 0), (0, -4)), ((-3.3, -4), (3.3, -4)), ((-2.5, -5), (2.5, -5)),
                   ((0, -5), (0, -8))),
    parts.TRANSISTOR: (((-4, 0), (-3, 0), (-1, -4)), ((4, 0), (3, 0), (1, -4)),
                       ((-2.8, -4), (2.8, -4)), ((0, -4), (0, -8))),
}
_ARROWS: dict[parts.Kind, Sequence[Point]] = {
    parts.DIODE: _CATHODE_FIRST,
    parts.LAMP: _CATHODE_FIRST,
    parts.MOSFET: ((0, -0.4), (-0.8, -2.2), (0.8, -2.2)),
    parts.TRANSISTOR: ((-3, 0), (-1.5, -1.3), (-2.9, -2)),
}
# fmt: on


def draw(page: Page, kind: parts.Kind, start: Point, end: Point, entry: str) -> None:
    x, y = (start[0] + end[0]) / 2, start[1]
    through = [pin for pin in kind.pins if pin not in ("G", "B")]
    flip = 1 if entry == through[0] else -1

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(x + flip * across, y + up) for across, up in points]

    page.line(start, (x - 4, y))
    page.line((x + 4, y), end)
    for stroke in _STROKES.get(kind, [_BOX]):
        page.line(*placed(stroke))
    if kind in _ARROWS:
        page.shape(shapely.Polygon(placed(_ARROWS[kind])), INK)
    if kind is parts.REED:
        page.shape(
            (disc((x - 2, y), 2.1) | disc((x + 2, y), 2.1)).convex_hull, edge=INK, width=0.15
        )
    if kind is parts.MOSFET:
        for pin, (across, _) in zip(through, placed([(-5, 0), (5, 0)]), strict=True):
            page.text(pin, (across, y - 2), 1.9)
