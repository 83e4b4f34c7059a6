"""Whole games played roughly, with a witness who knows what the players really did."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import replace
from random import Random
from typing import Any, ParamSpec, TypeVar

from ...boards import HOLE_LIMIT
from ...common import workers
from ...config import Config, for_board
from ...rules.switches import editions_for
from ...show.status import waiting_for
from ...sim.simulator import Simulator
from ...words import worded
from ..generated import random_board
from .mishaps import misbehave
from .rough_players import RoughPlayers
from .witness import Failure

__all__ = ["Failure", "play", "play_game"]

P = ParamSpec("P")
T = TypeVar("T")
_ACTS_LIMIT = 20_000
_FLUSHES_MS = (5, 5, 30, 300, 900)


class _Flush(Future[T]):
    def __init__(self, job: Callable[[], T], over: Callable[[], bool]) -> None:
        super().__init__()
        self._job, self._over = job, over

    def finish(self) -> None:
        if not super().done():
            workers.fulfil(self, self._job)

    def done(self) -> bool:
        if self._over():
            self.finish()
        return super().done()

    def result(self, timeout: float | None = None) -> T:
        self.finish()
        return super().result()


class SlowDisk(Executor):
    """Its flushes take their time on the virtual clock."""

    def __init__(self, random: Random) -> None:
        self.clock: Callable[[], float] = lambda: 0.0
        self._random = random
        self._last: _Flush[Any] | None = None

    def worker(self, name: str) -> Executor:
        return self if name == "journal" else workers.Inline()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        ends = self.clock() + self._random.choice(_FLUSHES_MS)
        self._last = _Flush(lambda: fn(*args, **kwargs), lambda: self.clock() >= ends)
        return self._last

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """A flush that the power cuts short may or may not have reached the disk."""
        if self._last and self._random.random() < 0.5:
            self._last.finish()
        self._last = None


def play(seed: int, wiring: str, config: Config, generated: bool = False) -> Counter[str]:
    """One game, the same for the same seed. Returns what happened in it, or raises Failure.

    With `generated`, it is on a board made from the seed. Unless `config` chooses the rules
    they are drawn from the seed too, and every seat is a person's.
    """
    random, chosen = Random(seed), config.settings
    if generated:
        config = for_board(random_board(random, HOLE_LIMIT))
    editions = editions_for(config.board)
    edition = chosen.edition if chosen.edition in editions else editions[0]
    settings = replace(chosen, board=config.board, edition=edition, players=(), names=())
    disk = SlowDisk(random)
    simulator = Simulator(
        replace(config, settings=settings),
        wiring,
        new_secret=lambda: random.randbytes(32),
        worker=disk.worker,
    )
    disk.clock = lambda: simulator.now
    with closing(simulator):
        family = RoughPlayers(simulator, random)
        play_game(family)
        return family.tally


def play_game(family: RoughPlayers) -> None:
    family.set_up()
    commitment = family.game.commitment
    for _ in range(_ACTS_LIMIT):
        for act in (misbehave, RoughPlayers.take_turn):
            # A board that restarts just after the win was stored is already setting up.
            if family.sim.view.game is None or family.game.over:
                family.wait_for_the_board()
                family.wait(2000)
                family.tally["pops"] += family.witness.audit(commitment)
                family.tally["games"] += 1
                return
            family.was_cut = False
            act(family)
    raise Failure(f"the game is stuck: {worded(waiting_for(family.sim.view))}")
