"""Where a seat's pegs could bump with one pop."""

from functools import lru_cache

from ..bits import each
from ..boards import Board
from ..rules import HOME, Engine, State

FACES = range(1, 7)
NO_MOVE = (None,)
"""The one way to play a pop that has no legal move."""
AT_HOME = 0
"""The key of a peg in HOME, among those of pegs on the track, which are their holes as sets."""


def every_face(board: Board) -> int:
    """A reach is six sets of track holes end to end, one for each face of the die.

    Multiplying a set of holes by this repeats it in all six, so `reach & holes * every_face` has a
    bit for each way of landing on them.
    """
    return sum(1 << board.track * (face - 1) for face in FACES)


@lru_cache(maxsize=8)
def reaches(engine: Engine) -> tuple[dict[int, int], ...]:
    """For each seat, the reach of a lone peg from HOME and from every track hole."""
    board = engine.rules.board
    pegs = (AT_HOME, *(1 << hole for hole in each(board.track_holes)))
    return tuple(
        {peg: _reach(engine, seat, peg) for peg in pegs} if seat in engine.seats else {}
        for seat in board.seats
    )


def _reach(engine: Engine, seat: int, peg: int) -> int:
    board = engine.rules.board
    alone = State(tuple(peg * (other == seat) for other in board.seats), engine.player(seat))
    crowded = alone._replace(pegs=(board.track_holes,) * len(board.seats))
    return sum(
        move.lands << board.track * (face - 1)
        for face in FACES
        for move in engine.moves(alone, face)
        if move.seat == seat
        and (move.source == HOME) == (peg == AT_HOME)
        and engine.victims(crowded, move)
    )


def seat_reach(board: Board, lone: dict[int, int], pegs: int) -> int:
    """The reach of all of a seat's pegs, from its entry in `reaches`."""
    reach = lone[AT_HOME] if pegs.bit_count() < board.pegs else 0
    left = pegs & board.track_holes
    while left:
        peg = left & -left
        left ^= peg
        reach |= lone[peg]
    return reach
