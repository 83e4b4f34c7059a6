"""The network in floating point, and the gradient descent that improves it. Needs NumPy."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..players.features import FEATURES, SEATS, seen_from
from ..players.network import GAIN, ONE, ZERO, Network
from ..rules import Engine

Floats = NDArray[np.float32]

BATCH = 256
_VIEWS = np.array([seen_from(seat) for seat in SEATS]).T
_UNVIEWS = np.argsort(_VIEWS, axis=0)


class Lessons(NamedTuple):
    """Positions to learn from, a row each."""

    counts: NDArray[np.uint8]
    """How many times each feature holds."""
    chances: Floats
    plays: Floats
    """Whether each player plays each seat."""

    @classmethod
    def of(cls, engine: Engine, taught: Iterable[tuple[list[int], list[float]]]) -> "Lessons":
        features, chances = zip(*taught, strict=True)
        cells = [row * FEATURES + n for row, held in enumerate(features) for n in held]
        counts = np.zeros(len(features) * FEATURES, np.uint8)
        np.add.at(counts, cells, np.uint8(1))
        plays = np.zeros((len(features), len(SEATS), len(SEATS)), np.float32)
        for seat in engine.seats:
            plays[:, engine.player(seat), seat] = 1
        return cls(counts.reshape(-1, FEATURES), np.array(chances, np.float32), plays)


class Learner:
    """Adam on the cross-entropy between the network's chances and the lessons'."""

    def __init__(self, units: int, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._weights = self._random.normal(0, 0.05, (FEATURES, units)).astype(np.float32)
        self._outputs = np.repeat(np.array([GAIN, -GAIN], np.float32), units // 2)
        self._mean = np.zeros_like(self._weights)
        self._square = np.zeros_like(self._weights)
        self._steps = 0

    def network(self) -> Network:
        stored = np.clip(np.rint(self._weights * ONE) + ZERO, 0, 2 * ZERO - 1).astype("<u2")
        return Network(stored.view(np.uint8).reshape(-1, 2).T.tobytes())

    def study(self, games: list[Lessons], rate: float) -> None:
        """Go through the lessons once, shuffled."""
        counts, chances, plays = (np.concatenate(column) for column in zip(*games, strict=True))
        order = self._random.permutation(len(counts))
        for rows in np.array_split(order, max(1, len(order) // BATCH)):
            self._step(self._gradient(Lessons(counts[rows], chances[rows], plays[rows])), rate)

    def _gradient(self, batch: Lessons) -> Floats:
        inputs = batch.counts.astype(np.float32)
        sums = inputs @ self._weights[_VIEWS].reshape(FEATURES, -1)
        units = np.maximum(sums, 0).reshape(len(inputs), len(SEATS), -1)
        scores = np.einsum("bps,bs->bp", batch.plays, units @ self._outputs)
        odds = np.exp(scores) * batch.plays.any(axis=2)
        errors = odds / odds.sum(axis=1, keepdims=True) - batch.chances
        by_seat = np.einsum("bps,bp->bs", batch.plays, errors)
        by_unit = (units > 0) * by_seat[:, :, None] * self._outputs
        by_view = (inputs.T @ by_unit.reshape(len(inputs), -1)).reshape(FEATURES, len(SEATS), -1)
        gradient: Floats = by_view[_UNVIEWS, SEATS].sum(axis=1)
        return gradient

    def _step(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        # The tiny offset keeps an unused feature's averages from decaying into slow denormals.
        gradient += 1e-12
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient * gradient - self._square)
        unbiased = (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._weights -= rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-4)
