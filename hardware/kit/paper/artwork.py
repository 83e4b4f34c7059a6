"""The printed sheet under the cover. Its paper is also the diffuser over every window."""

import shapely
from matplotlib.colors import to_rgb
from shapely import affinity, box
from shapely.geometry.base import BaseGeometry

from trouble_pi.boards.layout import DOME_RADIUS_MM
from trouble_pi.referee.choices import choices_on

from .. import plan
from ..body import layers, printed
from ..drawing import A3, GREY, INK, SEAT_COLOURS, Page, disc
from ..layout import BOARD, HOLES, SEAT_ANGLES
from ..plan import Point, beside

TRIM = plan.HALF - 3
"""Within the margins of an A3 printer."""
_GLYPHS = {"first": "⚑", "edition": "☰", "brightness": "☀", "sound": "♫", "hints": "?"}
_GROUND, _TRACK, _WARP = "#f6f0e1", "#33465c", "#7a3fb0"


def tint(colour: str, strength: float) -> tuple[float, ...]:
    return tuple(1 - strength * (1 - channel) for channel in to_rgb(colour))


def _put(shape: BaseGeometry, at: Point, angle: float = 0) -> BaseGeometry:
    return affinity.translate(plan.spun(shape, angle), *at)


def icon(page: Page, name: str, at: Point, angle: float = 0) -> None:
    if name != "computer":
        page.text(
            _GLYPHS[name], at, 6.5, rotation=angle, weight="bold" if name == "hints" else None
        )
        return
    head = box(-2, -1.8, 2, 1).buffer(0.6) | box(-0.25, 1, 0.25, 2.8) | disc((0, 2.8), 0.55)
    face = disc((-1.1, 0.2), 0.6) | disc((1.1, 0.2), 0.6) | box(-1.2, -1.5, 1.2, -1)
    page.shape(_put(head - face, at, angle), INK)


def _seat(page: Page, seat: int) -> None:
    """Drawn in the quadrant frame, and read from that seat's corner."""
    turn, colour = plan.quadrant_turn(seat), SEAT_COLOURS[seat]
    facing = turn + 180
    home = shapely.MultiPoint([p for s in plan.QUADRANT[-4:] for p in (s.at, s.light)])
    corner = shapely.concave_hull(home, 0.35).buffer(8.2)
    page.shape(plan.spun(corner, turn), tint(colour, 0.85))
    page.shape(plan.spun(box(-10, 50, 1, 122).buffer(6.5), turn), tint(colour, 0.85))
    page.shape(_put(printed.emblem(seat, 4), plan.turned((0, 154), turn), facing), colour, INK)
    page.text("HOME", plan.turned((0, 182.2), turn), 3.4, rotation=facing, weight="bold")
    for depth, site in zip((4, 3, 2, 1), plan.QUADRANT, strict=False):
        if choice := choices_on(BOARD).get(BOARD.finish(seat, depth)):
            name = "computer" if choice.topic == "player" else choice.topic
            icon(page, name, plan.turned(beside(site.at, (14.5, -1.5)), turn), facing)
            place = plan.turned(beside(site.at, (14.5, 3.6)), turn)
            page.text(name, place, 2.2, rotation=facing)


def _track(page: Page) -> None:
    radius = shapely.Point(HOLES[0].x, HOLES[0].y).distance(shapely.Point(0, 0))
    page.shape(disc((0, 0), radius + 7) - disc((0, 0), radius - 7), _TRACK)
    arrow = shapely.LineString([(-1.8, 1.2), (0, -1), (1.8, 1.2)]).buffer(0.4)
    for n in range(BOARD.track):
        angle = SEAT_ANGLES[0] - (n + 1.5) * 360 / BOARD.track
        page.shape(plan.spun(affinity.translate(arrow, radius), angle), "white")
    marks = dict.fromkeys(BOARD.xx, ("XX", INK))
    for letter, ends in zip("AB", BOARD.warps, strict=True):
        marks |= dict.fromkeys(ends, (f"WARP {letter}", _WARP))
    marks |= {BOARD.start(seat): ("START", SEAT_COLOURS[seat]) for seat in plan.SEATS}
    for n, (word, colour) in marks.items():
        angle = SEAT_ANGLES[0] - (n + 1) * 360 / BOARD.track
        page.shape(disc((HOLES[n].x, HOLES[n].y), 8.6), colour, "white", 0.5)
        aside = 8.0 if word == "XX" else 10.0
        inwards = colour != _WARP
        place = plan.turned(
            (radius + (-12.5 if inwards else 10), -aside - 2.5 * (not inwards)), angle
        )
        page.text(word, place, 3.6 if word == "XX" else 2.6, rotation=angle + 90, weight="bold")


def _notices(page: Page) -> None:
    for angle in (0, 180):
        lines = (
            (68.5, 4.2, "⚠ MAGNETS"),
            (75.0, 3.0, "Each peg holds a magnet."),
            (80.5, 3.0, "Swallowed magnets can kill at any age."),
            (85.0, 3.0, "Count sixteen pegs after every game."),
            (103.0, 3.0, "Keep pegs from small children."),
            (107.5, 3.0, "If one is swallowed, get medical help now."),
        )
        for distance, size, words in lines:
            place = plan.turned((0, -distance), angle)
            page.text(words, place, size, rotation=angle, weight="bold" if size > 4 else None)
    page.text("trouble-pi", (-82, 0), 9, rotation=270, weight="bold")
    page.shape(disc(layers.LAMP, 2.2), "white", INK)
    page.text("power", beside(layers.LAMP, (6, 0)), 2.6, rotation=90)


def draw(page: Page) -> None:
    page.shape(box(-TRIM, -TRIM, TRIM, TRIM), _GROUND, GREY)
    for seat in plan.SEATS:
        _seat(page, seat)
    _track(page)
    _notices(page)
    for site in plan.STATIONS:
        pair = disc(site.at, plan.PEG_HOLE / 2 + 1.2) | disc(site.light, plan.WINDOW / 2 + 0.6)
        page.shape(pair.convex_hull, "white", INK, 0.35)
        page.shape(disc(site.at, plan.PEG_HOLE / 2), edge=GREY)
        page.text(site.hole.name, site.light, 2.2, GREY)
    for at in plan.top_screws():
        page.shape(disc(at, plan.SCREW_HOLE / 2), "white", GREY)
    page.shape(disc((0, 0), DOME_RADIUS_MM + 6.5), _TRACK)
    page.shape(disc((0, 0), DOME_RADIUS_MM + plan.SLIDING_FIT), "white")
    page.shape(disc((0, 0), printed.DIE_RADIUS - 0.5), edge=GREY)


def sheet() -> Page:
    page = Page(A3, (A3[0] / 2, A3[1] / 2 + 25))
    draw(page)
    notes = (
        "Print on plain 80 g paper: the lights shine through it.\n"
        "Cut out the square, the white middle, and every peg and screw hole, but no window.\n"
        "Keep the inner disc from the middle: it is the face of the die."
    )
    page.text(notes, (0, -165), 4, linespacing=1.6)
    page.ruler((-50, -195))
    return page


def face() -> Page:
    page = Page((2 * plan.HALF, 2 * plan.HALF), (plan.HALF, plan.HALF))
    draw(page)
    return page
