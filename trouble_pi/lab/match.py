"""Many games under one set of rules, and the figures that they give."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import hypot, sqrt
from random import Random
from typing import NamedTuple

from ..common.errors import Problem, RulesError
from ..extend.names import EXAMPLE, is_own_player
from ..players import KINDS, chooser, play, plays_as, spread_out
from ..rules import Rulebook, Rules
from . import own_players

_Z = 1.96


@dataclass(frozen=True)
class Match:
    rules: Rules
    kinds: tuple[str, ...]
    """Who plays, clockwise. Two players sit opposite."""
    bumps: bool = True

    def __post_init__(self) -> None:
        for kind in self.kinds:
            if kind not in KINDS and not is_own_player(kind):
                raise Problem(
                    f"{kind[:40]!r} is not a computer player; use {', '.join(KINDS)}, or one of "
                    f"your own, as {EXAMPLE}"
                )
        count, board = len(self.kinds), self.rules.board
        if self.rules.two_colours and count != 2:
            raise Problem(f"two_colours is for two players, not {count}; list two, as tips,tips")
        if self.rules.teams and count != 4:
            raise Problem(f"teams is for four players, not {count}; list four, with partners apart")
        if not 2 <= count <= len(board.seats):
            allowed = ("two", "two or three", "two to four")[len(board.seats) - 2]
            raise Problem(
                f"a game on the {board.title} board has {allowed} players, not {count}; list them "
                "as tips,random"
            )
        try:
            book = book_of(self)
            book.start(book.players[0])
        except RulesError as error:
            raise Problem(str(error)) from None

    @property
    def played_as(self) -> list[str]:
        """With `tips` in the place of an expert that was not trained on this board."""
        return [plays_as(one, self.rules.board) if one in KINDS else one for one in self.kinds]

    def __str__(self) -> str:
        return f"{self.rules}{'' if self.bumps else ', no bumps'}"


class Estimate(NamedTuple):
    """A figure and its 95% confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of_share(cls, count: int, games: int) -> "Estimate":
        """Wilson's interval, which stays honest for few games and for shares near 0 or 1."""
        centre = (count + _Z**2 / 2) / (games + _Z**2)
        margin = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
        return cls(count / games, max(0.0, centre - margin), min(1.0, centre + margin))

    @classmethod
    def of_mean(cls, games_with: Counter[int], shared_by: int = 1) -> "Estimate":
        games = games_with.total()
        total = sum(value * count for value, count in games_with.items())
        squares = sum(value * value * count for value, count in games_with.items())
        # One game says nothing about the spread, so then the margin is as wide as the figure.
        spread = (squares - total**2 / games) / (games - 1) if games > 1 else (total / _Z) ** 2
        mean, margin = total / games / shared_by, _Z * sqrt(spread / games) / shared_by
        return cls(mean, mean - margin, mean + margin)

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from an independent estimate."""
        gap = self.value - other.value
        return Estimate(
            gap,
            gap - hypot(self.value - self.low, other.high - other.value),
            gap + hypot(self.high - self.value, other.value - other.low),
        )


@dataclass
class Tally:
    """Whole numbers only, so that tallies add up to the same whatever their order."""

    players: int
    turns: Counter[int] = field(default_factory=Counter)
    """How many games took each number of turns, counting every player's."""
    bumped: Counter[int] = field(default_factory=Counter)
    popped: Counter[int] = field(default_factory=Counter)
    waits: Counter[int] = field(default_factory=Counter)
    """By the most turns running that any player in the game had without a move."""
    winners: Counter[int] = field(default_factory=Counter)
    starters_won: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    """How often `tips` moved for each maker's player."""
    first_failures: dict[str, str] = field(default_factory=dict)

    def failed(self, player: str, why: str) -> None:
        self.failures[player] += 1
        self.first_failures.setdefault(player, why)

    def add(self, other: "Tally") -> None:
        self.turns += other.turns
        self.bumped += other.bumped
        self.winners += other.winners
        self.starters_won += other.starters_won
        self.popped += other.popped
        self.waits += other.waits
        self.failures += other.failures
        self.first_failures = other.first_failures | self.first_failures

    @property
    def games(self) -> int:
        return self.turns.total()

    @property
    def turns_each(self) -> Estimate:
        return Estimate.of_mean(self.turns, self.players)

    @property
    def pops(self) -> int:
        return sum(pops * games for pops, games in self.popped.items())

    @property
    def pops_a_game(self) -> Estimate:
        return Estimate.of_mean(self.popped)

    @property
    def longest_wait(self) -> Estimate:
        return Estimate.of_mean(self.waits)

    @property
    def bumps(self) -> Estimate:
        return Estimate.of_mean(self.bumped)

    @property
    def first_wins(self) -> Estimate:
        return Estimate.of_share(self.starters_won, self.games)

    @property
    def wins(self) -> list[Estimate]:
        return [Estimate.of_share(self.winners[n], self.games) for n in range(self.players)]


