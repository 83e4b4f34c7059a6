"""Where a seat's pegs could bump with one pop."""

from functools import lru_cache

from ..boards import Board
from ..rules import HOME, Engine, State

FACES = range(1, 7)
NO_MOVE = (None,)
"""The one way to play a pop that has no legal move."""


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
    return tuple(
        {source: _reach(engine, seat, source) for source in (HOME, *range(board.track))}
        if seat in engine.seats
        else {}
        for seat in board.seats
    )


def _reach(engine: Engine, seat: int, source: int) -> int:
    return sum(
        (move.lands & engine.bumpable) << engine.rules.board.track * (face - 1)
        for face in FACES
        for move in engine.lone_moves(seat, source, face)
    )


def seat_reach(engine: Engine, state: State, seat: int) -> int:
    """The reach of all of a seat's pegs."""
    reach, lone = 0, reaches(engine)[seat]
    for source in engine.sources(state, seat):
        reach |= lone[source]
    return reach
