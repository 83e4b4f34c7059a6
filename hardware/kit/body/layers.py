"""The laser-cut sheets, and their DXF and SVG files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import ezdxf
import shapely
from ezdxf.filemanagement import new as new_dxf
from shapely import affinity, box
from shapely.geometry.base import BaseGeometry

from trouble_pi.boards.layout import DOME_RADIUS_MM

from .. import plan
from ..circuits import quadrant
from ..drawing import disc, lettering, rings
from ..plan import Point

Circle = tuple[Point, float]  # centre and diameter

WARNING = (
    "WARNING: each peg holds a magnet. Swallowed magnets can kill at any age.",
    "Count sixteen pegs. Keep them from small children. If one is swallowed, get medical help now.",
)
LAMP = plan.turned(plan.POWER_LAMP, plan.HUB_TURN)
JACK_HOLE = 8.1
_TABS, _TAB = (-90.0, 0.0, 90.0), 20.0
_SQUARE = box(-plan.HALF, -plan.HALF, plan.HALF, plan.HALF).buffer(-4).buffer(4, quad_segs=8)


@dataclass(frozen=True)
class Sheet:
    outline: BaseGeometry
    circles: tuple[Circle, ...] = ()
    cutouts: tuple[BaseGeometry, ...] = ()
    engraving: tuple[BaseGeometry, ...] = ()

    @cached_property
    def material(self) -> BaseGeometry:
        holes = [disc(at, diameter / 2) for at, diameter in self.circles]
        return self.outline - shapely.union_all([*holes, *self.cutouts])


def _screws() -> tuple[Circle, ...]:
    return tuple((at, plan.SCREW_HOLE) for at in plan.top_screws())


def _peg_holes() -> tuple[Circle, ...]:
    return tuple((site.at, plan.PEG_HOLE) for site in plan.STATIONS)


def carrier_outline() -> BaseGeometry:
    """In the hub frame. The lobes over the switches keep the carrier from turning."""
    lobes = (disc(at, plan.CARRIER_KEY) for at in plan.SWITCHES)
    return shapely.union_all([disc((0, 0), plan.CARRIER_RADIUS), *lobes])


def _carrier_opening() -> BaseGeometry:
    return plan.spun(carrier_outline().buffer(plan.SLIDING_FIT), plan.HUB_TURN).simplify(0.01)


def _slots() -> list[BaseGeometry]:
    half = (plan.SHEET + plan.SHEET_TOLERANCE) / 2
    slot = box(-_TAB / 2 - 0.1, plan.WALL_CENTRE - half, _TAB / 2 + 0.1, plan.WALL_CENTRE + half)
    return [plan.spun(affinity.translate(slot, x), 90 * side) for side in range(4) for x in _TABS]


def _which_way(name: str) -> tuple[BaseGeometry, ...]:
    return (lettering(f"{name}: this side up, this edge in front", (0, -107), 3.5),)


def cover() -> Sheet:
    opening = (0.0, 0.0), 2 * (DOME_RADIUS_MM + plan.SLIDING_FIT)
    return Sheet(_SQUARE, (*_peg_holes(), *_screws(), opening))


def windows() -> Sheet:
    lights = tuple((site.light, plan.WINDOW) for site in plan.STATIONS)
    circles = (*_peg_holes(), *lights, *_screws(), (LAMP, 4))
    return Sheet(_SQUARE, circles, (_carrier_opening(),), _which_way("windows"))


def spacer() -> Sheet:
    """A pocket for each hole's parts, which also keeps its light from its neighbours."""
    pockets = [
        (disc(site.at, plan.PEG_HOLE / 2 + 0.5) | disc(site.light, 6.9)).convex_hull
        for site in plan.STATIONS
    ]
    header_pins = affinity.translate(box(-11.5, -3.8, 11.5, 3.8), *quadrant.HEADER)
    pockets += [plan.spun(header_pins, plan.quadrant_turn(seat)) for seat in plan.SEATS]
    cutouts = (*pockets, *_slots(), _carrier_opening())
    return Sheet(_SQUARE, (*_screws(), (LAMP, 6)), cutouts, _which_way("spacer"))


