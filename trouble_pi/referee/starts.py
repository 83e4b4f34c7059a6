"""Whether a game can begin from a position, or from where a record left off."""

from collections.abc import Mapping, Sequence

from ..rules import Board, Rules, RulesError, engine_for
from .events import Started
from .game import Game


def from_position(rules: Rules, pegs: Mapping[int, Sequence[int]], turn: int) -> Started:
    """A checked start with each seat's pegs in these holes. Its commitment is yet to be made."""
    seats = {*pegs, *(seat ^ 2 for seat in pegs if rules.two_colours)}
    engine = engine_for(rules, tuple(sorted(seats)))
    state = engine.position(pegs, turn)
    return Started(rules, engine.seats, state.turn, "", state.pegs)


def check_resumable(game: Game, board: Board) -> None:
    if game.over:
        raise RulesError("that game is over, so it cannot be resumed")
    if game.board.shape != board.shape:
        raise RulesError(
            f"that game needs the board that it began on, {_described(game.board)}, and this is "
            f"{_described(board)}"
        )


def _described(board: Board) -> str:
    pegs = f"{board.pegs} peg{'s' * (board.pegs > 1)}"
    return f"{board.title} ({len(board.seats)} colours, {board.track} track holes, {pegs} each)"
