"""Computer players and hints. They see the position and the pop, never the dice to come."""

from random import Random

from ..rules import Engine, Move, State
from .entries import take_entries
from .expert import has_network
from .games import KINDS, chooser, expert_for
from .reasons import reason

__all__ = ["KINDS", "chances", "choose", "reason"]


def choose(kind: str, engine: Engine, state: State, die: int, symbol: str, seed: int) -> Move:
    """One of the legal moves, of which there must be some. The same arguments give the same one."""
    return chooser(kind, engine, Random(seed))(state, die, symbol, engine.moves(state, die))


def chances(engine: Engine, state: State) -> dict[int, float]:
    """Each player's chance of winning from a state between pops, if free entries are taken.

    Partners have the same. Until somebody has won, it is empty on a board for which the expert has
    no network.
    """
    if state.places:
        return {player: float(engine.place(state, player) == 1) for player in engine.players}
    if not has_network(engine.rules.board):
        return {}
    by_seat = expert_for(engine).chances(take_entries(engine, state)[0])
    return {player: by_seat[engine.side(player)] for player in engine.players}
