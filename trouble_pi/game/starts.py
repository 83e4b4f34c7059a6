"""How a game begins: from the HOMEs, or from a position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..boards import Board
from ..rules import Rules, rulebook
from .events import Begun


def new(rules: Rules, seats: Sequence[int], first: int | None, commitment: str) -> Begun:
    """Unless `first` is playing, the rules say who begins: red, or the winner of a roll-off."""
    pegs = tuple(start if seat in seats else 0 for seat, start in enumerate(rules.head_starts))
    if first not in seats and rules.first == "roll-off":
        return Begun(rules, tuple(seats), None, commitment, pegs)
    player = first_to_pop(rules, seats, first)
    return Begun(replace(rules, first="chosen"), tuple(seats), player, commitment, pegs)


def first_to_pop(rules: Rules, seats: Sequence[int], chosen: int | None) -> int:
    if chosen is None or chosen not in seats:
        chosen = from_red(rules.board, seats)[0]
    return rules.player(chosen)


def from_red(board: Board, players: Sequence[int]) -> tuple[int, ...]:
    """Players in clockwise order, beginning at red's seat, or on a board without red at T0's."""
    first = board.seat("red") if "red" in board.colours else 0
    return tuple(sorted(players, key=lambda player: (player < first, player)))


def from_position(rules: Rules, pegs: Mapping[int, Sequence[int]], turn: int) -> Begun:
    """A checked start with each seat's pegs in these holes. Its commitment is yet to be made."""
    seats = tuple(sorted({*pegs, *map(rules.partner, pegs)}))
    position = rulebook(rules, seats).start(turn, pegs)
    return Begun(rules, seats, position.turn, "", position.pegs)
