"""What the starter needs, beyond a Pi and things from the kitchen. Prices are in US dollars."""

from collections import Counter

from . import plan
from .wiring import leads


def jumpers() -> Counter[int]:
    """How many wires there are with no, one and two socket ends."""

    def is_socket(end: str) -> bool:
        return end.startswith(("pi ", *(f"{site.name} " for site in plan.SITES)))

    wires = (lead for lead in leads() if not lead.part and not lead.end.startswith("button"))
    return Counter(is_socket(wire.start) + is_socket(wire.end) for wire in wires)


def lines() -> list[tuple[str, int, int, float]]:
    """Each item, with how many are needed, how many are in the usual pack, and its price."""
    wires, (diameter, height) = jumpers(), plan.MAGNET
    length, pegs = f"{plan.JUMPER:g} mm", plan.BOARD.pegs * len(plan.BOARD.seats)
    string = f"WS2812B string, 5 V, a pixel every {plan.STRING_PITCH:g} mm, with a plug"
    return [
        (string, plan.CONFIG.wiring.length, 50, 6.00),
        ("Reed switch, glass 2 x 14 mm, normally open, 10 to 15 AT", len(plan.SITES), 20, 3.00),
        (f"Magnet, N42 disc {diameter:g} x {height:g} mm, poles on its faces", pegs, 20, 2.00),
        ("Arcade button, 30 mm, with two push-on leads that end in pins", 1, 1, 2.00),
        ("Breadboard, 400 points", 1, 1, 1.50),
        (f"Jumper wire, socket to socket, {length}", wires[2], 20, 1.50),
        (f"Jumper wire, socket to pin, {length}", wires[1], 40, 2.00),
        ("Jumper wire, pin to pin, 100 mm", wires[0], 10, 1.00),
        ("74AHCT125, DIP-14", 1, 1, 1.00),
        ("Piezo sounder, passive", 1, 1, 0.50),
        ("Resistors, 330 ohms and 1 kilohm", 2, 20, 1.00),
        ("Shipping from a marketplace, at its slowest", 0, 1, 3.00),
    ]


def total() -> float:
    return sum(price for *_, price in lines())


def rows() -> list[tuple[object, ...]]:
    listed = [
        (item, needed, pack, f"{price:.2f}", "estimated") for item, needed, pack, price in lines()
    ]
    heading = ("Item", "Needed", "Buy", "USD", "Price is")
    return [heading, *listed, ("Total", "", "", f"{total():.2f}", "estimated")]