def base() -> Sheet:
    screws = (*((at, plan.SCREW_HOLE) for at in plan.POSTS), *((at, 2.7) for at in plan.PI_SCREWS))
    places = [(x, y) for x in (66, 76, 86, 96) for y in (95, 121)]
    places += [(x, -70) for x in (0, 10, 20, 30)]
    vents = [shapely.LineString([(x, y - 7), (x, y + 7)]).buffer(1.5, 4) for x, y in places]
    return Sheet(_SQUARE, screws, (*_slots(), *vents), _which_way("base"))


def wall(side: int) -> Sheet:
    """Seen from outside. Side 0 is the front and the rest follow anticlockwise."""
    half = plan.WALL_CENTRE + (-1 if side % 2 else 1) * plan.SHEET / 2 - 0.1
    reach = plan.SHEET - plan.SHEET_TOLERANCE
    tabs = (box(x - _TAB / 2, -plan.DEPTH - reach, x + _TAB / 2, reach) for x in _TABS)
    outline = shapely.union_all([box(-half, -plan.DEPTH, half, 0), *tabs]).simplify(0)
    if side == 2:
        sockets = box(-110, -34, -54, -27).buffer(3, quad_segs=6)
        label = lettering("5 V only, centre +", (30, -14), 4.5)
        return Sheet(outline, (((30, -25), JACK_HOLE),), (sockets,), (label,))
    lines = (lettering(line, (0, -17 - 10 * n), 5) for n, line in enumerate(WARNING))
    return Sheet(outline, engraving=tuple(lines) if side == 0 else ())


def walls() -> Sheet:
    """All four on one sheet."""
    placed = [(wall(side), 48.0 * side) for side in range(4)]
    return Sheet(
        shapely.union_all([affinity.translate(one.outline, 0, up) for one, up in placed]),
        tuple(((x, y + up), size) for one, up in placed for (x, y), size in one.circles),
        tuple(affinity.translate(cut, 0, up) for one, up in placed for cut in one.cutouts),
        tuple(affinity.translate(text, 0, up) for one, up in placed for text in one.engraving),
    )


def sheets() -> dict[str, Sheet]:
    return {
        "cover": cover(),
        "windows": windows(),
        "spacer": spacer(),
        "walls": walls(),
        "base": base(),
    }


def _rounded(point: Point) -> Point:
    return round(point[0], 3) + 0.0, round(point[1], 3) + 0.0


def write_dxf(sheet: Sheet, path: Path) -> None:
    ezdxf.options.write_fixed_meta_data_for_testing = True  # type: ignore[attr-defined]
    document = new_dxf("R2000", units=4)
    space = document.modelspace()
    document.layers.add("CUT", color=1)
    document.layers.add("ENGRAVE", color=5)
    for at, diameter in sheet.circles:
        space.add_circle(_rounded(at), diameter / 2, dxfattribs={"layer": "CUT"})
    for layer, shapes in (("ENGRAVE", sheet.engraving), ("CUT", (*sheet.cutouts, sheet.outline))):
        for ring in (ring for shape in shapes for ring in rings(shape)):
            space.add_lwpolyline(map(_rounded, ring), close=True, dxfattribs={"layer": layer})
    document.saveas(path)


def write_svg(sheet: Sheet, path: Path) -> None:
    def outline(shape: BaseGeometry) -> str:
        loops = (" ".join(f"{x:g},{0 - y:g}" for x, y in map(_rounded, r)) for r in rings(shape))
        return '<path d="' + " ".join(f"M{loop}Z" for loop in loops) + '"/>'

    left, bottom, right, top = sheet.outline.bounds
    width, height = right - left + 2, top - bottom + 2
    circles = ((_rounded(at), diameter / 2) for at, diameter in sheet.circles)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="{left - 1:g} {-top - 1:g} {width:g} {height:g}">',
        '<g id="engrave" fill="#0000ff">',
        *map(outline, sheet.engraving),
        '</g><g id="cut" fill="none" stroke="#ff0000" stroke-width="0.1">',
        *(f'<circle cx="{x:g}" cy="{0 - y:g}" r="{radius:g}"/>' for (x, y), radius in circles),
        *map(outline, (*sheet.cutouts, sheet.outline)),
        "</g></svg>\n",
    ]
    path.write_text("\n".join(lines))
