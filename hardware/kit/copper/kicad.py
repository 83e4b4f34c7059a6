"""KiCad's units and shapes, to and from ours."""

from typing import Any

import pcbnew
from shapely import Polygon, make_valid, union_all
from shapely.geometry.base import BaseGeometry

from ..plan import Point

COPPER = (pcbnew.F_Cu, pcbnew.B_Cu)
SILK = (pcbnew.F_SilkS, pcbnew.B_SilkS)
_ORIGIN = (148.0, 200.0)  # keeps both boards on KiCad's A3 sheet


def nm(length: float) -> int:
    return round(length * 1000) * 1000


def to_kicad(point: Point) -> Any:
    return pcbnew.wxPoint(nm(_ORIGIN[0] + point[0]), nm(_ORIGIN[1] - point[1]))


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
