"""Whether a game can begin from a position, or from where a record left off."""

from collections.abc import Mapping, Sequence

from ..rules import Board, Rules, RulesError, engine_for
from .events import Started
from .game import Game


def from_position(rules: Rules, pegs: Mapping[int, Sequence[int]], turn: int) -> Started:
    """A checked start with each seat's pegs in these holes. Its commitment is yet to be made."""
    seats = {*pegs, *(seat ^ 2 for seat in pegs if rules.partnered)}
    engine = engine_for(rules, tuple(sorted(seats)))
    state = engine.position(pegs, turn)
    return Started(rules, engine.seats, state.turn, "", state.pegs)


def check_resumable(game: Game, board: Board) -> None:
    if game.over:
        raise RulesError("that game is over, so it cannot be resumed")
    if game.board.shape != board.shape:
        raise RulesError(
            f"that game needs the {game.board.title} board ({game.board.summary}), and this is the "
            f"{board.title} board ({board.summary})"
        )
