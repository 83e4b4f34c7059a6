"""KiCad's footprints, and the two that its library lacks."""

import os
from itertools import pairwise
from pathlib import Path
from typing import Any

import pcbnew

from .. import plan
from ..circuits import parts
from ..plan import Point
from .kicad import nm

LIBRARY = Path(os.environ.get("KICAD6_FOOTPRINT_DIR", "/usr/share/kicad/footprints"))
SCREW = "MountingHole:MountingHole_3.2mm_M3"


def _point(x: float, y: float) -> Any:
    return pcbnew.wxPoint(nm(x), nm(y))


def _line(footprint: Any, layer: int, points: list[Point], width: float = 0.15) -> None:
    for start, end in pairwise(points):
        line = pcbnew.FP_SHAPE(footprint)
        line.SetLayer(layer)
        line.SetWidth(nm(width))
        line.SetStart0(_point(*start))
        line.SetEnd0(_point(*end))
        line.SetDrawCoord()
        footprint.Add(line)


def _frame(footprint: Any, layer: int, x: float, y: float) -> None:
    _line(footprint, layer, [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)])


def _pad(footprint: Any, number: int, at: Point, size: Point, drill: float = 0) -> None:
    pad = pcbnew.PAD(footprint)
    pad.SetNumber(str(number))
    pad.SetSize(pcbnew.wxSize(nm(size[0]), nm(size[1])))
    pad.SetDrillSize(pcbnew.wxSize(nm(drill), nm(drill)))
    pad.SetShape(pcbnew.PAD_SHAPE_CIRCLE if drill and number > 1 else pcbnew.PAD_SHAPE_RECT)
    pad.SetAttribute(pcbnew.PAD_ATTRIB_PTH if drill else pcbnew.PAD_ATTRIB_SMD)
    pad.SetLayerSet(pad.PTHMask() if drill else pad.SMDMask())
    pad.SetPos0(_point(*at))
    pad.SetPosition(_point(*at))
    footprint.Add(pad)


def _reed(footprint: Any) -> None:
    """Takes a cut MDSR-10, and covers the land pattern of the surface-mount MDSM-10."""
    length, width = plan.REED_GLASS
    footprint.SetAttributes(pcbnew.FP_SMD)
    for number, x in ((1, -7.2), (2, 7.2)):
        _pad(footprint, number, (x, 0), (3.2, 1.8))
    _frame(footprint, pcbnew.F_SilkS, length / 2, width / 2 + 0.2)
    _frame(footprint, pcbnew.F_CrtYd, 9.05, 1.35)


def _pico(footprint: Any) -> None:
    """No courtyard: it straddles the Pi's header on purpose."""
    footprint.SetAttributes(pcbnew.FP_THROUGH_HOLE)
    for n in range(20):
        y = (n - 9.5) * 2.54
        _pad(footprint, 1 + n, (-8.89, y), (1.7, 1.7), 1.0)
        _pad(footprint, 40 - n, (8.89, y), (1.7, 1.7), 1.0)
    for side in (-1, 1):
        inner, outer = side * 7.5, side * 10.4
        corners = [(inner, -25.5), (outer, -25.5), (outer, 25.5), (inner, 25.5), (inner, -25.5)]
        _line(footprint, pcbnew.F_SilkS, corners)
    _line(footprint, pcbnew.F_SilkS, [(-3, -30.5), (0, -33), (3, -30.5)], 0.4)
    _frame(footprint, pcbnew.F_Fab, 10.5, 25.5)


def _mark_cut_corner(footprint: Any) -> None:
    """The library marks pin 1, but the part's own mark is at pin 3: that invites a wrong turn."""
    for item in list(footprint.GraphicalItems()):
        if item.GetLayer() == pcbnew.F_SilkS:
            item.SetLayer(pcbnew.F_Fab)
    _line(footprint, pcbnew.F_SilkS, [(2.95, 2.75), (2.96, 2.75)], 0.7)
    for y in (-2.65, 2.65):
        _line(footprint, pcbnew.F_SilkS, [(-1.4, y), (1.4, y)])


def load(board: Any, name: str) -> Any:
    library, item = name.split(":")
    if library == "kit":
        footprint = pcbnew.FOOTPRINT(board)
        {parts.REED.footprint: _reed, parts.PICO.footprint: _pico}[name](footprint)
    else:
        footprint = pcbnew.FootprintLoad(str(LIBRARY / f"{library}.pretty"), item)
    if name == parts.PIXEL.footprint:
        _mark_cut_corner(footprint)
    footprint.SetFPID(pcbnew.LIB_ID(library, item))
    return footprint
