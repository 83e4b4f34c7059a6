"""The bill of materials for the recommended order. Every price is an estimate in US dollars."""

from collections import Counter
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from . import plan
from .body import layers
from .circuits import hub, parts, quadrant
from .copper.fabrication import write_csv
from .layout import BOARD

BOARDS_MADE = 5
HUBS_ASSEMBLED = 2
"""A board house's least orders. The fifth quadrant and the second hub are the spares."""

BOARDS, DISTRIBUTOR, WORKSHOP = "Board house", "Distributor", "Workshop"
_SPARES = {parts.REED: 20, parts.RIBBON: 1, parts.SWITCH: 1}


@dataclass(frozen=True)
class Line:
    source: str
    item: str
    needed: int  # for one board; none for a service or a charge
    bought: int
    price: float
    maker: str = ""
    number: str = ""
    references: str = ""

    @property
    def cost(self) -> float:
        return self.bought * self.price


def _electronics() -> list[Line]:
    on_hub, on_quadrant = hub.circuit().parts, quadrant.circuit().parts
    per_hub, per_quadrant = (Counter(p.kind for p in fitted) for fitted in (on_hub, on_quadrant))
    lines = []
    for kind in per_quadrant | per_hub:
        needed = per_hub[kind] + len(plan.SEATS) * per_quadrant[kind]
        bought = needed + _SPARES.get(kind, 0)
        if kind.lcsc:
            bought = HUBS_ASSEMBLED * per_hub[kind] + BOARDS_MADE * per_quadrant[kind]
        references = "; ".join(
            f"{name}: {' '.join(refs)}"
            for name, fitted in (("hub", on_hub), ("quadrant", on_quadrant))
            if (refs := [part.ref for part in fitted if part.kind is kind])
        )
        source = BOARDS if kind.lcsc else DISTRIBUTOR
        bought = ceil(bought / kind.pack) * kind.pack
        # The Pico's sockets take the place of the Pi's header and ribbon.
        needed *= kind is not parts.PICO
        lines.append(
            Line(source, kind.name, needed, bought, kind.price, kind.maker, kind.number, references)
        )
    return lines


def _others() -> list[Line]:
    seats, posts, hubs = len(plan.SEATS), len(plan.POSTS), len(plan.HUB_SCREWS)
    screws, pegs = seats * len(plan.QUADRANT_SCREWS), seats * BOARD.pegs
    plywood = len(layers.sheets()) - 1
    magnet = (
        f"Magnet, N42 disc {plan.MAGNET_DIAMETER:g} x {plan.MAGNET_HEIGHT:g} mm, poles on its faces"
    )
    # fmt: off
    return [
        Line(BOARDS, "Quadrant circuit board", seats, BOARDS_MADE, 3.60),
        Line(BOARDS, "Hub circuit board", 1, BOARDS_MADE, 2.40),
        Line(BOARDS, "Dome, clear resin print", 1, 1, 7.00),
        Line(BOARDS, "Assembly of a design: set-up, stencil, feeders, joints", 0, 2, 48.00),
        Line(BOARDS, "Shipping", 0, 1, 30.00),
        Line(DISTRIBUTOR, "Supply, 5 V 4 A, 5.5 x 2.1 mm plug, centre positive", 1, 1, 16.00,
             "Mean Well", "GST25U05-P1J (US) or GST25E05-P1J (EU)"),
        Line(DISTRIBUTOR, "Panel jack, 5.5 x 2.1 mm, 5 A", 1, 1, 4.00, "Switchcraft", "722A"),
        Line(DISTRIBUTOR, "Ribbon, 16-way, 200 mm, keyed IDC sockets", seats, seats + 1, 1.00),
        Line(DISTRIBUTOR, "Ribbon for a Pi, 40-way, 300 mm, keyed IDC sockets", 1, 1, 3.00),
        Line(DISTRIBUTOR, "Wire, 20 AWG, red and black pair, 0.5 m", 1, 1, 1.00),
        Line(DISTRIBUTOR, "Shipping", 0, 1, 8.00),
        Line(WORKSHOP, magnet, pegs, 20, 0.20),
        Line(WORKSHOP, "Screw, nylon, M3 x 14", screws + posts, 50, 0.05),
        Line(WORKSHOP, "Screw, nylon, M3 x 25", hubs, 10, 0.08),
        Line(WORKSHOP, "Screw, nylon, M3 x 8", posts, 10, 0.05),
        Line(WORKSHOP, "Nut, nylon, M3", screws + hubs, 50, 0.03),
        Line(WORKSHOP, f"Spacer, nylon, M3 x {plan.HUB_DROP:g}, at most 7 mm wide", hubs, 10, 0.08),
        Line(WORKSHOP, f"Post, nylon, M3 x {plan.DEPTH:g}, female at both ends", posts, 10, 0.25),
        Line(WORKSHOP, f"Screw M2.5 x 12, nut and {plan.PI_SPACER:g} mm spacer", 4, 10, 0.15),
        Line(WORKSHOP, "Rubber foot, stick-on, 4 mm or taller", 4, 8, 0.10),
        Line(WORKSHOP, "Plywood, 3 mm, 300 x 300 mm", plywood, plywood + 1, 2.00),
        Line(WORKSHOP, "Clear acrylic, 3 mm, 300 x 300 mm", 1, 1, 5.00),
        Line(WORKSHOP, "Artwork, A3 colour print on plain paper", 1, 2, 1.00),
        Line(WORKSHOP, "Filament in five colours, 10 g", 9, 12, 0.25),
        Line(WORKSHOP, "Laser cutting, one hour", 0, 1, 30.00),
        Line(WORKSHOP, "Use of a filament printer", 0, 1, 10.00),
        Line(WORKSHOP, "Shipping of magnets, fasteners and sheets", 0, 1, 12.00),
    ]
    # fmt: on


def lines() -> list[Line]:
    return sorted([*_electronics(), *_others()], key=lambda line: line.source)


def parts_for_one() -> float:
    return sum(line.needed * line.price for line in lines())


def total(source: str = "") -> float:
    return sum(line.cost for line in lines() if source in line.source)


def write(path: Path) -> None:
    heading = "Source,Item,Maker,Part number,References,Needed,Buy,Estimated USD each,Estimated USD"
    rows = [
        (
            *(line.source, line.item, line.maker, line.number, line.references),
            *(line.needed, line.bought, f"{line.price:.3f}", f"{line.cost:.2f}"),
        )
        for line in lines()
    ]
    write_csv(path, [heading.split(","), *rows, ("", "Total", *[""] * 6, f"{total():.2f}")])
