"""Learning where each of the dome's pixels is, where no peg can point."""

from collections.abc import Iterator, Sequence
from itertools import chain, permutations, product

from ..lights.canvas import WHITE
from ..lights.displays import DieDisplay, Piece, Shape
from .chain_test import YES_NO
from .dialogue import FAINT, RUN_MS, Ask, Dialogue

Places = tuple[int, ...]
"""For each of the dome's pixels along the chain, its number on the display."""


def _ways(piece: Piece) -> Iterator[list[int]]:
    """The orders in which a ready-made piece may be chained, turned any way."""
    size = piece.size
    if piece.shape is Shape.SQUARE:
        last = size - 1
        for snakes, swap, flip_rows, flip_places in product((False, True), repeat=4):
            pairs = product(range(size), repeat=2)
            cells = [(a, last - b if snakes and a % 2 else b) for a, b in pairs]
            cells = [(b, a) if swap else (a, b) for a, b in cells]
            yield [size * abs(last * flip_rows - a) + abs(last * flip_places - b) for a, b in cells]
    elif piece.shape is Shape.RING:
        for first, way in product(range(size), (1, -1)):
            yield [(first + way * n) % size for n in range(size)]
    else:
        yield from (list(range(size)), list(range(size))[::-1])


def _usual(die: DieDisplay) -> set[Places]:
    """Its pieces in any order, each chained in any of its ways."""
    ways, first = [], 0
    for piece in die.pieces:
        ways.append([[first + n for n in way] for way in _ways(piece)])
        first += sum(piece.rows)
    orders = (order for chosen in product(*ways) for order in permutations(chosen))
    return {tuple(chain(*order)) for order in orders}


def _how_to_count(die: DieDisplay) -> str:
    rows, first = [], 1
    for piece in die.pieces:
        words = {
            Shape.SQUARE: f"{first} to {first + piece.size - 1} presses from the far side",
            Shape.RING: f"{first} for the ring",
            Shape.LINE: f"{first} for the middle",
        }
        rows.append(words[piece.shape])
        first += len(piece.rows)
    place = "from the left, or in a ring clockwise from the pixel nearest you"
    if len(die.rows) == 1:
        return f"Count its place: {place}"
    return f"First its row, {', or '.join(rows)}. Then its place: {place}"


def learn(dialogue: Dialogue, pixels: Sequence[int]) -> list[int]:
    """The same pixels, in the display's own order."""
    configured = list(dialogue.config.wiring.pixels[len(dialogue.names) :])
    if sorted(configured) == list(pixels) and _in_order(dialogue, configured):
        return configured
    first = dialogue.config.board.colours[0]
    dialogue.say(
        f"Look at the dome from {first}'s corner, and count out where its white pixel is. "
        f"{_how_to_count(dialogue.config.die)}. Hold the dome to go back one."
    )
    known: dict[int, int] = {}
    usual = list(_usual(dialogue.config.die))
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
    rows, row = dialogue.config.die.rows, 1
    if len(rows) > 1:
        if not (row := dialogue.count(Ask.DOME_ROW, f"  pixel {pixel}: its row?", len(rows)) or 0):
            return None
        dialogue.play("offer")
    words = "    its place?" if len(rows) > 1 else f"  pixel {pixel}: its place?"
    place = dialogue.count(Ask.DOME_PLACE, words, rows[row - 1])
    dialogue.play("move")
    return None if place is None else sum(rows[: row - 1]) + place - 1


def _in_order(dialogue: Dialogue, ordered: Sequence[int]) -> bool:
    first = dialogue.config.board.colours[0]
    words = (
        f"Seen from {first}'s corner, does the light follow {dialogue.config.die.order}? {YES_NO}"
    )
    rest = dict.fromkeys(ordered, FAINT)
    return dialogue.confirm(
        Ask.DOME_IN_ORDER,
        words,
        lambda ms: rest | {ordered[int(ms / RUN_MS) % len(ordered)]: WHITE},
    )
