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
    terms = engine.rules.terms
    if player in after.places:
        last = "your last peg" if engine.goals[seat] == engine.pegs[seat] else "enough pegs"
        yield f"It gets {last} into FINISH!" if state.places else "It wins the game!"
    if victims := engine.victims(state, move):
        yield f"It {terms.bumps.format(_pegs_of(engine, victims))}."
    if len(engine.moves(state, die)) == 1:
        yield "It is the only move you have."
    if move.source >= board.track:
        yield "It moves a peg deeper into FINISH, to make room behind it."
    if move.target >= board.track:
        yield "It puts a peg safely in FINISH."
    if engine.rules.safe_holes >> move.target & 1:
        yield "It puts a peg in a safe hole."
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
        chaser = _colour(engine, chasers[0])
        yield f"It gets this peg away from {chaser}, who could {terms.bump} it."
    blocked = any(entry.lands & move.carries for entry in engine.lone_moves(seat, HOME, 6))
    if blocked and move.source == board.start(seat) and engine.waiting(state, seat):
        yield "It clears your START for the next peg."
    for onward in _moves(engine, after, player):
        if onward.source == move.target and (prey := engine.victims(after, onward)):
            yield f"It chases {_colour(engine, prey[0][0])}'s peg: you might {terms.bump} it next."
    if not exposed:
        yield f"It stops where nobody can {terms.bump} it with one pop."
    yield terms.onward if gain > 0 else "It lets your other pegs stay put."


def _moves(engine: Engine, state: State, player: int) -> Iterator[Move]:
    """Every move that a player's next pop might give them."""
    for face in FACES:
        yield from engine.moves(state.passed_to(player), face)


def _threats(engine: Engine, state: State, player: int, hole: int) -> list[int]:
    """The rival seats that could land on a hole with one pop."""
    return [
        move.seat
        for rival in engine.racing(state)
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
