"""The quadrant: fifteen reeds, diodes and pixels on two rows. Four alike make the board."""

from .. import plan
from ..plan import beside
from . import parts
from .circuit import GROUND, SUPPLY, Circuit, Label, Part, Track, pixel, ribbon_header

HEADER = (38.1, 88.9)
_SPINES = (
    Track(SUPPLY, ((26.7, 92.6), (26.7, 103.5), (-40, 103.5)), 1.5),
    Track(SUPPLY, ((-17.3, 54), (-17.3, 151), (17, 151)), 1.5),
    Track(GROUND, ((49.5, 99.3), (-44, 99.3)), 1.5, under=True),
    Track(GROUND, ((-21.7, 54), (-21.7, 99.3)), 1.5, under=True),
    Track(GROUND, ((20, 99.3), (20, 147)), 1.5, under=True),
)


def _station(n: int, site: plan.HoleSite) -> list[Part]:
    din = "DIN" if n == 1 else f"PX{n}"
    dout = "DOUT" if n == len(plan.QUADRANT) else f"PX{n + 1}"
    row, column = f"ROW_{'AB'[site.hole.row]}", f"COL{site.hole.column}"
    diode = beside(site.light, (0, -4.2), site.light_angle)
    return [
        *pixel(n, site.light, site.light_angle, din, dout),
        Part(f"D{n}", parts.DIODE, diode, {"A": f"SENSE{n}", "K": row}, site.light_angle),
        Part(
            f"SW{n}",
            parts.REED,
            site.reed,
            {"1": column, "2": f"SENSE{n}"},
            site.reed_angle,
            under=True,
        ),
    ]


def hole_names(n: int) -> list[str]:
    """What the nth site is called in each seat."""
    return [plan.seat_holes(seat)[n - 1].name for seat in plan.SEATS]


def _upright(angle: float) -> float:
    return (angle + 90) % 180 - 90


def _labels(n: int, site: plan.HoleSite) -> list[Label]:
    names = hole_names(n)
    name = "{} {}\n{} {}".format(*names) if names[0][0] == "T" else names[0][1:]
    angle, reed = site.light_angle, site.reed_angle
    return [
        Label(name, beside(site.at, (-0.5, 0), angle), 1.1 if "\n" in name else 2.2),
        Label("K", beside(site.light, (-3.3, -4.2), angle), 0.8),
        Label(f"SW{n}", beside(site.reed, (0, 2.6), reed), 1, _upright(reed), under=True),
    ]


def circuit() -> Circuit:
    nets = {"5V": SUPPLY, **{pin: pin for pin in ("DIN", "DOUT", "ROW_A", "ROW_B")}}
    header, tracks = ribbon_header("J1", HEADER, 180, nets, reach=10.4)
    tracks += _SPINES
    numbered = list(enumerate(plan.QUADRANT, start=1))
    labels = [label for n, site in numbered for label in _labels(n, site)]
    labels += [
        Label("trouble-pi quadrant", (-44, 93), 2),
        Label("Track names:\nred blue\nyellow green", (-44, 86), 1.3),
        Label("Pixel's cut corner\nat the dot", (40, 80), 1.3),
        Label("J1 TO HUB", beside(HEADER, (0, -7.5)), 1.5, under=True),
        Label("Reeds: cut to 16 mm, lay flat,\ndo not bend", (-44, 90), 1.5, under=True),
    ]
    fitted = (header, *(part for n, site in numbered for part in _station(n, site)))
    return Circuit(
        "quadrant",
        plan.QUADRANT_OUTLINE,
        plan.QUADRANT_SCREWS,
        fitted,
        tuple(tracks),
        tuple(labels),
    )
