"""Computer players and hints. They see the position and the pop, never the dice to come."""

from collections.abc import Callable, Iterator, Mapping
from random import Random

from ..boards import Board
from ..rules import NOBODY, Move, Position, Rulebook, Rules
from ..words import Message
from .expert import expert_for, has_network, take_entries
from .features import nearest_known
from .tips import Tips

KINDS = ("random", "tips", "expert")
HINTER = "expert"

Chooser = Callable[[Position, list[Move]], Move]
"""Picks one of the legal moves of a pop."""


def plays_as(kind: str, board: Board) -> str:
    """The kind itself; or `tips`, standing in for one that cannot play here."""
    return kind if kind in KINDS and (kind != "expert" or has_network(board)) else "tips"


def stand_in_note(kind: str, board: Board) -> Message | None:
    """What to tell people, if `tips` stands in."""
    if plays_as(kind, board) == kind:
        return None
    if kind == "expert":
        return Message("notice.untrained", board=board.title)
    return Message("notice.unknown_player", player=kind)


def chooser(kind: str, book: Rulebook, whim: Random) -> Chooser:
    kind = plays_as(kind, book.rules.board)
    if kind == "random":
        return lambda position, moves: whim.choice(moves)
    return (Tips(book) if kind == "tips" else expert_for(book)).choose


def choose(kind: str, book: Rulebook, position: Position, seed: int) -> Move:
    """One of the legal moves, of which there must be some. The same arguments give the same one."""
    return chooser(kind, book, Random(seed))(position, book.moves(position))


def can_judge(rules: Rules) -> bool:
    """Whether a network knows this board, a game with bumps, and all that sets a colour apart."""
    knows_the_handicaps = nearest_known(rules).handicaps == rules.handicaps
    return has_network(rules.board) and not rules.never_bumped and knows_the_handicaps


def chances(book: Rulebook, position: Position) -> dict[int, float]:
    """Each player's chance of winning from between pops, if free entries are taken.

    Partners have the same. Until somebody has won, it is empty unless the expert `can_judge`.
    """
    if position.places:
        return {player: float(book.place(position, player) == 1) for player in book.players}
    if not can_judge(book.rules):
        return {}
    by_seat = expert_for(book).chances(take_entries(book, position)[0])
    return {player: by_seat[book.rules.side(player)] for player in book.players}


def spread_out(rules: Rules, count: int) -> tuple[int, ...]:
    """The seats for that many players. Two sit opposite, and partners need every colour."""
    seats = rules.board.seats
    return tuple(seats if rules.partnered else seats[:: len(seats) // count][:count])


def play(
    book: Rulebook, choosers: Mapping[int, Chooser], first: int, dice: Random
) -> Iterator[tuple[Position, int, list[int]]]:
    """Play a game that nobody keeps. After each pop and its free entries, yield the position, the
    number of pegs bumped and the players who moved."""
    position = book.start(first)
    symbol_die, two_dice = book.rules.symbol_die, book.rules.two_dice
    while position.turn != NOBODY:
        die = int(dice.random() * 6) + 1
        symbol = dice.choice(symbol_die.faces) if symbol_die else None
        rolled = (die, int(dice.random() * 6) + 1) if two_dice else (die,)
        position = book.popped(position, rolled, symbol)
        bumps, moves = 0, book.moves(position)
        moved = [position.turn] if moves else []
        if not moves:
            position = book.play(position, None)
        while moves:
            move = choosers[position.turn](position, moves) if len(moves) > 1 else moves[0]
            bumps += len(move.bumps)
            position = book.play(position, move)
            moves = book.moves(position) if position.dice else []
        if offered := position.entries:
            position, bumps = take_entries(book, position)
            moved = [player for player in offered if player not in position.entries]
        yield position, bumps, moved
