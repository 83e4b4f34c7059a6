"""Why a move is good, in words for a child."""

from collections.abc import Iterator

from ..rules import HOME, Engine, Move, State
from .reach import FACES


def reason(engine: Engine, state: State, die: int, symbol: str, move: Move) -> str:
    """One short, true sentence in favour of a legal move."""
    return next(_merits(engine, state, die, symbol, move))


def _merits(engine: Engine, state: State, die: int, symbol: str, move: Move) -> Iterator[str]:
    """What can be said for a move, the best first."""
    after = engine.play(state, die, move, symbol)
    player, seat, board = state.turn, move.seat, engine.rules.board
    if player in after.places:
        yield "It gets your last peg into FINISH!" if state.places else "It wins the game!"
    if victims := engine.victims(state, move):
        yield f"It bumps {_pegs_of(engine, victims)} HOME."
    if len(engine.moves(state, die)) == 1:
        yield "It is the only move you have."
    if move.source >= board.track:
        yield "It moves a peg deeper into FINISH, to make room behind it."
    if move.target >= board.track:
        yield "It puts a peg safely in FINISH."
    if move.source == HOME:
        yield "It brings a peg out of HOME."
    if move.xx:
        yield "It lands on XX, so you pop again."
    if symbol == "shield":
        yield "It gives this peg the shield, so nobody can bump it."
    gain = board.progress(seat, move.target) - board.progress(seat, move.source)
    if move.via is not None and gain > die:
        yield "It takes the warp, a short cut towards FINISH."
    exposed = _threats(engine, after, player, move.target)
    if not exposed and (chasers := _threats(engine, state, player, move.source)):
        yield f"It gets this peg away from {_colour(engine, chasers[0])}, who could bump it."
    if move.source == board.start(seat) and state.pegs[seat].bit_count() < board.pegs:
        yield "It clears your START for the next peg."
    for onward in _moves(engine, after, player):
        if onward.source == move.target and (prey := engine.victims(after, onward)):
            yield f"It chases {_colour(engine, prey[0][0])}'s peg: you might bump it next."
    if not exposed:
        yield "It stops where nobody can bump it with one pop."
    yield "It moves a peg closer to FINISH." if gain > 0 else "It lets your other pegs stay put."


def _moves(engine: Engine, state: State, player: int) -> Iterator[Move]:
    """Every move that a player's next pop might give them."""
    for face in FACES:
        yield from engine.moves(state._replace(turn=player), face)


def _threats(engine: Engine, state: State, player: int, hole: int) -> list[int]:
    """The rival seats that could land on a hole with one pop."""
    return [
        move.seat
        for rival in engine.players
        if rival != player
        for move in _moves(engine, state, rival)
        if move.lands >> hole & 1
    ]


def _colour(engine: Engine, seat: int) -> str:
    return engine.rules.board.colours[seat]


def _pegs_of(engine: Engine, victims: list[tuple[int, int]]) -> str:
    owners = [f"{_colour(engine, seat)}'s" for seat, _ in victims]
    if len(owners) == 1:
        return f"{owners[0]} peg"
    return f"two of {owners[0]} pegs" if owners[0] == owners[1] else f"{' and '.join(owners)} pegs"
