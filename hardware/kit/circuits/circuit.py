"""A circuit board before it is routed: parts, nets, supply tracks and lettering."""

from dataclasses import dataclass

from shapely import Polygon

from ..plan import Point, beside
from . import parts

SUPPLY = "+5V"
GROUND = "GND"


@dataclass(frozen=True)
class Part:
    ref: str
    kind: parts.Kind
    at: Point  # the middle of its pads
    nets: dict[str, str]  # by pin name
    angle: float = 0
    under: bool = False

    @property
    def pad_nets(self) -> dict[str, str]:
        return {pad: net for pin, net in self.nets.items() for pad in self.kind.pad(pin)}


@dataclass(frozen=True)
class Track:
    net: str
    points: tuple[Point, ...]
    width: float
    under: bool = False


@dataclass(frozen=True)
class Label:
    text: str
    at: Point
    size: float = 1.0
    angle: float = 0
    under: bool = False


@dataclass(frozen=True)
class Circuit:
    """The top is poured with +5V and the underside with ground."""

    name: str
    outline: Polygon
    screws: tuple[Point, ...]
    parts: tuple[Part, ...]
    tracks: tuple[Track, ...]
    labels: tuple[Label, ...]

    def part(self, ref: str) -> Part:
        return next(part for part in self.parts if part.ref == ref)


def pixel(number: int, at: Point, angle: float, din: str, dout: str) -> list[Part]:
    """A pixel and its decoupling capacitor."""
    nets = {"VDD": SUPPLY, "VSS": GROUND, "DIN": din, "DOUT": dout}
    capacitor = beside(at, (-0.4, 3.75), angle)
    return [
        Part(f"LED{number}", parts.PIXEL, at, nets, angle),
        Part(f"C{number}", parts.DECOUPLER, capacitor, {"1": SUPPLY, "2": GROUND}, angle),
    ]


def ribbon_header(
    ref: str, at: Point, angle: float, nets: dict[str, str], reach: float
) -> tuple[Part, list[Track]]:
    """A header on the underside, with wide tracks on its supply pins.

    Before turning by the angle, the ground tracks run towards -y as far as the reach.
    """
    nets = {"GND": GROUND, **{f"C{n}": f"COL{n}" for n in range(8)}, **nets}

    def track(net: str, under: bool, *offsets: Point) -> Track:
        return Track(net, tuple(beside(at, offset, angle) for offset in offsets), 1.2, under)

    rail = (-8.89, -1.27), (-8.89, -3.7), (11.4, -3.7), (11.4, 1.27), (8.89, 1.27)
    return Part(ref, parts.RIBBON, at, nets, angle + 90, under=True), [
        track(nets["5V"], False, *rail),
        track(GROUND, True, (8.89, -1.27), (8.89, -reach)),
        track(GROUND, True, (-8.89, 1.27), (-11.4, 1.27), (-11.4, -reach)),
    ]
