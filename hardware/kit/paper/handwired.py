"""For makers who order no circuit boards: a wiring diagram and full-size templates."""

import shapely
from shapely import affinity, box

from trouble_pi.boards import COLOURS

from .. import layout, plan
from ..body import layers, printed
from ..circuits import hub, parts, symbols
from ..drawing import A4, GREY, INK, SEAT_COLOURS, Page, disc
from ..plan import Point, beside
from .artwork import tint

_RED, _DATA = "#d7352c", "#0b6b3a"
_LANDSCAPE = (A4[1], A4[0])


def _pin(gpio: int, pico: int) -> str:
    return f"GPIO{gpio}, pin {parts.PI.pad(f'GPIO{gpio}')[0]}\nPico GP{pico}"


def _part(page: Page, kind: parts.Kind, at: Point, words: str, entry: str = "1") -> None:
    symbols.draw(page, kind, at, beside(at, (20, 0)), entry)
    page.text(words, beside(at, (10, 4.8)), 2.4)


def _box(page: Page, at: Point, size: Point, words: str, fill: object = "#fff9e0") -> None:
    half = box(-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2)
    page.shape(affinity.translate(half, *at), fill, INK, above=True)
    page.text(words, at, 2.5)


def _joint(page: Page, at: Point, colour: str = INK) -> None:
    page.shape(disc(at, 0.7), colour, above=True)


