"""How a game begins: from the HOMEs, or from a position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..boards import Board, Names, names_in
from ..common.errors import RulesError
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


def from_position(rules: Rules, named: Mapping[str, Names], turn: str | None) -> Begun:
    """A checked start with each colour's pegs in these holes. Its commitment is yet to be made."""
    board = rules.board
    pegs = {board.seat(colour): _out(board, colour, holes) for colour, holes in named.items()}
    if len(pegs) != len(named) or not pegs:
        raise RulesError("a position must name its colours, each once")
    seats = tuple(sorted({*pegs, *map(rules.partner, pegs)}))
    first = from_red(board, list(pegs))[0] if turn is None else board.seat(turn)
    position = rulebook(rules, seats).start(first, pegs)
    return Begun(rules, seats, position.turn, "", position.pegs)


def _out(board: Board, colour: str, named: Names) -> list[int]:
    """Of those holes, the ones that are not in the colour's own HOME."""
    seat, names = board.seat(colour), names_in(named)
    if len(names) > board.pegs:
        raise RulesError(f"{colour} does not have {len(names)} pegs in play")
    holes = (board.holes_meant(name)[0] for name in names)
    return [hole for hole in holes if board.home_of.get(hole) != seat]
