"""The printed parts. Each stands on z = 0 as it is printed."""

from math import cos, radians, sin
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import trimesh
from manifold3d import CrossSection, Manifold
from shapely import affinity, box
from shapely.geometry.base import BaseGeometry

from trouble_pi.boards import COLOURS
from trouble_pi.boards.layout import DOME_RADIUS_MM

from .. import plan
from ..circuits import hub, parts
from ..drawing import disc, rings
from ..plan import Point
from . import layers

COLLAR = 6.4
CARRIER_UNDERSIDE = 2.3 - plan.HUB_DROP
DOME_PLAY = 0.8
"""Between the dome's flange and the cover, so that thin sheets do not hold the switches down."""
FLANGE = 1.4
DOME_SEAT = plan.COVER_UNDERSIDE - DOME_PLAY - FLANGE
DIE_FACE = 1.5
DIE_RADIUS = 35.0
WELL = 6.3
MODULE = 10.0
"""The diameter of a ready-made single pixel, for the hand-wired build."""
MATRIX_MODULE = box(-18.5, -18.5, 18.5, 18.5)


def slab(shape: BaseGeometry, bottom: float, top: float) -> Any:
    return CrossSection(rings(shape)).extrude(top - bottom).translate((0, 0, bottom))


def _lathed(profile: list[Point], segments: int = 48) -> Any:
    return CrossSection(rings(shapely.Polygon(profile))).revolve(segments)


def emblem(seat: int, radius: float) -> shapely.Polygon:
    """The shape that stands for a seat: circle, square, triangle, star."""
    if seat == 0:
        return disc((0, 0), radius * 0.85)
    reaches, first = (([1.0] * 4, 45), ([1.0] * 3, 90), ([1.0, 0.52] * 5, 90))[seat - 1]
    step = 360 / len(reaches)
    return shapely.Polygon(
        [plan.turned((radius * reach, 0), first + n * step) for n, reach in enumerate(reaches)]
    )


def peg(seat: int) -> Any:
    """The magnet's pocket has no opening: the print is paused to drop the magnet in."""
    foot = plan.PEG_FOOT / 2
    cone = plan.TOP - plan.PEG_HOVER - (plan.PEG_HOLE / 2 - foot)
    rim = cone + COLLAR - foot
    body = [(0, 0), (foot - 0.4, 0), (foot, 0.4), (foot, cone), (COLLAR, rim), (COLLAR, rim + 1)]
    if seat == 0:
        ball = [(5.4 * cos(a), rim + 12 + 5.4 * sin(a)) for a in map(radians, range(-45, 90, 9))]
        solid = _lathed([*body, (3.2, rim + 5), (3.2, rim + 7.4), *ball, (0, rim + 17.4)])
    else:
        head = emblem(seat, COLLAR + 0.3).buffer(-0.7).buffer(0.7, quad_segs=3)
        solid = _lathed([*body, (0, rim + 1)]) + slab(head & disc((0, 0), 6.3), rim, rim + 17)
    diameter, height = plan.MAGNET_POCKET
    return solid - slab(disc((0, 0), diameter / 2), plan.PEG_FLOOR, plan.PEG_FLOOR + height)


def carrier(*, for_modules: bool = False) -> Any:
    """Rests on the four switches, with a well over each pixel and the dome on its rim."""
    well = box(-WELL / 2, -WELL / 2, WELL / 2, WELL / 2)
    wells = [
        affinity.translate(plan.spun(well, part.angle), *part.at)
        for part in hub.circuit().parts
        if part.kind is parts.PIXEL
    ]
    if for_modules:
        wells = [disc(at, MODULE / 2 + 0.4) for at in plan.DOME_PIXELS[hub.MATRIX :]]
        wells.append(MATRIX_MODULE.buffer(0.5, join_style="mitre"))
    pockets = shapely.union_all([box(x - 5, y - 4, x + 5, y + 4) for x, y in plan.SWITCHES])
    solid = slab(layers.carrier_outline() - shapely.union_all(wells), CARRIER_UNDERSIDE, DOME_SEAT)
    solid -= slab(disc((0, 0), DIE_RADIUS), DIE_FACE, plan.TOP)
    solid -= slab(pockets, -plan.HUB_DROP, plan.SWITCH_HEIGHT - plan.HUB_DROP)
    return solid.translate((0, 0, -CARRIER_UNDERSIDE))


def dome() -> Any:
    skirt, rise, wall = plan.TOP - DOME_SEAT + 1, 24.0, 1.6

    def arc(inset: float) -> list[Point]:
        angles = map(radians, range(0, 90, 5))
        across, up = DOME_RADIUS_MM - inset, rise - inset
        return [*((across * cos(a), skirt + up * sin(a)) for a in angles), (0, skirt + up)]

    flange = [(plan.CARRIER_RADIUS, 0.0), (plan.CARRIER_RADIUS, FLANGE), (DOME_RADIUS_MM, FLANGE)]
    return _lathed([(DOME_RADIUS_MM - wall, 0), *flange, *arc(0), *reversed(arc(wall))], 96)


def trial() -> Any:
    """Three FINISH holes, with grooves that hold each reed as far from its peg as on the board."""
    sites = plan.QUADRANT[:3]
    length, width = plan.REED_GLASS
    groove = box(-length / 2 - 0.3, -1.1, length / 2 + 0.3, 1.1) | box(-25, -0.5, 25, 0.5)
    grooves = [affinity.translate(plan.spun(groove, s.reed_angle), *s.reed) for s in sites]
    holes = [disc(site.at, plan.PEG_HOLE / 2) for site in sites]
    low, high = sites[0].at[1] - 9, sites[-1].at[1] + 9
    bottom = -plan.PCB - width
    solid = slab(box(-8, low, 15, high), bottom, plan.TOP)
    solid -= slab(shapely.union_all(holes), 0, plan.TOP + 1)
    solid -= slab(shapely.union_all(grooves), bottom - 1, -plan.PCB)
    return solid.translate((0, -sites[1].at[1], -bottom))


def all_parts() -> dict[str, Any]:
    pegs = {f"peg-{colour}": peg(seat) for seat, colour in enumerate(COLOURS)}
    carriers = {"carrier": carrier(), "carrier-hand-wired": carrier(for_modules=True)}
    return {**pegs, **carriers, "dome": dome(), "trial": trial()}


def triangles(solid: Manifold) -> Any:
    mesh = solid.to_mesh64()
    return np.asarray(mesh.vert_properties)[np.asarray(mesh.tri_verts)]


def write_stl(solid: Manifold, path: Path) -> None:
    corners = triangles(solid.simplify(0.002)).reshape(-1, 3).round(4) + 0.0
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3)).export(path)