class MatchResult(NamedTuple):
    match: Match
    tally: Tally
    seconds: float


@lru_cache(maxsize=2)
def book_of(match: Match) -> Rulebook:
    return Rulebook(match.rules, spread_out(match.rules, len(match.kinds)), bumps=match.bumps)


def tally(match: Match, seed: int, numbers: range) -> Tally:
    """Play these games of a match. A game's dice depend on the rules, seed and number alone."""
    book, dice, whim = book_of(match), Random(), Random()
    players = book.players
    counted = Tally(len(players))
    choosers = {
        player: chooser(kind, book, dice)
        if kind in KINDS
        else own_players.chooser(kind, book, whim, counted.failed)
        for player, kind in zip(players, match.kinds, strict=True)
    }
    # Different rules get different dice, as `Estimate.less` assumes.
    label = f"{seed} {match}"
    for number in numbers:
        dice.seed(f"{label} {number}")
        whim.seed(f"whim {label} {number}")
        popper = first = players[number % len(players)]
        turns = bumps = pops = longest = 0
        waited = dict.fromkeys(players, 0)
        idle = True
        for position, bumped, moved in play(book, choosers, first, dice):
            pops += 1
            bumps += bumped
            for player in moved:
                waited[player], idle = 0, idle and player != popper
            if position.turn != popper:
                turns += 1
                waited[popper] += idle
                longest = max(longest, waited[popper])
                popper, idle = position.turn, True
        winners = [player for player in players if book.place(position, player) == 1]
        counted.turns[turns] += 1
        counted.bumped[bumps] += 1
        counted.popped[pops] += 1
        counted.waits[longest] += 1
        counted.winners.update(map(players.index, winners))
        counted.starters_won += first in winners
    return counted


# Spreads a match's games over the machine's cores.


BATCH = 100
"""Games that a core takes at a time, few enough that Ctrl-C does not wait long."""
MOST_JOBS = 61
"""Windows cannot wait on more processes."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_JOBS)


def run_match(
    match: Match, games: int, seed: int, jobs: int, advance: Callable[[int], None]
) -> Tally:
    """Play a match in `jobs` processes, telling `advance` of the games as they are finished."""
    batches = [range(first, min(first + BATCH, games)) for first in range(0, games, BATCH)]
    total = Tally(len(match.kinds))
    with _tallies(partial(tally, match, seed), batches, min(jobs, len(batches))) as parts:
        for part in parts:
            total.add(part)
            advance(part.games)
    return total


@contextmanager
def _tallies(
    work: Callable[[range], Tally], batches: list[range], jobs: int
) -> Iterator[Iterator[Tally]]:
    if jobs == 1:
        yield map(work, batches)
        return
    # Windows and macOS can only spawn, and forking is unsafe beside the progress bar's thread.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        yield _a_few_at_a_time(pool, work, batches, 4 * jobs)
    except BrokenExecutor:
        raise Problem("a process that was playing games was killed; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _a_few_at_a_time(
    pool: Executor, work: Callable[[range], Tally], batches: list[range], ahead: int
) -> Iterator[Tally]:
    """`Executor.map` would queue every batch at once, and be seconds slow to cancel them."""
    queued: deque[Future[Tally]] = deque()
    for batch in batches:
        with _interrupts_held():
            queued.append(pool.submit(work, batch))
        if len(queued) == ahead:
            yield queued.popleft().result()
    yield from (future.result() for future in queued)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so a Ctrl-C while they start cannot make them print tracebacks."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it: a pool's workers would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
