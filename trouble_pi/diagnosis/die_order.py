"""Learning where each of the dome's pixels is, where no peg can point."""

from collections.abc import Iterator, Sequence
from itertools import product

from ..lights.canvas import WHITE
from ..lights.displays import Matrix5
from .chain_test import YES_NO
from .dialogue import FAINT, RUN_MS, Ask, Dialogue

_SQUARE, _RING = len(Matrix5.face), len(Matrix5.ring)

Places = tuple[int, ...]
"""For each of the dome's pixels along the chain, its place: the square's 25, then the ring's."""


def _usual() -> Iterator[Places]:
    """A ready-made square and ring, each turned any way, in either order."""
    squares = []
    for snakes, swap, flip_rows, flip_places in product((False, True), repeat=4):
        cells = [(a, 4 - b if snakes and a % 2 else b) for a in range(5) for b in range(5)]
        cells = [(b, a) if swap else (a, b) for a, b in cells]
        squares.append([5 * abs(4 * flip_rows - a) + abs(4 * flip_places - b) for a, b in cells])
    for square, first, way in product(squares, range(_RING), (1, -1)):
        ring = [_SQUARE + (first + way * n) % _RING for n in range(_RING)]
        yield (*square, *ring)
        yield (*ring, *square)


def learn(dialogue: Dialogue, pixels: Sequence[int]) -> list[int]:
    """The same pixels, in reading order and then round the ring."""
    configured = list(dialogue.config.wiring.pixels[len(dialogue.names) :])
    if sorted(configured) == list(pixels) and _in_order(dialogue, configured):
        return configured
    first = dialogue.config.board.colours[0]
    dialogue.say(
        f"Look at the dome from {first}'s corner, and count out where its white pixel is. First "
        "its row, 1 to 5 presses from the far side, or 6 for the ring. Then its place: from the "
        "left, or clockwise from the ring's pixel nearest you. Hold the dome to go back one."
    )
    known: dict[int, int] = {}
    usual = list(_usual())
    while True:
        fitting = [way for way in usual if all(way[n] == place for n, place in known.items())]
        if len(known) == len(pixels):
            fitting = [tuple(known[n] for n in range(len(pixels)))]
        if len(fitting) == 1:
            ordered = [pixel for _, pixel in sorted(zip(fitting[0], pixels, strict=True))]
            if _in_order(dialogue, ordered):
                return ordered
            known, usual = {}, []
            continue
        # The pixel that best tells the usual ways apart: about three then settle them all.
        unknown = (n for n in range(len(pixels)) if n not in known)
        asked = max(unknown, key=lambda n: len({way[n] for way in fitting}))
        dialogue.show(dict.fromkeys(pixels, FAINT) | {pixels[asked]: WHITE})
        place = _count_out(dialogue, pixels[asked])
        if place is None:
            known = dict(list(known.items())[:-1])
        elif place in known.values():
            dialogue.play("mistake")
            dialogue.say(
                "  Another pixel has that place. Count again, or hold the dome to go back."
            )
        else:
            known[asked] = place


def _count_out(dialogue: Dialogue, pixel: int) -> int | None:
    row = dialogue.count(Ask.DOME_ROW, f"  pixel {pixel}: its row?", 6)
    if row is None:
        return None
    dialogue.play("offer")
    place = dialogue.count(Ask.DOME_PLACE, "    its place?", _RING if row == 6 else 5)
    dialogue.play("move")
    return None if place is None else 5 * (row - 1) + place - 1


def _in_order(dialogue: Dialogue, ordered: Sequence[int]) -> bool:
    first = dialogue.config.board.colours[0]
    words = (
        f"Seen from {first}'s corner, does the light cross the dome as you would read a page, then "
        f"go clockwise round the ring from the pixel nearest you? {YES_NO}"
    )
    rest = dict.fromkeys(ordered, FAINT)
    return dialogue.confirm(
        Ask.DOME_IN_ORDER,
        words,
        lambda ms: rest | {ordered[int(ms / RUN_MS) % len(ordered)]: WHITE},
    )
