"""The card for the box: how to play on its front, and what the lights mean on its back."""

from itertools import pairwise
from textwrap import fill

import segno
import shapely

from trouble_pi.common.bits import each

from ..drawing import A4, GREY, INK, PAINTS, Page, tint
from ..geometry import Point, bearing, beside, disc, oblong, put
from . import lights
from .lights import CONFIG

COMPANION = f"http://trouble.local:{CONFIG.companion_port}/"
"""With the Pi named as the installing guide has it."""
QR_AT, QR_SIDE = (34.0, 68.0), 38.0

_BOARD, _MIDDLE, _SCALE = CONFIG.board, (58.0, 212.0), 0.335
_STEPS = (
    (
        "Fill your HOME",
        "Two to four can play. Put your four pegs in your HOME, and press the dome.",
    ),
    (
        "Pop the die",
        "Press the dome when its arrow points at you. Who goes first? The highest pop.",
    ),
    ("A 6 brings a peg out", "It goes on your START. A 6 also gives you another pop."),
    ("Go round", "Move one peg by the number, following the arrows. You may jump over any peg."),
    ("Bump!", "Land on another player's peg, and it goes HOME. Never land on your own."),
    (
        "Get to FINISH",
        "After one lap, turn into your FINISH. You need the exact number. It is safe.",
    ),
    ("Win", "The first with all four pegs in FINISH wins."),
)
_HELP = (
    ("Which peg?", "One whose light is breathing."),
    ("Where to?", "The brightest hole."),
    ("No move?", "A cross shows. The next player pops."),
    ("A mistake?", "Put the peg back. Nothing is lost."),
)


def _hole(hole: int) -> Point:
    x, y = CONFIG.layout.holes[hole]
    return beside(_MIDDLE, (x * _SCALE, y * _SCALE))


def _map(page: Page) -> None:
    """With red's way from HOME to FINISH."""
    board, red = _BOARD, PAINTS[_BOARD.colours[0]]
    page.shape(oblong(_MIDDLE, 97, corner=5), "#f1f3f6", GREY)
    page.shape(put(oblong((0, 0), 22, corner=2), _MIDDLE, 45), INK)
    page.text("dome", _MIDDLE, 3.6, "white")
    way = [*map(_hole, range(board.track)), *map(_hole, each(board.finish_holes[0]))]
    page.line(*way, colour=red, width=0.6)
    head = shapely.Polygon([(1.3, 0), (-1, 1.3), (-1, -1.3)])
    for start, end in pairwise(way[: board.track]):
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        page.shape(put(head, middle, bearing(start, end)), red)
    paints: dict[int, object] = {}
    for seat, colour in enumerate(board.colours):
        own = board.home_holes[seat] | board.finish_holes[seat] | 1 << board.start(seat)
        paints |= dict.fromkeys(each(own), tint(PAINTS[colour], 1 if seat == 0 else 0.55))
    for hole in range(board.hole_count):
        page.shape(disc(_hole(hole), 2.1), paints.get(hole, "white"), INK, 0.2, above=True)
    for words, hole, offset in (
        ("HOME", next(each(board.home_holes[0])) + 2, (5, -8.5)),
        ("START", board.start(0), (7, 4.5)),
        ("FINISH", board.finish(0, 3), (10, -5)),
    ):
        page.text(words, beside(_hole(hole), offset), 3.6, red, weight="bold")


def _qr(page: Page) -> None:
    rows = segno.make_qr(COMPANION, error="m").matrix
    cell = QR_SIDE / len(rows)
    dark = [(x, -y) for y, row in enumerate(rows) for x, on in enumerate(row) if on]
    cells = shapely.union_all([shapely.box(x, y - 1, x + 1, y) for x, y in dark])
    corner = beside(QR_AT, (-QR_SIDE / 2, QR_SIDE / 2))
    page.shape(put(shapely.transform(cells, lambda points: points * cell), corner), "black")


def _warning(page: Page) -> None:
    page.shape(oblong((A4[0] / 2, 26), A4[0] - 20, 26, corner=2), "#fff3c4", INK, 0.5)
    page.text("⚠", (24, 26), 16)
    page.text("Swallowed magnets can kill at any age.", (38, 33), 5, ha="left", weight="bold")
    advice = (
        "Each peg holds a magnet. Count sixteen pegs after every game, and keep them from small\n"
        "children. Throw away a cracked peg. If one is swallowed, get medical help at once."
    )
    page.text(advice, (38, 22.5), 3.3, ha="left", linespacing=1.5)


def _how_to_play() -> Page:
    page = Page(A4)
    page.text("How to play Trouble", (10, 281), 10, ha="left", weight="bold")
    page.text("Race your four pegs once round the board.", (10, 270), 5, ha="left")
    _map(page)
    for n, (title, words) in enumerate(_STEPS):
        y = 257 - 20.5 * n
        page.shape(disc((117, y), 3.6), INK)
        page.text(str(n + 1), (117, y), 4.4, "white", weight="bold")
        page.text(title, (123, y), 5, ha="left", weight="bold")
        page.text(fill(words, 40), (123, y - 4), 3.7, ha="left", va="top")
    page.text("The lights help", (10, 148), 5, ha="left", weight="bold")
    for n, (question, answer) in enumerate(_HELP):
        page.text(question, (10, 141 - 9 * n), 3.7, ha="left", va="top", weight="bold")
        page.text(answer, (38, 141 - 9 * n), 3.7, ha="left", va="top")
    page.line((10, 98), (200, 98))
    _qr(page)
    page.text("For grown-ups: the companion", (62, 84), 5, ha="left", weight="bold")
    words = (
        "No phone is needed to play. On the same Wi-Fi as the board, this page has other "
        "editions, house rules, computer players and past games. In some editions, faintly lit "
        "holes give another turn or warp a peg across the board."
    )
    page.text(fill(words, 68), (62, 78), 3.7, ha="left", va="top", linespacing=1.35)
    page.text(COMPANION, (62, 51.5), 4.4, ha="left", weight="bold")
    return page


def pages() -> list[Page]:
    sides = [_how_to_play(), lights.explained()]
    for side in sides:
        _warning(side)
    return sides
