"""The player who takes the move that a trained network likes best."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from ..boards import Board
from ..rules import Move, Position, Rulebook, Rules
from ..rules.switches import EDITIONS
from .features import (
    SEATS,
    SWITCHED,
    TRAINED_ON,
    FamilyFeatures,
    Features,
    family_rules,
    nearest_known,
)
from .network import Network
from .tips import FACES, NO_MOVE

GENERAL, FAMILY = "general", "family"
"""The networks that were trained on every mix of switches: without family rules, and with them."""
HANDICAP = "handicap"
"""Likewise, where colours have different goals."""
DUELS = {1: "adjacent", 2: "opposite"}
"""The networks for `classic` with two colours, by how many seats apart they are."""
WEIGHTS = Path(__file__).parent / "weights"
CLOSE_CALL = 0.01
"""Moves whose chances are within this of the best are judged again, a pop further on."""

Chances = list[float]
"""By seat, each racing side's chance of being the next to finish."""


class NextPop(NamedTuple):
    options: list[list[tuple[Position, Chances]]]
    """For each face, where each of its moves leads."""
    best: list[tuple[Position, Chances]]
    """For each face, the option that is best for whoever pops."""
    average: Chances


def has_network(board: Board) -> bool:
    return board.shape == TRAINED_ON.shape


def _play_of(rules: Rules) -> tuple[object, ...]:
    # A network that knows safe holes knows nothing else, and is the best there is for any of them.
    if rules.safe_holes:
        return ()
    return *(getattr(rules, name) for name, _ in SWITCHED), *family_rules(rules)


def network_name(rules: Rules) -> str:
    """The first edition that plays as these rules do, since it has a network of its own."""
    if len(set(map(rules.goal_of, rules.board.seats))) > 1:
        return HANDICAP
    play = _play_of(nearest_known(rules))
    alike = (edition for edition in EDITIONS if _play_of(Rules.of(edition)) == play)
    return next(alike, FAMILY if any(family_rules(rules)) else GENERAL)


def network_for(book: Rulebook) -> str:
    """The same, unless these seats have a better one."""
    name = network_name(book.rules)
    if name != "classic" or len(book.seats) != 2:
        return name
    apart = book.seats[1] - book.seats[0]
    return DUELS[min(apart, len(SEATS) - apart)]


@cache
def shipped(name: str) -> Network:
    return Network.unpack((WEIGHTS / f"{name}.bin").read_bytes())


def take_entries(book: Rulebook, position: Position) -> tuple[Position, int]:
    """Once everyone who can has taken their free entry, as computers do; and the pegs bumped."""
    bumps = 0
    while position.entries and (entries := book.entries(position)):
        bumps += len(entries[0].bumps)
        position = book.enter(position, entries[0])
    return position, bumps


class Expert:
    def __init__(self, book: Rulebook, network: Network | None = None) -> None:
        self.network = network or shipped(network_for(book))
        self._book = book
        self._describing = FamilyFeatures if any(family_rules(book.rules)) else Features
        self._races: dict[object, tuple[Features, list[tuple[int, int]]]] = {}

    def choose(self, position: Position, moves: list[Move]) -> Move:
        side = self._book.rules.side(position.turn)
        ends = [(move, end) for move in moves for end in self._ends(position, move)]
        for move, end in ends:
            if end.places != position.places:
                return move
        guesses = {(move, end): self.chances(end)[side] for move, end in ends}
        best = max(guesses, key=guesses.__getitem__)
        close = [one for one, guess in guesses.items() if guess > guesses[best] - CLOSE_CALL]
        # A pop of two dice has too many ways to fall, and to be played, to look through.
        if len(close) == 1 or self._book.rules.two_dice:
            return best[0]
        # Averaging over the power die's symbols as well would be three times the work.
        return max(close, key=lambda one: self.next_pop(one[1], None).average[side])[0]

    def _ends(self, position: Position, move: Move | None) -> list[Position]:
        """Where a pop can end that begins with this move."""
        after = self._book.play(position, move)
        if not after.dice:
            return [after]
        return [self._book.play(after, second) for second in self._book.moves(after)]

    def next_pop(
        self, position: Position, symbol: str | None, seconds: Sequence[int] = ()
    ) -> NextPop:
        """With two dice, `seconds` has the other die for each face."""
        book, side = self._book, self._book.rules.side(position.turn)
        known: dict[Position, Chances] = {}
        options = []
        for face in FACES:
            outcomes = []
            popped = book.popped(
                position, (face, seconds[face - 1]) if seconds else (face,), symbol
            )
            for move in book.moves(popped) or NO_MOVE:
                for end in self._ends(popped, move):
                    after, _ = take_entries(book, end)
                    if after.places != position.places:
                        known[after] = [float(seat == side) for seat in SEATS]
                    elif after not in known:
                        known[after] = self.chances(after)
                    outcomes.append((after, known[after]))
            options.append(outcomes)
        best = [max(outcomes, key=lambda outcome: outcome[1][side]) for outcomes in options]
        by_seat = zip(*(chances for _, chances in best), strict=True)
        return NextPop(options, best, [sum(shares) / len(FACES) for shares in by_seat])

    def chances(self, position: Position) -> Chances:
        features, seats = self._race(position)
        scores = self.network.scores(features(position))
        odds = [0.0] * len(SEATS)
        for side, seat in seats:
            odds[side] = (odds[side] or 1.0) * exp(scores[seat])
        total = sum(odds)
        return [share / total for share in odds]

    def features(self, position: Position) -> list[int]:
        return self._race(position)[0](position)

    def _race(self, position: Position) -> tuple[Features, list[tuple[int, int]]]:
        """How to describe the players who are racing, and each of their seats with its side."""
        book = self._book
        key = (position.places, book.racing(position)) if position.captured else position.places
        if key not in self._races:
            racing = book.racing(position)
            seats = [
                (book.rules.side(one), seat) for one in racing for seat in book.rules.seats_of(one)
            ]
            self._races[key] = self._describing(book, racing), seats
        return self._races[key]


@lru_cache(maxsize=4)
def expert_for(book: Rulebook) -> Expert:
    return Expert(book)
