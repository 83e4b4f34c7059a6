"""Turns a circuit into a placed, routed and poured KiCad board."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import pcbnew
import shapely

from ..circuits.circuit import GROUND, SUPPLY, Circuit, Label, Part, Track
from ..plan import Point
from . import footprints, router
from .kicad import COPPER, SILK, from_kicad, nm, pad_layers, pad_shape, to_kicad

SCREW_KEEP_OUT = 3.6
"""No copper under a nut or a spacer."""

_PROJECT = {
    "board": {
        "design_settings": {
            "rules": {
                "min_clearance": router.CLEARANCE,
                "min_copper_edge_clearance": 0.5,
                "min_hole_clearance": 0.25,
                "min_hole_to_hole": 0.5,
                "min_through_hole_diameter": router.VIA_DRILL,
                "min_track_width": router.WIDTH,
                "min_via_annular_width": 0.15,
                "min_via_diameter": router.VIA,
            }
        }
    },
    "net_settings": {"classes": [{"name": "Default", "clearance": router.CLEARANCE}]},
}


def _net(board: Any, name: str) -> Any:
    if board.FindNet(name) is None:
        board.Add(pcbnew.NETINFO_ITEM(board, name))
    return board.FindNet(name)


def pads_middle(footprint: Any) -> Any:
    places = [pad.GetPosition() for pad in footprint.Pads() if pad_layers(pad)]
    xs, ys = [place.x for place in places], [place.y for place in places]
    return pcbnew.wxPoint((min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2)


def _add_footprint(board: Any, name: str, ref: str, value: str) -> Any:
    footprint = footprints.load(board, name)
    board.Add(footprint)
    footprint.SetReference(ref)
    footprint.SetValue(value)
    for text in (footprint.Reference(), footprint.Value()):
        text.SetLayer(pcbnew.F_Fab)
        text.SetVisible(False)
    return footprint


def _place(board: Any, part: Part) -> None:
    footprint = _add_footprint(board, part.kind.footprint, part.ref, part.kind.name)
    middle = pads_middle(footprint)
    if part.under:
        footprint.Flip(middle, True)
    footprint.Rotate(middle, part.angle * 10)
    footprint.Move(to_kicad(part.at) - middle)
    for pad in sorted(footprint.Pads(), key=lambda pad: pad.GetNumber()):
        if net := part.pad_nets.get(pad.GetNumber()):
            pad.SetNet(_net(board, net))


def lay(board: Any, track: Track) -> None:
    for start, end in pairwise(track.points):
        segment = pcbnew.PCB_TRACK(board)
        segment.SetStart(to_kicad(start))
        segment.SetEnd(to_kicad(end))
        segment.SetWidth(nm(track.width))
        segment.SetLayer(COPPER[track.under])
        segment.SetNet(_net(board, track.net))
        board.Add(segment)


def _drill(board: Any, net: str, at: Point) -> None:
    via = pcbnew.PCB_VIA(board)
    via.SetPosition(to_kicad(at))
    via.SetWidth(nm(router.VIA))
    via.SetDrill(nm(router.VIA_DRILL))
    via.SetNet(_net(board, net))
    board.Add(via)


def _letter(board: Any, label: Label) -> None:
    text = pcbnew.PCB_TEXT(board)
    text.SetText(label.text)
    text.SetPosition(to_kicad(label.at))
    text.SetTextSize(pcbnew.wxSize(nm(label.size), nm(label.size)))
    text.SetTextThickness(nm(max(0.15, label.size / 7)))
    text.SetTextAngle(label.angle * 10)
    text.SetLayer(SILK[label.under])
    text.SetMirrored(label.under)
    board.Add(text)


def _edge(board: Any, outline: shapely.Polygon) -> None:
    for start, end in pairwise(outline.exterior.coords):
        line = pcbnew.PCB_SHAPE(board)
        line.SetStart(to_kicad((start[0], start[1])))
        line.SetEnd(to_kicad((end[0], end[1])))
        line.SetLayer(pcbnew.Edge_Cuts)
        line.SetWidth(nm(0.1))
        board.Add(line)


def _pour(board: Any, outline: shapely.Polygon, net: str, layer: int) -> None:
    zone = pcbnew.ZONE(board)
    zone.SetLayer(layer)
    zone.SetNet(_net(board, net))
    zone.SetLocalClearance(nm(0.25))
    zone.SetMinThickness(nm(0.25))
    zone.SetThermalReliefGap(nm(0.3))
    zone.SetThermalReliefSpokeWidth(nm(0.5))
    zone.Outline().NewOutline()
    for x, y in outline.buffer(-0.6, join_style="mitre").exterior.coords[:-1]:
        corner = to_kicad((x, y))
        zone.Outline().Append(corner.x, corner.y)
    board.Add(zone)


def _route(board: Any, circuit: Circuit) -> None:
    copper = [
        router.Copper(pad.GetNetname(), pad_shape(pad), pad_layers(pad))
        for pad in sorted(board.GetPads(), key=lambda pad: from_kicad(pad.GetPosition()))
        if pad_layers(pad)
    ]
    for track in circuit.tracks:
        outline = shapely.LineString(track.points).buffer(track.width / 2)
        copper.append(router.Copper(track.net, outline, (int(track.under),), is_pad=False))
    nuts = shapely.MultiPoint(circuit.screws).buffer(SCREW_KEEP_OUT - 0.5)
    tracks, vias = router.route(circuit.outline - nuts, copper)
    for track in (*circuit.tracks, *tracks):
        lay(board, track)
    for net, at in vias:
        _drill(board, net, at)


def write(circuit: Circuit, folder: Path) -> Path:
    path = folder / f"{circuit.name}.kicad_pcb"
    project = path.with_suffix(".kicad_pro")
    pcbnew.KIID.SeedGenerator(1)
    board = pcbnew.CreateEmptyBoard()
    board.GetDesignSettings().SetAuxOrigin(to_kicad((0, 0)))
    _edge(board, circuit.outline)
    for part in circuit.parts:
        _place(board, part)
    for n, at in enumerate(circuit.screws, start=1):
        screw = _add_footprint(board, footprints.SCREW, f"H{n}", "M3")
        screw.SetPosition(to_kicad(at))
        screw.Pads()[0].SetLocalClearance(nm(SCREW_KEEP_OUT - 1.6))
    for label in circuit.labels:
        _letter(board, label)
    _route(board, circuit)
    for net, layer in zip((SUPPLY, GROUND), COPPER, strict=True):
        _pour(board, circuit.outline, net, layer)
    pcbnew.SaveBoard(str(path), board, True)
    project.write_text(json.dumps(_PROJECT, indent=2) + "\n")
    # The filler takes its clearances from the project, which only a loaded board has.
    board = pcbnew.LoadBoard(str(path))
    pcbnew.ZONE_FILLER(board).Fill(board.Zones())
    pcbnew.SaveBoard(str(path), board, True)
    return path
