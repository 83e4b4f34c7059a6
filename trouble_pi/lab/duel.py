"""Self-play for the classic game between two colours, many games at a time. Needs NumPy.

The lessons are those of `learner.py`. But one colour's pegs can lie in only 41,449 ways, so
each way is given a number, and what the book says of it is put in tables. Arrays of those
numbers then play many times faster than single games can.
"""

from collections.abc import Callable
from functools import cache, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..common.bits import each, mask
from ..players.features import SEATS, STRETCH, TRAINED_ON, Features, in_duel, placing
from ..players.network import UNITS, Network
from ..players.tips import FACES, seat_reach
from ..rules import Position, Rulebook, Rules
from .learner import EXPLORING, TRACE, Floats, Learner

Numbers = NDArray[np.int64]
Counts = NDArray[np.uint8]

AT_ONCE, POPS = 1024, 32
"""How many games run side by side, and how far they go between two improvements."""
BATCH, RATE = 512, 0.005

_TRACK, _PEGS = TRAINED_ON.track, TRAINED_ON.pegs
_SIX = FACES.index(6)
_SIDES = np.arange(2)
_SECOND = 1 << 62
"""Marks a set of holes as the second colour's."""


class Positions(NamedTuple):
    layouts: Numbers
    """For each position, the number of each side's layout of pegs."""
    turns: Numbers
    """Which side pops: 0 or 1."""

    def at(self, rows: Numbers) -> "Positions":
        return Positions(self.layouts.take(rows, axis=0), self.turns[rows])


class Layouts(NamedTuple):
    """Every way that a colour's pegs can lie, a row each, in the order of `holes`."""

    holes: Numbers
    """The set that they fill."""
    flips: Numbers
    """By face, the holes that each legal move flips, and then -1. With no move, one flip is 0."""
    placed: Counts
    """Whether each feature of its `placing` holds."""
    faces: Counts
    """How many faces reach each track hole, counting from the rival's START."""
    finished: NDArray[np.bool_]

    @classmethod
    def of(cls, book: Rulebook, seat: int, rival: int) -> "Layouts":
        lane, features = TRAINED_ON.finish_holes[seat], placing(seat)
        usable, describe = list(each(TRAINED_ON.track_holes | lane)), Features(book, book.seats)
        sets = sorted(mask(some) for n in range(_PEGS + 1) for some in combinations(usable, n))
        flips = np.full((len(sets), len(FACES), _PEGS), -1)
        placed, reaches = np.zeros((len(sets), len(features)), np.uint8), bytearray()
        for row, pegs in enumerate(sets):
            alone = Position(tuple(pegs if other == seat else 0 for other in SEATS), seat)
            placed[row, [n - features.start for n in describe(alone) if n in features]] = 1
            reaches += seat_reach(book, alone, seat).to_bytes(_TRACK, "little")
            for face in FACES:
                found = [m.leaves | m.lands for m in book.moves(book.popped(alone, (face,)))] or [0]
                flips[row, face - 1, : len(found)] = found
        bits = np.unpackbits(np.frombuffer(reaches, np.uint8), bitorder="little")
        faces = bits.reshape(len(sets), -1, _TRACK).sum(axis=1, dtype=np.uint8)
        faces, holes = np.roll(faces, -TRAINED_ON.start(rival), axis=1), np.array(sets)
        marked = holes | _SECOND if seat > rival else holes
        return cls(marked, flips, placed, faces, holes == lane)


class Tables:
    """The game between seat 0 and a rival's seat."""

    def __init__(self, rival: int) -> None:
        self.seats = (0, rival)
        self.features = in_duel(0, rival) + in_duel(rival, 0)
        book = Rulebook(Rules(), self.seats)
        first, second = Layouts.of(book, 0, rival), Layouts.of(book, rival, 0)
        self._holes = np.concatenate([first.holes, second.holes])
        self._placed = np.concatenate([first.placed, second.placed])
        self._faces = np.concatenate([first.faces, second.faces])
        self._finished = np.concatenate([first.finished, second.finished])
        flips = np.concatenate([first.flips, second.flips])
        self._after = np.where(flips < 0, -1, self._number(self._holes[:, None, None] ^ flips))

    def _number(self, holes: Numbers) -> Numbers:
        return np.searchsorted(self._holes, holes)

    def positions(self, positions: list[Position]) -> Positions:
        holes = [
            (position.pegs[0], position.pegs[self.seats[1]] | _SECOND) for position in positions
        ]
        turns = [self.seats.index(position.turn) for position in positions]
        return Positions(self._number(np.array(holes)), np.array(turns))

    def counts(self, positions: Positions) -> Counts:
        """How many times each of `features` holds."""
        placed = self._placed.take(positions.layouts, axis=0)
        hits = placed[:, :, :_TRACK] * self._faces.take(positions.layouts[:, ::-1], axis=0)
        stretches = reduce(np.add, (hits.ravel()[n::STRETCH] for n in range(STRETCH)))
        exposed = stretches.reshape(len(hits), 2, -1)
        popping = (positions.turns[:, None] == _SIDES)[:, :, None].view(np.uint8)
        on_own_turn = exposed * popping
        parts = placed, on_own_turn, exposed - on_own_turn, popping
        return np.concatenate(parts, axis=2).reshape(len(hits), -1)

    def options(self, now: Positions) -> tuple[NDArray[np.bool_], Positions]:
        """By position and face, which of four options there are; and where each of those leads."""
        games = np.arange(len(now.turns))
        after = self._after.take(now.layouts[games, now.turns], axis=0)
        legal = after >= 0
        game, face, _ = np.nonzero(legal)
        turns, moved = now.turns[game], after[legal]
        other = now.layouts[game, 1 - turns]
        hit = self._holes[moved] & self._holes[other]
        bumps = np.flatnonzero(hit)
        other[bumps] = self._number(self._holes[other[bumps]] ^ hit[bumps])
        # The second colour's layouts have the higher numbers.
        layouts = np.stack([np.minimum(moved, other), np.maximum(moved, other)], axis=1)
        return legal, Positions(layouts, np.where(face == _SIX, turns, 1 - turns))

    def finished(self, positions: Positions) -> NDArray[np.bool_]:
        """For each position, whether each side has won."""
        return self._finished[positions.layouts]


