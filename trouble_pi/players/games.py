"""Whole games between computer players."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from random import Random

from ..common.errors import Problem
from ..rules import NOBODY, Board, Engine, Move, State
from .entries import take_entries
from .expert import Expert, has_network
from .tips import Tips

KINDS = ("random", "tips", "expert")

Chooser = Callable[[State, int, str, list[Move]], Move]
"""Picks one of the legal moves for a position, a number and a symbol."""


@lru_cache(maxsize=4)
def expert_for(engine: Engine) -> Expert:
    return Expert(engine)


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise Problem(f"{kind[:20]!r} is not a computer player; use {', '.join(KINDS)}")


def plays_as(kind: str, board: Board) -> str:
    """The kind itself; or `tips`, standing in for one that cannot play here."""
    return kind if kind in KINDS and (kind != "expert" or has_network(board)) else "tips"


def stand_in_note(kind: str, board: Board) -> str | None:
    """What to tell people, if `tips` stands in."""
    if plays_as(kind, board) == kind:
        return None
    if kind == "expert":
        return f"The expert was not trained on the {board.title} board, so it falls back on tips."
    return f"There is no computer player called “{kind}” here, so tips plays for it."


def chooser(kind: str, engine: Engine, whim: Random) -> Chooser:
    check_kind(kind)
    kind = plays_as(kind, engine.rules.board)
    if kind == "random":
        return lambda state, die, symbol, moves: whim.choice(moves)
    return (Tips(engine) if kind == "tips" else expert_for(engine)).choose


def play(
    engine: Engine, choosers: Mapping[int, Chooser], first: int, dice: Random
) -> Iterator[tuple[State, int, list[int]]]:
    """Play a game. After each pop and its free entries, yield the state, the number of pegs bumped
    and the players who moved."""
    state = engine.start(first)
    symbol_die, two_dice = engine.rules.symbol_die, engine.rules.two_dice
    while state.turn != NOBODY:
        die = int(dice.random() * 6) + 1
        symbol = dice.choice(symbol_die.faces) if symbol_die else "blank"
        if two_dice:
            state = state.having(dice=(die, int(dice.random() * 6) + 1))
        bumps, moves = 0, engine.moves(state, die)
        moved = [state.turn] if moves else []
        if not moves:
            state = engine.play(state, die, None, symbol)
        while moves:
            move = choosers[state.turn](state, die, symbol, moves) if len(moves) > 1 else moves[0]
            if move.lands & sum(state.pegs) & engine.bumpable:
                bumps += len(engine.victims(state, move))
            state = engine.play(state, die, move, symbol)
            moves = engine.moves(state, die) if two_dice and state.extra.moved else []
        if offered := state.entries:
            state, bumps = take_entries(engine, state)
            moved = [player for player in offered if player not in state.entries]
        yield state, bumps, moved
