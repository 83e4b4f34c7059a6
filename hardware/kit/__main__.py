"""`python -m kit FOLDER` writes every file of the kit."""

import sys
from pathlib import Path

from . import bom, starter
from .body import assembly, layers, printed, render
from .circuits import hub, quadrant, schematic
from .copper import fabrication, pcb
from .copper.readback import Routed
from .drawing import save_pdf, save_png
from .paper import artwork, card, handwired


def generate_starter(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    fabrication.write_csv(out / "bom.csv", starter.bom.rows())
    save_pdf(out / "sheet.pdf", *starter.sheet.halves())
    save_png(starter.sheet.whole().image(60), out / "sheet.png")
    for step in (1, 2):
        save_png(starter.pictures.breadboard_step(step).image(130), out / f"step-{step}.png")
    save_png(starter.pictures.underside().image(100), out / "step-3.png")


def generate(out: Path) -> None:
    generate_starter(out / "starter")
    boards, laser, prints, paper, pictures = (
        out / name for name in ("boards", "laser", "print", "paper", "pictures")
    )
    for folder in (boards, laser, prints, paper, pictures):
        folder.mkdir(parents=True, exist_ok=True)

    routed = []
    for circuit in (hub.circuit(), quadrant.circuit()):
        board = pcb.write(circuit, boards)
        routed.append(Routed(board))
        if violations := routed[-1].violations():
            sys.exit(f"The {circuit.name} breaks the design rules:\n" + "\n".join(violations))
        archive = boards / f"{circuit.name}-gerbers.zip"
        fabrication.gerbers(board, archive)
        fabrication.assembly(circuit, board)
        fabrication.picture(archive, pictures / f"{circuit.name}-top.png", under=False)
        fabrication.picture(archive, pictures / f"{circuit.name}-under.png", under=True)
    save_pdf(boards / "schematic.pdf", *schematic.pages())
    bom.write(out / "bom.csv")

    for name, sheet in layers.sheets().items():
        layers.write_dxf(sheet, laser / f"{name}.dxf")
        layers.write_svg(sheet, laser / f"{name}.svg")
    for name, solid in printed.all_parts().items():
        printed.write_stl(solid, prints / f"{name}.stl")

    wiring = handwired.wiring()
    save_pdf(paper / "artwork.pdf", artwork.sheet())
    save_pdf(paper / "templates.pdf", *handwired.templates())
    save_pdf(paper / "wiring.pdf", wiring)
    save_pdf(paper / "card.pdf", card.card())
    save_png(wiring.image(130), pictures / "wiring.png")

    fixed = assembly.fixed_bodies(*routed)
    save_png(render.finished(fixed), pictures / "finished.png")
    save_png(render.exploded(fixed), pictures / "exploded.png")
    save_png(render.underside(fixed), pictures / "underside.png")
    save_png(render.printed_parts(), pictures / "printed.png")


if __name__ == "__main__":
    generate(Path(sys.argv[1]))