tables_for = cache(Tables)


class DuelLearner(Learner):
    """It works on the features and the two seats that matter. Every other weight is 0."""

    def __init__(self, tables: Tables, seed: int) -> None:
        super().__init__(UNITS, seed)
        self._tables = tables
        self._used = self._views[tables.features][:, tables.seats]
        self._weights[np.setdiff1d(np.arange(len(self._weights)), self._used)] = 0
        self._lead = np.concatenate([self._outputs, -self._outputs])

    def chances(self, positions: Positions) -> Floats:
        """The first side's."""
        guesses, _ = self._forward(self._tables.counts(positions).astype(np.float32))
        won, lost = self._tables.finished(positions).T
        guesses[won], guesses[lost] = 1, 0
        return guesses

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        units = inputs @ self._weights[self._used].reshape(len(self._used), -1)
        np.maximum(units, 0, out=units)
        return 1 / (1 + np.exp(-(units @ self._lead))), units

    def next_pop(self, now: Positions) -> tuple[Floats, Numbers, Positions]:
        """By position, face and option, the first side's chance; NaN where there is no option.

        After that come the same options' rows, and the positions that those are rows of.
        """
        legal, after = self._tables.options(now)
        chances = np.full(legal.shape, np.nan, np.float32)
        chances[legal] = self.chances(after)
        return chances, legal.cumsum().reshape(legal.shape) - 1, after

    def practise(self, now: Positions, rate: float) -> tuple[Positions, int]:
        """Play on and learn from it. Return where the games have got to, and how many ended."""
        games, history, ended = np.arange(len(now.turns)), [], 0
        for _ in range(POPS):
            chances, rows, after = self.next_pop(now)
            liking = np.nan_to_num(chances * (1 - 2 * now.turns)[:, None, None], nan=-2)
            best = liking.argmax(axis=2)
            average = np.take_along_axis(chances, best[:, :, None], 2).mean(axis=(1, 2))
            face = self._random.integers(len(FACES), size=len(games))
            whim = self._random.integers((liking[games, face] > -2).sum(axis=1))
            taken = np.where(self._random.random(len(games)) < EXPLORING, whim, best[games, face])
            then = after.at(rows[games, face, taken])
            over = self._tables.finished(then).any(axis=1)
            trace = TRACE * ((taken == best[games, face]) & ~over)
            history.append((self._tables.counts(now), average, trace, chances[games, face, taken]))
            # Whoever would have popped next begins a new game.
            then.layouts[over] = self.new_games(1).layouts
            now, ended = then, ended + int(over.sum())
        # Games that go on are taken to be worth the last guess.
        taught = [history[-1][3]]
        for _, average, trace, guess in reversed(history):
            taught.append(average + trace * (taught[-1] - guess))
        counts = np.concatenate([counts for counts, *_ in history])
        self._learn(counts, np.concatenate(taught[:0:-1]).astype(np.float32), rate)
        return now, ended

    def new_games(self, count: int) -> Positions:
        return self._tables.positions([Position((0,) * len(SEATS), 0)] * count)

    def _learn(self, counts: Counts, chances: Floats, rate: float) -> None:
        order = self._random.permutation(len(counts))
        for rows in np.array_split(order, max(1, len(order) // BATCH)):
            inputs = counts.take(rows, axis=0).astype(np.float32)
            guesses, units = self._forward(inputs)
            by_unit = (units > 0) * (guesses - chances[rows])[:, None]
            by_view = (inputs.T @ by_unit * self._lead).reshape(*self._used.shape, -1)
            gradient = np.zeros_like(self._weights)
            for side in _SIDES:
                gradient[self._used[:, side]] += by_view[:, side]
            self._step(gradient, rate)


def self_taught(rival: int, games: int, seed: int, advance: Callable[[int], None]) -> Network:
    """A network for seat 0 against this one, telling `advance` of the games as they end."""
    learner = DuelLearner(tables_for(rival), seed)
    now, played = learner.new_games(min(AT_ONCE, games)), 0
    while played < games:
        now, ended = learner.practise(now, RATE * (1 - played / games))
        advance(min(ended, games - played))
        played += ended
    return learner.network()
