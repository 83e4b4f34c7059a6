"""Lessons from self-play, and the gradient descent that learns a network from them. Needs NumPy."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..players.expert import Chances, Expert
from ..players.features import FEATURES, SEATS, absent, feature_count, seen_from
from ..players.network import GAIN, ONE, ZERO, Network
from ..players.tips import FACES
from ..rules import Rulebook

TRACE = 0.9
"""The λ of TD(λ): how much of a later position's error counts against this one."""
EXPLORING = 0.1
BATCH = 256

Floats = NDArray[np.float32]


def lessons(book: Rulebook, expert: Expert, dice: Random) -> Iterator[tuple[list[int], Chances]]:
    """Play one game. Yield each position's features, with better chances than the expert gave.

    A position's error is measured against the average over all six faces, not just the face that
    came up. That takes the luck out of the lesson, so far fewer games are needed.
    """
    position = book.start(dice.choice(book.players))
    guess, symbol_die = expert.chances(position), book.rules.symbol_die
    history = []
    while not position.places:
        symbol = dice.choice(symbol_die.faces) if symbol_die else None
        seconds = dice.sample(FACES, len(FACES)) if book.rules.two_dice else ()
        options, best, average = expert.next_pop(position, symbol, seconds)
        face = dice.randrange(6)
        taken = dice.choice(options[face]) if dice.random() < EXPLORING else best[face]
        history.append((position, guess, average, TRACE if taken is best[face] else 0.0))
        position, guess = taken
    error = [0.0] * len(SEATS)
    for position, guess, average, trace in reversed(history):
        better = [share + trace * later for share, later in zip(average, error, strict=True)]
        error = [new - old for new, old in zip(better, guess, strict=True)]
        yield expert.features(position), better


class Lessons(NamedTuple):
    """Positions to learn from, a row each."""

    counts: NDArray[np.uint8]
    """How many times each feature holds."""
    chances: Floats
    plays: Floats
    """Whether each side plays each seat."""

    @classmethod
    def of(cls, book: Rulebook, taught: Iterable[tuple[list[int], list[float]]]) -> "Lessons":
        features, chances = zip(*taught, strict=True)
        width = feature_count(book.rules)
        cells = [row * width + n for row, held in enumerate(features) for n in held]
        counts = np.zeros(len(features) * width, np.uint8)
        np.add.at(counts, cells, np.uint8(1))
        plays = np.zeros((len(features), len(SEATS), len(SEATS)), np.float32)
        for seat in book.seats:
            plays[:, book.rules.side(seat), seat] = 1 - counts[absent(seat) :: width]
        return cls(counts.reshape(-1, width), np.array(chances, np.float32), plays)


class Learner:
    """Adam on the cross-entropy between the network's chances and the lessons'."""

    def __init__(self, units: int, seed: int, features: int = FEATURES) -> None:
        self._views = np.array([seen_from(seat, features) for seat in SEATS]).T
        self._unviews = np.argsort(self._views, axis=0)
        self._random = np.random.default_rng(seed)
        self._weights = self._random.normal(0, 0.05, (features, units)).astype(np.float32)
        self._outputs = np.repeat(np.array([GAIN, -GAIN], np.float32), units // 2)
        self._mean = np.zeros_like(self._weights)
        self._square = np.zeros_like(self._weights)
        self._steps = 0

    def begin_from(self, network: Network) -> None:
        """Features that it lacks count for nothing at first."""
        low, high = np.frombuffer(network.weights, np.uint8).reshape(2, network.features, -1)
        self._weights[:] = 0
        self._weights[: network.features] = (low + 256.0 * high - ZERO) / ONE

    def network(self) -> Network:
        stored = np.clip(np.rint(self._weights * ONE) + ZERO, 0, 2 * ZERO - 1).astype("<u2")
        return Network(stored.view(np.uint8).reshape(-1, 2).T.tobytes(), len(stored))

    def study(self, games: list[Lessons], rate: float) -> None:
        """Go through the lessons once, shuffled."""
        counts, chances, plays = (np.concatenate(column) for column in zip(*games, strict=True))
        order = self._random.permutation(len(counts))
        for rows in np.array_split(order, max(1, len(order) // BATCH)):
            self._step(self._gradient(Lessons(counts[rows], chances[rows], plays[rows])), rate)

    def _gradient(self, batch: Lessons) -> Floats:
        inputs, features = batch.counts.astype(np.float32), len(self._weights)
        sums = inputs @ self._weights[self._views].reshape(features, -1)
        units = np.maximum(sums, 0).reshape(len(inputs), len(SEATS), -1)
        scores = np.einsum("bps,bs->bp", batch.plays, units @ self._outputs)
        odds = np.exp(scores) * batch.plays.any(axis=2)
        errors = odds / odds.sum(axis=1, keepdims=True) - batch.chances
        by_seat = np.einsum("bps,bp->bs", batch.plays, errors)
        by_unit = (units > 0) * by_seat[:, :, None] * self._outputs
        by_view = (inputs.T @ by_unit.reshape(len(inputs), -1)).reshape(features, len(SEATS), -1)
        gradient: Floats = by_view[self._unviews, SEATS].sum(axis=1)
        return gradient

    def _step(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        # The tiny offset keeps an unused feature's averages from decaying into slow denormals.
        gradient += 1e-12
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient * gradient - self._square)
        unbiased = (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._weights -= rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-4)
