"""`python -m kit FOLDER` writes every file of the kit."""

import sys
from pathlib import Path

from trouble_pi import config
from trouble_pi.common.errors import Problem

from . import builds, order, starter
from .body import files, fittings, pictures, plan, prints
from .body.fittings import WHITE
from .body.render import Body
from .circuits import fabrication, fitted, schematic_page, step
from .circuits.design import Design
from .circuits.kicad import SOURCES
from .circuits.schematic import Schematic
from .drawing import save_pdf, save_png
from .paper import card, wiring


def _starter(out: Path) -> None:
    order.write(starter.bom.lines(), out / "bom.csv")
    save_pdf(out / "sheet.pdf", *starter.sheet.halves())
    save_png(starter.sheet.whole().image(60), out / "sheet.png")
    save_png(starter.pictures.peg_cut_open().image(150), out / "peg.png")
    save_pdf(out / "drilling.pdf", starter.pictures.drilling_guides())
    for n in (1, 2):
        save_png(starter.pictures.breadboard_step(n).image(130), out / f"step-{n}.png")
    save_png(starter.pictures.underside().image(100), out / "step-3.png")


def _circuit_board(design: Design, out: Path) -> None:
    name = design.name
    if mistakes := design.mistakes():
        raise Problem(f"{name}.kicad_pcb is not ready to be made:\n" + "\n".join(mistakes))
    fabrication.gerbers(design, archive := out / f"{name}-gerbers.zip")
    fabrication.assembly(design, out)
    fabrication.picture(archive, out / f"{name}-top.png", under=False)
    fabrication.picture(archive, out / f"{name}-under.png", under=True)
    save_pdf(out / f"{name}-schematic.pdf", schematic_page.drawn(design.schematic))
    step.write(design.blocks(), out / f"{name}.step")


def generate(out: Path) -> None:
    first, body, by_hand, boards = (out / n for n in ("starter", "body", "by-hand", "boards"))
    for folder in (first, body, by_hand, boards):
        folder.mkdir(parents=True, exist_ok=True)
    hub, quadrant = Design("hub"), Design("quadrant")
    _circuit_board(hub, boards)
    _circuit_board(quadrant, boards)
    _starter(first)

    classic = plan.of()
    made = files.write(classic, body, fitted.posts(quadrant))
    save_png(pictures.dome_in_pieces(made), body / "dome.png")
    save_png(pictures.peg_in_pieces(classic.board.colours[-1]), body / "peg.png")
    card.write(out)

    grams = prints.grams(classic, made)
    order.write(builds.by_hand(classic, grams), by_hand / "bom.csv")
    schematic = schematic_page.drawn(Schematic(SOURCES / "by-hand.kicad_sch"))
    save_png(schematic.image(150), by_hand / "schematic.png")
    for n, sheet in enumerate(wiring.pages(classic, config.load(board="tiles")), start=1):
        save_png(sheet.image(80), by_hand / f"wiring-{n}.png")

    order.write(builds.with_boards(classic, grams, hub, quadrant), boards / "bom.csv")
    cradle = Body("cradle", made["dome-cradle"].solid, WHITE)
    inner = [
        ("Quadrants", -170.0, fitted.quadrants(quadrant)),
        ("Cradle, hub and Pi", -265.0, [cradle, *fitted.hub(hub, classic), *fittings.pi(classic)]),
    ]
    save_png(pictures.in_pieces(classic, made, inner), body / "in-pieces.png")


if __name__ == "__main__":
    try:
        generate(Path(sys.argv[1]))
    except Problem as problem:
        sys.exit(str(problem))
