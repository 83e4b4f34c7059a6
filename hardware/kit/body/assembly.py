"""The whole kit in three dimensions, for pictures and for finding collisions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import shapely
from shapely import box

from .. import plan
from ..circuits import hub, quadrant
from ..circuits.circuit import Circuit
from ..copper.readback import Routed
from ..drawing import SEAT_COLOURS, disc
from ..plan import Point
from . import layers, printed
from .printed import slab

PLY, BOARD_GREEN, PLASTIC, NYLON, CLEAR = "#d9b886", "#2f8a4c", "#30353b", "#eeeeea", "#bfe0ee"
_LEADS = 2.0
_NUT = (3.2, 2.4)  # radius and height
_PI_HEIGHT = 18.0


@dataclass(frozen=True)
class Body:
    name: str
    stage: str
    solid: Any
    colour: str


def _board(circuit: Circuit, routed: Routed, top: float) -> Iterator[Body]:
    """Each part is its courtyard raised to its full height, with its leads through the board."""
    stage, bottom = circuit.name, top - plan.PCB
    drilled = routed.outline - shapely.MultiPoint(routed.screws).buffer(plan.SCREW_HOLE / 2, 12)
    yield Body("board", stage, slab(drilled, bottom, top), BOARD_GREEN)
    for ref, part in routed.parts.items():
        height, body = circuit.part(ref).kind.height, part.body.buffer(-0.25, join_style="mitre")
        pins = shapely.MultiPoint([pad.at for pad in part.pads if len(pad.layers) == 2])
        solid = slab(body, bottom - height, bottom) if part.under else slab(body, top, top + height)
        if not pins.is_empty:
            start = top if part.under else bottom - _LEADS
            solid += slab(pins.buffer(0.85, 2), start, start + _LEADS)
        pale = ref.startswith(("LED", "SW")) and not pins
        yield Body(ref, stage, solid, NYLON if pale else PLASTIC)


def _turned(bodies: list[Body], prefix: str, angle: float) -> list[Body]:
    return [
        replace(body, name=f"{prefix} {body.name}", solid=body.solid.rotate((0, 0, angle)))
        for body in bodies
    ]


def _screw(at: Point, length: float) -> Any:
    return slab(disc(at, 1.5), plan.TOP - length, plan.TOP) + slab(
        disc(at, 2.8), plan.TOP, plan.TOP + 2
    )


def _sleeve(at: Point, radius: float, height: float, top: float) -> Any:
    return slab(disc(at, radius) - disc(at, 1.55), top - height, top)


def _fasteners() -> Iterator[Body]:
    for seat in plan.SEATS:
        for n, place in enumerate(plan.QUADRANT_SCREWS):
            at = plan.turned(place, plan.quadrant_turn(seat))
            yield Body(f"screw {seat}.{n}", "screws", _screw(at, 14), NYLON)
            yield Body(f"nut {seat}.{n}", "quadrant", _sleeve(at, *_NUT, -plan.PCB), NYLON)
    for n, place in enumerate(plan.HUB_SCREWS):
        at = plan.turned(place, plan.HUB_TURN)
        yield Body(f"hub screw {n}", "screws", _screw(at, 25), NYLON)
        yield Body(f"hub spacer {n}", "hub", _sleeve(at, 3.5, plan.HUB_DROP, 0), NYLON)
        yield Body(f"hub nut {n}", "hub", _sleeve(at, *_NUT, -plan.HUB_DROP - plan.PCB), NYLON)
    for n, at in enumerate(plan.POSTS):
        yield Body(f"post screw {n}", "screws", _screw(at, 14), NYLON)
        yield Body(f"post {n}", "base", _sleeve(at, 3.2, plan.DEPTH, 0), NYLON)


def _case() -> Iterator[Body]:
    for name, sheet, bottom, colour in (
        ("cover", layers.cover(), plan.COVER_UNDERSIDE, CLEAR),
        ("windows", layers.windows(), plan.SHEET, PLY),
        ("spacer", layers.spacer(), 0, PLY),
        ("base", layers.base(), -plan.DEPTH - plan.SHEET, PLY),
    ):
        yield Body(name, name, slab(sheet.material, bottom, bottom + plan.SHEET), colour)
    paper = slab(layers.cover().material, 2 * plan.SHEET, plan.COVER_UNDERSIDE)
    yield Body("artwork", "artwork", paper, NYLON)
    for side in range(4):
        flat = slab(layers.wall(side).material, -plan.SHEET / 2, plan.SHEET / 2)
        upright = flat.rotate((90, 0, 0)).translate((0, -plan.WALL_CENTRE, 0))
        yield Body(f"wall {side}", "base", upright.rotate((0, 0, 90 * side)), PLY)
    floor = plan.PI_SPACER - plan.DEPTH
    yield Body("Pi", "base", slab(box(*plan.PI_BOX), floor, floor + _PI_HEIGHT), BOARD_GREEN)


def dome_bodies(pressed: float = 0) -> list[Body]:
    carrier = printed.carrier().translate((0, 0, printed.CARRIER_UNDERSIDE - pressed))
    dome = printed.dome().translate((0, 0, printed.DOME_SEAT - pressed))
    return [
        Body("carrier", "carrier", carrier.rotate((0, 0, plan.HUB_TURN)), NYLON),
        Body("dome", "dome", dome, CLEAR),
    ]


def pegs(sites: list[plan.HoleSite]) -> list[Body]:
    shapes = [printed.peg(seat) for seat in plan.SEATS]
    return [
        Body(
            f"peg {site.hole.name}",
            "pegs",
            shapes[site.hole.row // 2].translate((*site.at, plan.PEG_HOVER)),
            SEAT_COLOURS[site.hole.row // 2],
        )
        for site in sites
    ]


def fixed_bodies(routed_hub: Routed, routed_quadrant: Routed) -> list[Body]:
    """Everything that does not move in play."""
    bodies = [*_case(), *_fasteners()]
    middle = list(_board(hub.circuit(), routed_hub, -plan.HUB_DROP))
    bodies += _turned(middle, "hub", plan.HUB_TURN)
    quarter = list(_board(quadrant.circuit(), routed_quadrant, 0))
    for seat in plan.SEATS:
        bodies += _turned(quarter, f"quadrant {seat}", plan.quadrant_turn(seat))
    return bodies
