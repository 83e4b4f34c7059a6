"""KiCad's units and shapes, as ours. A board's origin is 200 mm across its sheet and 130 down."""

import re
from pathlib import Path
from typing import Any

import pcbnew
from shapely import Polygon, make_valid, union_all
from shapely.geometry.base import BaseGeometry

from trouble_pi.common.errors import Problem

from ..geometry import Point

COPPER = (pcbnew.F_Cu, pcbnew.B_Cu)
SOURCES = Path(__file__).parents[2] / "kicad"
_ORIGIN = (200.0, 130.0)
_LAST_FORMAT = 20211123


def refuse_newer(path: Path) -> None:
    version = re.search(r"\(version (\d+)\)", path.read_text("utf-8"))
    if not version or int(version[1]) > _LAST_FORMAT:
        raise Problem(
            f"{path.name} was not saved by KiCad 6, which is the one that the kit can read. "
            "Edit it in KiCad 6, or plot the board house's files from the KiCad that saved it."
        )


def from_kicad(point: Any) -> Point:
    return round(point.x / 1e6 - _ORIGIN[0], 6), round(_ORIGIN[1] - point.y / 1e6, 6)


def shape(polygons: Any) -> BaseGeometry:
    def ring(chain: Any) -> list[Point]:
        return [from_kicad(chain.CPoint(n)) for n in range(chain.PointCount())]

    return union_all(
        [
            make_valid(
                Polygon(
                    ring(polygons.Outline(n)),
                    [ring(polygons.Hole(n, hole)) for hole in range(polygons.HoleCount(n))],
                ),
                method="structure",
            )
            for n in range(polygons.OutlineCount())
        ]
    )


def pad_shape(pad: Any) -> BaseGeometry:
    return shape(pad.GetEffectivePolygon())


def pad_layers(pad: Any) -> tuple[int, ...]:
    return tuple(n for n, layer in enumerate(COPPER) if pad.IsOnLayer(layer))
