"""What a board house and its assembly service need, plotted from a routed board."""

import csv
import re
import subprocess
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pcbnew
from PIL import Image, ImageOps

from ..circuits.circuit import Circuit
from .kicad import from_kicad

_LAYERS = ("F_Cu", "B_Cu", "F_Mask", "B_Mask", "F_SilkS", "B_SilkS", "F_Paste", "Edge_Cuts")
_DATED = re.compile(r"^.*(CreationDate|\bdate\b).*\n", re.MULTILINE)

# JLCPCB's reels hold these packages at another angle than KiCad's footprints.
_REEL_TURN = {"SOT-23": 180, "SOIC": 270}


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def gerbers(board_file: Path, archive: Path) -> None:
    board = pcbnew.LoadBoard(str(board_file))
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as packed:
        plotter = pcbnew.PLOT_CONTROLLER(board)
        options = plotter.GetPlotOptions()
        options.SetOutputDirectory(folder)
        options.SetPlotFrameRef(False)
        options.SetUseAuxOrigin(True)
        options.SetUseGerberProtelExtensions(True)
        options.SetUseGerberX2format(False)
        options.SetIncludeGerberNetlistInfo(False)
        options.SetSubtractMaskFromSilk(True)
        options.SetDrillMarksType(pcbnew.PCB_PLOT_PARAMS.NO_DRILL_SHAPE)
        for layer in _LAYERS:
            plotter.SetLayer(getattr(pcbnew, layer))
            plotter.OpenPlotfile(layer, pcbnew.PLOT_FORMAT_GERBER, layer)
            plotter.PlotLayer()
        plotter.ClosePlot()
        drills = pcbnew.EXCELLON_WRITER(board)
        drills.SetFormat(True)
        drills.SetOptions(False, False, board.GetDesignSettings().GetAuxOrigin(), False)
        drills.CreateDrillandMapFilesSet(folder, True, False)
        for file in sorted(Path(folder).iterdir()):
            entry = zipfile.ZipInfo(file.name)
            entry.external_attr = 0o644 << 16
            packed.writestr(entry, _DATED.sub("", file.read_text()), zipfile.ZIP_DEFLATED)


def assembly(circuit: Circuit, board_file: Path) -> None:
    """The parts list and placement of the top side's surface-mount parts, in JLCPCB's columns."""
    board = pcbnew.LoadBoard(str(board_file))
    fitted = [part for part in circuit.parts if part.kind.lcsc]
    places = [("Designator", "Mid X", "Mid Y", "Layer", "Rotation")]
    for part in fitted:
        footprint = board.FindFootprintByReference(part.ref)
        x, y = from_kicad(footprint.GetPosition())
        turn = sum(angle for name, angle in _REEL_TURN.items() if f":{name}" in part.kind.footprint)
        angle = (footprint.GetOrientationDegrees() + turn) % 360
        places.append((part.ref, f"{x:.3f}mm", f"{y:.3f}mm", "Top", f"{angle:g}"))
    write_csv(board_file.with_name(f"{circuit.name}-placement.csv"), places)
    lines = [("Comment", "Designator", "Footprint", "LCSC Part #", "Manufacturer Part")]
    for kind in dict.fromkeys(part.kind for part in fitted):
        refs = ",".join(part.ref for part in fitted if part.kind is kind)
        lines.append((kind.name, refs, kind.footprint.split(":")[1], kind.lcsc, kind.number))
    write_csv(board_file.with_name(f"{circuit.name}-assembly-bom.csv"), lines)


def picture(archive: Path, target: Path, *, under: bool, dpi: int = 200) -> None:
    """One side as the board house will make it, drawn by gerbv from the zipped files."""
    side = "B" if under else "F"
    coats = (
        ("-PTH", "#101010FF"),
        ("-NPTH", "#FFFFFFFF"),
        ("Edge_Cuts", "#E0D060FF"),
        (f"{side}_SilkS", "#FFFFFFFF"),
        (f"{side}_Mask", "#D8C690FF"),
        (f"{side}_Cu", "#2F8A4CFF"),
    )
    with TemporaryDirectory() as folder:
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(folder)
        command = ["gerbv", "-x", "png", "-a", "-B", "2", "-D", str(dpi), "-b", "#10381E"]
        for _, colour in coats:
            command += ["-f", colour]
        command += [str(next(Path(folder).glob(f"*{name}.*"))) for name, _ in coats]
        subprocess.run([*command, "-o", str(target)], check=True, capture_output=True)
    image = Image.open(target).convert("RGB")
    (ImageOps.mirror(image) if under else image).quantize(32).save(target, optimize=True)
