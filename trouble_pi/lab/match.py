"""Many games under one set of rules, spread over the cores, and the figures that they give."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from math import hypot, sqrt
from pathlib import Path
from random import Random
from typing import NamedTuple

from ..common.errors import Problem
from ..extend.names import EXAMPLE, is_own_player
from ..extend.own_player import OwnPlayer, PlayerFailed
from ..game.game import Game
from ..players import KINDS, Chooser, chooser, play, plays_as, spread_out
from ..rules import Move, Position, Rulebook, Rules

MOST_JOBS = 61
"""Windows cannot wait on more processes."""
_BATCH = 100
"""Games that a core takes at a time, few enough that Ctrl-C does not wait long."""
_Z = 1.96
_own_players: dict[str, OwnPlayer] = {}
"""Each maker's player keeps one process for all the games that this process plays."""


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
        # RulesError says if the rules cannot be played by these seats.
        book = book_of(self)
        book.start(book.players[0])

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
        player: chooser(kind, book, dice) if kind in KINDS else _own(kind, book, whim, counted)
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
                waited[player] = 0
            idle = idle and popper not in moved
            if position.turn != popper:
                turns += 1
                if idle:
                    waited[popper] += 1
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


# Makers' own players


def _own_player(name: str) -> OwnPlayer:
    return _own_players.setdefault(name, OwnPlayer(name, Path.cwd()))


def _own(name: str, book: Rulebook, whim: Random, counted: Tally) -> Chooser:
    player, tips = _own_player(name), chooser("tips", book, whim)

    def choose(position: Position, moves: list[Move]) -> Move:
        try:
            return player.choose(Game.at(book, position), whim.getrandbits(32))
        except PlayerFailed as failure:
            counted.failures[name] += 1
            counted.first_failures.setdefault(name, str(failure))
            return tips(position, moves)

    return choose


@contextmanager
def own_players(kinds: tuple[str, ...]) -> Iterator[None]:
    """One that cannot even be loaded is refused, since `tips` would play all its games."""
    try:
        for name in filter(is_own_player, dict.fromkeys(kinds)):
            try:
                _own_player(name).load()
            except PlayerFailed as failure:
                raise Problem(f"{name} did not load: {failure}.") from None
        yield
    finally:
        while _own_players:
            _own_players.popitem()[1].close()


# Using every core


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_JOBS)


def run_match(
    match: Match, games: int, seed: int, jobs: int, advance: Callable[[int], None]
) -> MatchResult:
    """Play a match in `jobs` processes, telling `advance` of the games as they are finished."""
    began, total = time.perf_counter(), Tally(len(match.kinds))
    batches = [range(first, min(first + _BATCH, games)) for first in range(0, games, _BATCH)]
    with closing(_tallies(match, seed, batches, min(jobs, len(batches)))) as parts:
        for part in parts:
            total.add(part)
            advance(part.games)
    return MatchResult(match, total, time.perf_counter() - began)


def _tallies(
    match: Match, seed: int, batches: list[range], jobs: int
) -> Generator[Tally, None, None]:
    if jobs == 1:
        yield from (tally(match, seed, batch) for batch in batches)
        return
    # Windows and macOS can only spawn, and forking is unsafe beside the progress bar's thread.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _serve_parent)
    # `Executor.map` would queue every batch at once, and be seconds slow to cancel them.
    queued: deque[Future[Tally]] = deque()
    try:
        for batch in batches:
            with _interrupts_held():
                queued.append(pool.submit(tally, match, seed, batch))
            if len(queued) == 4 * jobs:
                yield queued.popleft().result()
        yield from (future.result() for future in queued)
    except BrokenExecutor:
        raise Problem("a process that was playing games was killed; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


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