def _matrix(page: Page) -> None:
    page.text(
        "Reeds: one reed and one 1N4148 a hole, the diode's band towards the row",
        (10, 287),
        4,
        ha="left",
        weight="bold",
    )
    for n, pins in enumerate(zip(layout.COLUMN_PINS, layout.PICO_COLUMN_PINS, strict=True)):
        x = 45 + 31 * n
        page.line((x, 268), (x, 138), colour=_DATA, width=0.4)
        page.text(f"Column {n}\n{_pin(*pins)}", (x, 274), 2.5, _DATA)
        page.line((x, 138), (x, 133), colour=_DATA, width=0.4)
        _part(page, parts.R_10K, (x, 133), "10 kΩ")
        page.line((x + 20, 133), (x + 20, 128))
        _joint(page, (x + 20, 128))
    page.line((36, 128), (282, 128), width=0.4)
    page.text("3.3 V: Pi pin 1\nPico pin 36", (34, 128), 2.5, ha="right")
    for n, pins in enumerate(zip(layout.ROW_PINS, layout.PICO_ROW_PINS, strict=True)):
        y = 254 - 15.7 * n
        page.line((36, y), (290, y), colour=SEAT_COLOURS[n // 2], width=0.5)
        page.text(f"Row {n}\n{_pin(*pins)}", (34, y), 2.5, ha="right")
    for hole in layout.HOLES:
        x, y = 45 + 31 * hole.column, 259 - 15.7 * hole.row
        symbols.draw(page, parts.REED, (x, y), (x + 14, y), "1")
        symbols.draw(page, parts.DIODE, (x + 14, y), (x + 24, y), "A")
        page.line((x + 24, y), (x + 24, y - 5))
        _joint(page, (x, y))
        _joint(page, (x + 24, y - 5))
        page.text(hole.name, (x + 7, y + 4.6), 2.8, weight="bold")


def _pixels(page: Page) -> None:
    page.text("Power and pixels", (10, 114), 4, ha="left", weight="bold")
    high, middle, low = 102, 76, 50
    page.line((16, middle), (16, high), (20, high), colour=_RED, width=0.7)
    _part(page, parts.MAIN_FUSE, (20, high), "2 A fast fuse")
    page.line((40, high), (274, high), colour=_RED, width=0.7)
    page.line((16, middle), (16, low), (274, low), width=0.7)
    page.text("+5 V, 20 AWG. Never to the Pi or the Pico.", (200, high + 3.5), 2.8, _RED)
    page.text("Ground, 20 AWG. Also to Pi pin 6 or Pico pin 38.", (200, low - 3.5), 2.8)
    _box(page, (16, middle), (16, 18), "+\n5 V 4 A\nsupply\n−")
    for y, kind, words, entry in (
        (90, parts.BULK, "1000 µF", "+"),
        (62, parts.DIODE, "1N5401", "K"),
    ):
        _part(page, kind, (42, y), words, entry)
        _joint(page, (42, y if y > middle else high), _RED)
        _joint(page, (62, y if y < middle else low))
    page.line((42, high), (42, 62), colour=_RED)
    page.line((62, 90), (62, low))
    page.text(_pin(layout.PIXEL_PIN, layout.PICO_PIXEL_PIN), (76, middle + 5), 2.5, _DATA)
    page.line((70, middle), (116, middle), colour=_DATA, width=0.4)
    _part(page, parts.R_330, (115, middle), "330 Ω")
    page.line((135, middle), (274, middle), colour=_DATA, width=0.4)
    shifter = "14\n74AHCT125\n2 in        out 3\n1, 4, 5, 7, 9,\n10, 12, 13"
    stops: list[tuple[float, Point, str, object]] = [
        (102, (25, 20), shifter, "#fff9e0"),
        (146, (20, 20), "5×5\nmatrix\n\npixels\n0–24", "white"),
        (170, (20, 20), "Ring\nof 12\n\npixels\n25–36", "white"),
    ]
    for seat, colour in enumerate(COLOURS):
        first, *_, last = plan.seat_holes(seat)
        words = f"{colour}\n{first.name} … {last.name}\n\npixels\n{first.pixel}–{last.pixel}"
        stops.append((196 + 26 * seat, (22, 20), words, tint(SEAT_COLOURS[seat], 0.25)))
    for x, size, words, fill in stops:
        page.line((x, high), (x, middle), colour=_RED)
        page.line((x, middle), (x, low))
        _joint(page, (x, high), _RED)
        _joint(page, (x, low))
        _box(page, (x, middle), size, words, fill)


def _dome_and_buzzer(page: Page) -> None:
    page.text("Dome and buzzer", (10, 40), 4, ha="left", weight="bold")
    page.text(_pin(layout.DOME_PIN, layout.PICO_DOME_PIN), (56, 31), 2.5, _DATA)
    page.text("3.3 V", (34, 20), 2.5, ha="right")
    _part(page, parts.R_10K, (36, 20), "10 kΩ")
    _part(page, parts.SWITCH, (56, 20), "")
    page.line((56, 20), (56, 27), colour=_DATA)
    _joint(page, (56, 20))
    page.text("Ground", (78, 20), 2.5, ha="left")
    page.text("four switches in parallel", (70, 15), 2.4)
    page.text("+5 V", (148, 26), 2.5, _RED, ha="right")
    _part(page, parts.BUZZER, (150, 26), "piezo")
    _part(page, parts.R_1K, (150, 36), "1 kΩ")
    page.line((150, 26), (150, 36))
    page.line((170, 26), (170, 36))
    _part(page, parts.TRANSISTOR, (170, 26), "2N3904", "C")
    page.text("Ground", (192, 26), 2.5, ha="left")
    page.line((180, 18), (180, 12))
    _part(page, parts.R_1K, (160, 12), "1 kΩ")
    page.text(_pin(layout.BUZZER_PIN, layout.PICO_BUZZER_PIN), (158, 12), 2.5, _DATA, ha="right")


def wiring() -> Page:
    page = Page((297, 297))
    _matrix(page)
    _pixels(page)
    _dome_and_buzzer(page)
    return page


def _drill(page: Page, at: Point, diameter: float, colour: str = INK) -> None:
    page.shape(disc(at, diameter / 2), edge=colour)
    for reach in ((1.2, 0), (0, 1.2)):
        page.line(beside(at, reach), beside(at, reach, 180), colour=colour, width=0.15)


def _template(origin: Point, title: str, note: str) -> Page:
    page = Page(_LANDSCAPE, origin)
    left, top = 14 - origin[0], _LANDSCAPE[1] - origin[1]
    page.text(title, (left, top - 14), 5, ha="left", weight="bold")
    page.text(note, (left, top - 20), 3, ha="left", va="top", linespacing=1.5)
    page.ruler((left, 12 - origin[1]))
    return page


def top_template() -> Page:
    note = (
        "A quarter of the cover, windows and spacer, from above.\n"
        "Use it four times, turning it about the middle.\n\n"
        f"Black: {plan.PEG_HOLE:g} mm peg holes and {plan.SCREW_HOLE:g} mm screw holes,\n"
        "through all three sheets at once.\n\n"
        f"Red: {plan.WINDOW:g} mm in the windows, 13 mm in the spacer.\n"
        "Not in the cover.\n\n"
        "The middle: cut the cover on the black arc,\nthe other two on the red line."
    )
    page = _template((280, 180), "Drilling template", note)
    quarter = box(-plan.HALF, -plan.HALF, 0, 0)
    page.shape(quarter, edge=GREY)
    reach = quarter.buffer(0.01)
    for at, diameter in layers.cover().circles:
        if diameter > plan.PEG_HOLE:
            page.shape(disc(at, diameter / 2) & quarter, edge=INK)
        elif shapely.contains_xy(reach, *at):
            _drill(page, at, diameter)
    page.shape(layers.windows().cutouts[0] & quarter, edge=_RED)
    for site in plan.STATIONS[: len(plan.QUADRANT)]:
        _drill(page, site.light, plan.WINDOW, _RED)
    page.text("middle of the board", (0, 4), 3, ha="right")
    return page


def quadrant_template() -> Page:
    note = (
        "From above. Cut four from 1.5 mm plywood or card. Pixels go on top, on the red circles, "
        "chained in the order of their numbers.\n"
        "Reeds go underneath: prick through both ends of each blue bar. Drill the black holes. "
        "The grey circles show where pegs stand."
    )
    page = _template((148.5, -8), "Quadrant deck", note)
    page.shape(plan.QUADRANT_OUTLINE, edge=INK)
    length, width = plan.REED_GLASS
    glass = box(-length / 2, -width / 2, length / 2, width / 2)
    for n, site in enumerate(plan.QUADRANT, start=1):
        page.shape(disc(site.at, plan.PEG_HOLE / 2), edge=GREY)
        page.shape(disc(site.light, printed.MODULE / 2), edge=_RED)
        page.shape(
            affinity.translate(plan.spun(glass, site.reed_angle), *site.reed), SEAT_COLOURS[1]
        )
        page.text(site.hole.name, beside(site.at, (-1, 0), site.reed_angle), 2.2, GREY)
        page.text(str(n), beside(site.light, (0, 7.3), site.light_angle), 3, _RED, weight="bold")
    for at in plan.QUADRANT_SCREWS:
        _drill(page, at, plan.SCREW_HOLE)
    return page


def hub_template() -> Page:
    note = (
        "From above. Cut one from 1.6 mm perfboard. Red: the ring's pixels in order, and room "
        "for the matrix, which comes before them.\n"
        "Black squares: the dome's switches. Keep wires and other parts underneath, "
        "or outside the grey line."
    )
    page = _template((148.5, 98), "Hub deck", note)
    page.shape(plan.HUB_OUTLINE, edge=INK)
    page.shape(layers.carrier_outline(), edge=GREY)
    page.shape(printed.MATRIX_MODULE, edge=_RED)
    page.text("first pixel", (-10, 15), 2.8, _RED)
    page.text("red's corner ↓", (0, -50), 4)
    for n, at in enumerate(plan.DOME_PIXELS[hub.MATRIX :], start=1):
        page.shape(disc(at, printed.MODULE / 2), edge=_RED)
        page.text(str(n), at, 3, _RED)
    for x, y in plan.SWITCHES:
        page.shape(box(x - 3, y - 3, x + 3, y + 3), edge=INK)
        for leg in ((-3.25, -2.25), (-3.25, 2.25), (3.25, -2.25), (3.25, 2.25)):
            _drill(page, beside((x, y), leg), 1)
    for at in plan.HUB_SCREWS:
        _drill(page, at, plan.SCREW_HOLE)
    return page


def templates() -> list[Page]:
    return [top_template(), quadrant_template(), hub_template()]
