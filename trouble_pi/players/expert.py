"""The player who takes the move that a trained network likes best."""

from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from ..rules import EDITIONS, Board, Engine, Move, Rules, State
from .entries import take_entries
from .features import SEATS, SWITCHED, TRAINED_ON, Features
from .network import Network
from .reach import FACES, NO_MOVE

GENERAL = "general"
"""The network that was trained on every mix of switches."""
CLOSE_CALL = 0.01
"""Moves whose chances are within this of the best are judged again, a pop further on."""

Chances = list[float]
"""By seat, each racing player's chance of being the next to finish."""


class NextPop(NamedTuple):
    options: list[list[tuple[State, Chances]]]
    """For each face, where each of its moves leads."""
    best: list[tuple[State, Chances]]
    """For each face, the option that is best for whoever pops."""
    average: Chances


def has_network(board: Board) -> bool:
    return board.shape == TRAINED_ON.shape


def network_name(rules: Rules) -> str:
    """The first edition that plays as these rules do, since it has a network of its own."""
    for edition in EDITIONS:
        plain = Rules.of(edition)
        if all(getattr(rules, name) == getattr(plain, name) for name, _ in SWITCHED):
            return edition
    return GENERAL


@cache
def shipped(name: str) -> Network:
    return Network.unpack((Path(__file__).parent / "weights" / f"{name}.bin").read_bytes())


class Expert:
    def __init__(self, engine: Engine, network: Network | None = None) -> None:
        self.network = network or shipped(network_name(engine.rules))
        self._engine = engine
        self._races: dict[tuple[int, ...], tuple[Features, list[tuple[int, int]]]] = {}

    def choose(self, state: State, die: int, symbol: str, moves: list[Move]) -> Move:
        afters = {move: self._engine.play(state, die, move, symbol) for move in moves}
        for move, after in afters.items():
            if after.places != state.places:
                return move
        guesses = {move: self.chances(after)[state.turn] for move, after in afters.items()}
        best = max(guesses.values())
        close = [move for move, guess in guesses.items() if guess > best - CLOSE_CALL]
        if len(close) == 1:
            return close[0]
        # Averaging over the power die's symbols as well would be three times the work.
        return max(close, key=lambda move: self.next_pop(afters[move], "blank").average[state.turn])

    def next_pop(self, state: State, symbol: str) -> NextPop:
        engine, popper = self._engine, state.turn
        known: dict[State, Chances] = {}
        options = []
        for face in FACES:
            outcomes = []
            for move in engine.moves(state, face) or NO_MOVE:
                after, _ = take_entries(engine, engine.play(state, face, move, symbol))
                if after.places != state.places:
                    known[after] = [float(seat == popper) for seat in SEATS]
                elif after not in known:
                    known[after] = self.chances(after)
                outcomes.append((after, known[after]))
            options.append(outcomes)
        best = [max(outcomes, key=lambda outcome: outcome[1][popper]) for outcomes in options]
        by_seat = zip(*(chances for _, chances in best), strict=True)
        return NextPop(options, best, [sum(shares) / len(FACES) for shares in by_seat])

    def chances(self, state: State) -> Chances:
        scores = self.network.scores(self.features(state))
        odds = [0.0] * len(SEATS)
        for player, seat in self._races[state.places][1]:
            odds[player] = (odds[player] or 1.0) * exp(scores[seat])
        total = sum(odds)
        return [share / total for share in odds]

    def features(self, state: State) -> list[int]:
        if state.places not in self._races:
            engine = self._engine
            racing = tuple(player for player in engine.players if player not in state.places)
            seats = [(player, seat) for player in racing for seat in engine.seats_of[player]]
            self._races[state.places] = Features(engine, racing), seats
        return self._races[state.places][0](state)
