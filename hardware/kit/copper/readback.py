"""A routed board as it would be made: joins come from the copper's shape, never from net names."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pcbnew
import shapely
from scipy.cluster.hierarchy import DisjointSet
from shapely.geometry.base import BaseGeometry

from ..plan import Point
from .kicad import COPPER, from_kicad, pad_layers, pad_shape, shape
from .pcb import pads_middle


@dataclass(frozen=True)
class Pad:
    number: str
    at: Point
    outline: BaseGeometry
    layers: tuple[int, ...]


@dataclass(frozen=True)
class Fitted:
    value: str
    at: Point
    under: bool
    body: BaseGeometry
    pads: tuple[Pad, ...]

    def pad(self, number: int | str) -> Pad:
        return next(pad for pad in self.pads if pad.number == str(number))


def _fitted(footprint: Any) -> Fitted:
    pads = [
        Pad(pad.GetNumber(), from_kicad(pad.GetPosition()), pad_shape(pad), pad_layers(pad))
        for pad in footprint.Pads()
        if pad_layers(pad)
    ]
    pads.sort(key=lambda pad: (int(pad.number), pad.at))
    under = footprint.IsFlipped()
    footprint.BuildCourtyardCaches()
    body = shape(footprint.GetCourtyard(pcbnew.B_CrtYd if under else pcbnew.F_CrtYd))
    if body.is_empty:
        body = shapely.union_all([pad.outline for pad in pads]).envelope.buffer(0.8).envelope
    return Fitted(footprint.GetValue(), from_kicad(pads_middle(footprint)), under, body, (*pads,))


class Routed:
    def __init__(self, path: Path) -> None:
        self.board = pcbnew.LoadBoard(str(path))
        footprints = sorted(self.board.GetFootprints(), key=lambda f: f.GetReference())
        holes = [f for f in footprints if f.GetReference().startswith("H")]
        self.screws = [from_kicad(hole.GetPosition()) for hole in holes]
        self.parts = {f.GetReference(): _fitted(f) for f in footprints if f not in holes}

    @cached_property
    def outline(self) -> BaseGeometry:
        polygons = pcbnew.SHAPE_POLY_SET()
        self.board.GetBoardPolygonOutlines(polygons)
        return shape(polygons)

    @cached_property
    def pieces(self) -> list[tuple[int, BaseGeometry]]:
        """Each unbroken piece of copper, with its layer."""
        found = []
        for n, layer in enumerate(COPPER):
            polygons = pcbnew.SHAPE_POLY_SET()
            self.board.ConvertBrdLayerToPolygonalContours(layer, polygons)
            found += [(n, piece) for piece in shapely.get_parts(shape(polygons))]
        return found

    @cached_property
    def plated_holes(self) -> list[Point]:
        vias = (item for item in self.board.GetTracks() if item.GetClass() == "PCB_VIA")
        pads = (pad for part in self.parts.values() for pad in part.pads if len(pad.layers) == 2)
        return sorted([*(from_kicad(via.GetPosition()) for via in vias), *(p.at for p in pads)])

    def _piece(self, layer: int, at: Point) -> int:
        return next(
            n
            for n, (side, piece) in enumerate(self.pieces)
            if side == layer and shapely.contains_xy(piece, *at)
        )

    @cached_property
    def _joined(self) -> Any:
        joined = DisjointSet(range(len(self.pieces)))
        for at in self.plated_holes:
            joined.merge(self._piece(0, at), self._piece(1, at))
        return joined

    def island(self, pad: Pad) -> int:
        """The same number for all pads that copper joins."""
        return int(self._joined[self._piece(pad.layers[0], pad.at)])

    def copper(self, pad: Pad, layer: int) -> BaseGeometry:
        """All copper on a layer that is joined to a pad."""
        members = sorted(self._joined.subset(self.island(pad)))
        return shapely.union_all([self.pieces[n][1] for n in members if self.pieces[n][0] == layer])

    def violations(self) -> list[str]:
        """KiCad's errors, warnings and unconnected pads. Its call reports success regardless."""
        with TemporaryDirectory() as folder:
            report = Path(folder) / "drc.txt"
            pcbnew.WriteDRCReport(self.board, str(report), pcbnew.EDA_UNITS_MILLIMETRES, True)
            text = report.read_text()
        if "End of Report" not in text:
            raise RuntimeError("KiCad did not finish its design rule check")
        return re.findall(r"^\[.*(?:\n    .*)*", text, re.MULTILINE)
