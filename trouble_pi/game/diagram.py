"""A board as text: the track as a ring of its holes' numbers, and beside it each colour's own."""

from collections.abc import Mapping
from itertools import zip_longest

from ..boards import Board
from ..common.bits import each


def diagram(board: Board, pegs: Mapping[int, int]) -> str:
    """`pegs` has the seat of the peg in each full hole, which is drawn as its colour's letter."""

    def drawn(hole: int, if_empty: object) -> str:
        return board.colours[pegs[hole]][0].upper() if hole in pegs else str(if_empty)

    def lane(name: str, holes: int) -> str:
        return f"  {name} {' '.join(drawn(hole, '.') for hole in each(holes))}" if holes else ""

    down = board.track // 4
    across = (board.track + 1) // 2 - down
    clockwise = [
        *((0, x) for x in range(across)),
        *((y, across) for y in range(down)),
        *((down, x) for x in range(across, 0, -1)),
        *((y, 0) for y in range(down, 0, -1)),
    ]
    cells = {place: drawn(hole, hole) for hole, place in enumerate(clockwise[: board.track])}
    width = len(str(board.track - 1))
    ring = [
        " ".join(cells.get((y, x), "").rjust(width) for x in range(across + 1))
        for y in range(down + 1)
    ]
    colours = [
        f"{colour:<6} START T{board.start(seat):<{width}}"
        + lane("HOME", board.home_holes[seat])
        + lane("FINISH", board.finish_holes[seat])
        for seat, colour in enumerate(board.colours)
    ]
    rows = zip_longest(ring, colours, fillvalue="")
    return "\n".join(f"{left:<{len(ring[0])}}    {right}".rstrip() for left, right in rows)
