"""The hub: the die, the dome's switches, power, and the way to a Pi or a Pico."""

from dataclasses import replace
from math import atan2, degrees

from trouble_pi.boards import COLOURS

from .. import layout, plan
from ..plan import Point, beside
from . import parts
from .circuit import GROUND, SUPPLY, Circuit, Label, Part, Track, pixel, ribbon_header

LOGIC = "+3V3"
CONTROLLER = (-60.96, 0.0)
HEADERS = (
    ((19.05, -46.99), 180),
    ((-19.05, -46.99), 180),
    ((-19.05, 46.99), 0),
    ((19.05, 46.99), 0),
)
MATRIX = 25


def _two(ref: str, kind: parts.Kind, at: Point, one: str, two: str, angle: float = 0) -> Part:
    return Part(ref, kind, at, dict(zip(kind.pins, (one, two), strict=True)), angle)


def _pixels() -> list[Part]:
    found = []
    for n, (x, y) in enumerate(plan.DOME_PIXELS):
        angle = 180 if n < MATRIX else round(degrees(atan2(y, x))) + 90
        dout = "CHAIN1" if n == len(plan.DOME_PIXELS) - 1 else f"PX{n + 1}"
        found += pixel(n + 1, (round(x, 2), round(y, 2)), angle, f"PX{n}", dout)
    return found


def _signals(prefix: str, *pins: int) -> dict[str, str]:
    nets = [*(f"ROW{n}" for n in range(8)), *(f"COL{n}" for n in range(8)), "DOME", "DATA", "BUZZ"]
    return {"3V3": LOGIC, "GND": GROUND} | {
        f"{prefix}{pin}": net for pin, net in zip(pins, nets, strict=True)
    }


def _controllers() -> list[Part]:
    """The Pico straddles the Pi's header, so only one can be plugged in. Neither gets our 5 V."""
    pi = _signals(
        "GPIO",
        *layout.ROW_PINS,
        *layout.COLUMN_PINS,
        *(layout.DOME_PIN, layout.PIXEL_PIN, layout.BUZZER_PIN),
    )
    pico = _signals(
        "GP",
        *layout.PICO_ROW_PINS,
        *layout.PICO_COLUMN_PINS,
        *(layout.PICO_DOME_PIN, layout.PICO_PIXEL_PIN, layout.PICO_BUZZER_PIN),
    )
    return [
        Part("J5", parts.PI, CONTROLLER, pi, under=True),
        Part("J6", parts.PICO, CONTROLLER, pico, under=True),
    ]


def _sensing() -> list[Part]:
    lines = [*(f"COL{n}" for n in range(8)), "DOME"]
    pull_ups = (
        _two(f"R{n + 1}", parts.R_10K, (-72.39 + 2.54 * n, 48.26), line, LOGIC, 90)
        for n, line in enumerate(lines)
    )
    switches = (
        _two(f"SW{n}", parts.SWITCH, at, "DOME", GROUND) for n, at in enumerate(plan.SWITCHES, 1)
    )
    return [*pull_ups, *switches]


def _shifter() -> list[Part]:
    idle = dict.fromkeys(("1OE", "2OE", "3OE", "4OE", "2A", "3A", "4A", "GND"), GROUND)
    nets = {"1A": "DATA", "1Y": "DATA_5V", "VCC": SUPPLY, **idle}
    return [
        Part("U1", parts.SHIFTER, (-45.085, 0), nets),
        _two("C38", parts.DECOUPLER, (-43.4, 6), GROUND, SUPPLY),
        _two("R10", parts.R_10K, (-46.99, 12.7), "DATA", GROUND),
        _two("R11", parts.R_330, (-21, 9), "DATA_5V", "PX0", 90),
    ]


def _buzzer() -> list[Part]:
    drive = {"B": "BASE", "E": GROUND, "C": "PIEZO"}
    return [
        replace(_two("BZ1", parts.BUZZER, (62, -40), SUPPLY, "PIEZO"), under=True),
        Part("Q2", parts.TRANSISTOR, (60, -50), drive),
        _two("R12", parts.R_1K, (54, -48), "BUZZ", "BASE"),
        _two("R13", parts.R_10K, (54, -52), GROUND, "BASE"),
        _two("R14", parts.R_1K, (66, -50), "PIEZO", SUPPLY),
    ]


