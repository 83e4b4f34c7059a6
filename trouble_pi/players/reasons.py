"""Why a move is good, for a child."""

from collections.abc import Iterator

from ..boards import HOME
from ..rules import Move, Position, Rulebook
from ..words import Message
from .tips import FACES


def reason(book: Rulebook, position: Position, move: Move) -> Message:
    """One short, true sentence in favour of a legal move."""
    return next(_merits(book, position, move))


def _merits(book: Rulebook, position: Position, move: Move) -> Iterator[Message]:
    """What can be said for a move, the best first."""
    rules, board, after = book.rules, book.rules.board, book.play(position, move)
    player, seat, taking = position.turn, move.seat, book.rules.taking
    if player in after.places and not position.places:
        yield Message("hint.wins")
    if player in after.places:
        yield Message(
            "hint.last_peg" if book.goals[seat] == book.pegs[seat] else "hint.enough_pegs"
        )
    if victims := _victims(book, position, move):
        if len(victims) == 2:
            yield Message("hint.two_colours", colour=victims[0], other=victims[1])
        yield Message(f"hint.{taking}.takes", colour=victims[0], count=len(move.bumps))
    if len(book.moves(position)) == 1:
        yield Message("hint.only_move")
    if move.from_hole >= board.track:
        yield Message("hint.deeper")
    if move.to_hole >= board.track:
        yield Message("hint.into_finish")
    if rules.safe_holes >> move.to_hole & 1:
        yield Message("hint.safe_hole")
    if move.from_hole == HOME:
        yield Message("hint.comes_out")
    if rules.double_trouble and move.to_hole in board.xx:
        yield Message("hint.xx")
    if position.symbol == "shield":
        yield Message("hint.shield")
    gain = board.progress(seat, move.to_hole) - board.progress(seat, move.from_hole)
    if move.via is not None and gain > max(position.dice):
        yield Message("hint.warp")
    exposed = _threats(book, after, player, move.to_hole)
    if not exposed and (chasers := _threats(book, position, player, move.from_hole)):
        yield Message(f"hint.{taking}.escapes", colour=Message(f"colour.{chasers[0]}"))
    blocked = any(entry.lands & move.leaves for entry, _ in book.proposed[seat][6][HOME])
    if blocked and move.from_hole == board.start(seat) and book.waiting(position, seat):
        yield Message("hint.clears_start")
    for onward in _moves(book, after, player):
        if onward.from_hole == move.to_hole and (prey := _victims(book, after, onward)):
            yield Message(f"hint.{taking}.chases", colour=prey[0])
    if not exposed:
        yield Message(f"hint.{taking}.out_of_reach")
    yield Message(f"hint.{taking}.onward" if gain > 0 else "hint.others_stay")


def _moves(book: Rulebook, position: Position, player: int) -> Iterator[Move]:
    """Every move that a player's next pop might give them."""
    for face in FACES:
        yield from book.moves(book.popped(position.passed_to(player), (face,)))


def _threats(book: Rulebook, position: Position, player: int, hole: int) -> list[str]:
    """The rival colours that could land on a hole with one pop."""
    rivals = (rival for rival in book.racing(position) if rival != player)
    moves = (move for rival in rivals for move in _moves(book, position, rival))
    return [move.colour for move in moves if move.lands >> hole & 1]


def _victims(book: Rulebook, position: Position, move: Move) -> list[Message]:
    seats = (seat for seat in book.seats if position.pegs[seat] & move.victims)
    return [Message(f"colour.{book.rules.board.colours[seat]}") for seat in seats]
