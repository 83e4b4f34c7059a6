"""What shows on the face. Marks are gaps in its dark layers; colours are thin prints glued in.

XX holes, safe holes and warps have no mark: they glow when the rules have them.
"""

from collections.abc import Iterator
from math import dist

import shapely
from shapely import box
from shapely.geometry.base import BaseGeometry

from trouble_pi.common.bits import each
from trouble_pi.game.settings import Topic, choices_on

from ..drawing import lettering
from ..geometry import bearing, beside, disc, pieces, put, turned
from . import sizes
from .pegs import emblem
from .plan import Plan
from .stations import dome_outline

_LINE = 0.9
_BORDER = 3.0
_GLYPHS = {Topic.FIRST: "⚑", Topic.EDITION: "☰", Topic.SOUND: "♫", Topic.HINTS: "?"}


def _icon(topic: Topic) -> BaseGeometry:
    """For a setting that is chosen with a peg."""
    if topic is Topic.BRIGHTNESS:
        rays = [put(box(0, -0.5, 4.3, 0.5), angle=angle) for angle in range(0, 360, 45)]
        return shapely.union_all([disc((0, 0), 2.4), *rays])
    if topic is Topic.HANDICAP:
        return shapely.union_all([box(-3.3 + 2.2 * n, -3.3, 3.3, -1.1 + 2.2 * n) for n in range(3)])
    if topic in _GLYPHS:
        return lettering(_GLYPHS[topic], 9).buffer(0.15, quad_segs=2)
    head = box(-2.6, -2.6, 2.6, 1).buffer(0.8) | box(-0.45, 1, 0.45, 3.4)
    eyes = disc((-1.5, 0.1), 0.8) | disc((1.5, 0.1), 0.8)
    return head - eyes - box(-1.6, -2.4, 1.6, -1.5)


def _smoothed(shape: BaseGeometry, radius: float) -> BaseGeometry:
    return shape.buffer(radius).buffer(-radius)


def _without_slivers(shape: BaseGeometry) -> BaseGeometry:
    return shapely.union_all(pieces(shape.buffer(-0.6).buffer(0.6), 20)).simplify(0.02)


def _usable(plan: Plan) -> BaseGeometry:
    tiles = shapely.union_all([tile.buffer(-1.2) for tile in plan.tiles])
    return tiles - dome_outline(plan.seats[0], sizes.DOME + 5)


def pads(plan: Plan) -> list[BaseGeometry]:
    """For each seat: its FINISH, its START and its HOME."""
    board, found = plan.board, []
    taken = shapely.union_all([station.teardrop for station in plan.stations])
    for seat in board.seats:
        own = []
        parts = board.finish_holes[seat], 1 << board.start(seat), board.home_holes[seat]
        for holes in filter(None, parts):
            group = [plan.stations[hole] for hole in each(holes)]
            strangers = [one.teardrop for one in plan.stations if one not in group]
            ground = _smoothed(shapely.union_all([one.teardrop for one in group]), 14)
            pad = ground.buffer(_BORDER) & _usable(plan)
            own.append(_without_slivers(pad - taken - shapely.union_all(strangers).buffer(2)))
            taken |= own[-1].buffer(1.2)
        found.append(shapely.union_all(own))
    return found


def _track(plan: Plan) -> Iterator[BaseGeometry]:
    """A line from each hole to the next, with an arrow on it."""
    board, holes = plan.board, plan.holes
    steps = [(holes[n], holes[onward]) for n in range(board.track) for onward in board.onward[n]]
    arrow = shapely.LineString([(-1, -2.2), (1, 0), (-1, 2.2)]).buffer(_LINE / 2, quad_segs=2)
    drops = shapely.union_all([station.teardrop for station in plan.stations]).buffer(_LINE)
    whole = _usable(plan).buffer(-1.5)
    for start, end in steps:
        line = shapely.LineString([start, end])
        yield line.buffer(_LINE / 2) - drops
        stretches = shapely.get_parts((line - drops) & whole)
        if (bare := max(stretches, key=lambda part: part.length)).length > 3:
            yield put(arrow, (bare.centroid.x, bare.centroid.y), bearing(start, end))


def _signs(plan: Plan) -> Iterator[list[BaseGeometry]]:
    """Each sign, in the places where it could go, the best first."""
    board = plan.board
    for hole, choice in choices_on(board).items():
        at, sign = plan.holes[hole], _icon(choice.topic)
        out = bearing((0, 0), at)
        sides = (beside(at, (reach, 0), out + turn) for turn in (90, -90) for reach in (16, 19, 22))
        yield [put(sign, side, out + 90) for side in sides]
    for seat, angle in enumerate(plan.seats):
        home = shapely.MultiPoint([plan.holes[hole] for hole in each(board.home_holes[seat])])
        middle, mark = dist(home.centroid.coords[0], (0, 0)), emblem(board.colours[seat], 4.5)
        yield [put(mark, turned((middle + n, 0), angle), angle + 90) for n in range(-10, 30, 2)]
    name = lettering("trouble-pi", 8)
    yield [
        put(name, turned((reach, -38), plan.seats[0] + 45), plan.seats[0] + 135)
        for reach in (96, 92, 88)
    ]


def marks(plan: Plan) -> BaseGeometry:
    """Every white line and sign. A sign that has no clear place is left out."""
    coloured = shapely.union_all(pads(plan)).buffer(1)
    outlines = [
        (one.teardrop.buffer(_LINE) - one.teardrop)
        for one in plan.stations
        if not coloured.buffer(-0.9).intersects(one.teardrop.buffer(0.2))
    ]
    drawn = (shapely.union_all([*outlines, *_track(plan)]) - coloured) & _usable(plan)
    busy = shapely.union_all([drawn, coloured, *(one.teardrop for one in plan.stations)])
    free = _usable(plan) - busy.buffer(1)
    for places in _signs(plan):
        if sign := next((one for one in places if free.contains(one.convex_hull)), None):
            drawn |= sign
            free -= sign.convex_hull.buffer(1)
    return shapely.union_all(pieces(drawn, 1.5)).simplify(0.02)


def windows(plan: Plan) -> BaseGeometry:
    return shapely.union_all([disc(one.light, sizes.LIGHT.diameter / 2) for one in plan.stations])