def _power() -> tuple[list[Part], list[Track]]:
    fitted = [
        replace(_two("J7", parts.TERMINAL, (69, 0), "VIN", GROUND, 90), under=True),
        _two("F5", parts.MAIN_FUSE, (66.86, 10), "VIN", "FUSED", 180),
        Part("Q1", parts.MOSFET, (54, 10), {"G": "GATE", "D": "FUSED", "S": SUPPLY}),
        _two("R15", parts.R_10K, (49.3, 17), "GATE", GROUND, 90),
        replace(_two("C39", parts.BULK, (52, -12), SUPPLY, GROUND), under=True),
        _two("R16", parts.R_330, (56.5, 50.8), "LAMP", SUPPLY),
        _two("D1", parts.LAMP, plan.POWER_LAMP, GROUND, "LAMP"),
    ]
    return fitted, [
        Track("VIN", ((69, 2.54), (69, 9.5)), 2.6),
        Track("FUSED", ((64.5, 10), (57, 10)), 3.0),
        Track(SUPPLY, ((49.3, 7.4), (49.3, 2), (41, 2)), 2.4),
        Track(SUPPLY, ((-21.19, 36), (41, 36), (41, -36), (-16.91, -36)), 2.2),
        Track(GROUND, ((69, -2.54), (36, -2.54)), 2.6, under=True),
        Track(GROUND, ((-30.45, 31.2), (36, 31.2), (36, -31.2), (-27.94, -31.2)), 2.2, under=True),
    ]


def _branch(seat: int) -> tuple[list[Part], list[Track], list[Label]]:
    """A quadrant's header, behind a fuse that trips below what its ribbon can carry."""
    (at, angle), n = HEADERS[seat], seat + 1
    nets = {
        "5V": f"+5V_Q{n}",
        "ROW_A": f"ROW{2 * seat}",
        "ROW_B": f"ROW{2 * seat + 1}",
        "DIN": f"CHAIN{n}",
    }
    if seat != plan.SEATS[-1]:
        nets["DOUT"] = f"CHAIN{n + 1}"
    header, tracks = ribbon_header(f"J{n}", at, angle, nets, reach=15.79)
    for net, x, ends in ((nets["5V"], 2.14, (-6.6, -3.7)), (SUPPLY, -2.14, (-6.6, -10.99))):
        tracks.append(Track(net, tuple(beside(at, (x, y), angle) for y in ends), 1.2))
    place = beside(at, (0, -6.6), angle)
    fuse = _two(f"F{n}", parts.BRANCH_FUSE, place, SUPPLY, nets["5V"], angle)
    name = Label(f"J{n} {COLOURS[seat].upper()}", beside(at, (0, 8), angle), 2, under=True)
    return [header, fuse], tracks, [name]


_LABELS = (
    Label("trouble-pi hub", (60, 38), 1.8),
    Label("RED'S CORNER", (0, -55), 1.8),
    Label("RED'S CORNER", (0, -24), 2, under=True),
    Label("Pixel's cut corner\nat the dot", (60, 32), 1.2),
    Label("D1 POWER", (50.8, 54), 1.2),
    Label("K", (48, 50.8)),
    Label("1", (-47.6, 5.6)),
    Label("+5V", (59.5, 2.54), 1.8, under=True),
    Label("GND", (59.5, -2.54), 1.8, under=True),
    Label("J7  5 V ONLY", (63, 9), 1.8, under=True),
    Label("C39", (52, -19.5), 1.3, under=True),
    Label("BZ1", (62, -31.5), 1.3, under=True),
    Label("PICO'S USB", (-61, 35), 1.5, under=True),
    Label("J5 PI or J6 PICO\npowered by own USB", (-61, -34), 1.3, under=True),
    Label("R1 to R9", (-62, 52), 1.2),
)


def circuit() -> Circuit:
    fitted, tracks = _power()
    fitted += [*_pixels(), *_controllers(), *_sensing(), *_shifter(), *_buzzer()]
    labels = list(_LABELS)
    for seat in plan.SEATS:
        branch, feeds, names = _branch(seat)
        fitted += branch
        tracks += feeds
        labels += names
    named = {"U1": (0, -6), "Q1": (0, 5), "Q2": (0, -3), "R15": (-3, 0), "R11": (-2.6, -1)}
    named |= {"R13": (0, -2), "R16": (3.6, 0)}
    for part in fitted:
        if part.ref in ("R10", "R12", "R14", *named):
            offset = named.get(part.ref, (0, 2))
            labels.append(Label(part.ref, beside(part.at, offset), 0.9))
        elif part.ref[0] == "F":
            place = beside(part.at, (0, 3.5) if part.ref == "F5" else (5.5, 0))
            labels.append(Label(part.ref, place))
    return Circuit(
        "hub", plan.HUB_OUTLINE, plan.HUB_SCREWS, tuple(fitted), tuple(tracks), tuple(labels)
    )
