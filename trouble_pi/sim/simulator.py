"""The real controller on the simulated board, on a clock that moves only when told to."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import TypeVar

from .. import dice
from ..config import Config
from ..errors import Problem
from ..referee.events import Event, Popped, Started
from ..referee.game import Game
from ..referee.news import News
from ..referee.playing import LoadedDice
from ..referee.view import View
from ..rules import Board
from ..rules.board import HOME_HOLES, PEGS, each
from ..service import Controller
from ..store.database import Database
from ..store.journal import Journal
from ..store.records import Record, timestamp
from ..workers import Inline
from .electronics import Electronics
from .rigs import make_rig

T = TypeVar("T")
_SETTLE_MS = 200
_CONNECT_MS = 5000


def pegs_for(game: Game) -> dict[int, int]:
    """Where a game has its pegs, with each HOME filled from its first hole."""
    pegs = dict(game.owners)
    for seat in game.engine.seats:
        waiting = PEGS - game.state.pegs[seat].bit_count()
        pegs |= dict.fromkeys(list(each(HOME_HOLES[seat]))[:waiting], seat)
    return pegs


class Simulator:
    def __init__(
        self,
        config: Config | None = None,
        wiring: str = "gpio",
        data_dir: Path | None = None,
        *,
        new_secret: Callable[[], bytes] = dice.new_secret,
        worker: Callable[[str], Executor] = lambda name: Inline(),
    ) -> None:
        """`worker` makes the executors named "journal" and "thinker", at each start."""
        self.config = config = config or Config()
        self.wiring = wiring
        self.electronics = Electronics(
            config.settings.board, config.wiring, config.hardware.pixel_order
        )
        self.tabletop = self.electronics.tabletop
        self.rig = make_rig(wiring, self.electronics, config)
        self.loaded: LoadedDice = deque()
        self.listeners: list[Callable[[News], None]] = []
        self.powered = False
        self._database = Database(data_dir)
        self._new_secret = new_secret
        self._worker = worker
        self._due = inf
        self._off_the_clock = 0.0
        self.power_on()
        if record := self.controller.journal.unfinished:
            self.tabletop.arrange(pegs_for(Game.replay(record.events)))
        self.settle()

    @property
    def now(self) -> float:
        return self.tabletop.now

    @property
    def time_ms(self) -> int:
        """The time that scripts see, which leaves out the settling after `position`."""
        return round(self.now - self._off_the_clock)

    @property
    def view(self) -> View:
        """What the table shows; with the power off, what it showed last."""
        return self.controller.view

    def power_on(self) -> None:
        if self.powered:
            return
        journal = Journal(self._database, self._worker("journal"))
        self.controller = Controller(
            self.now,
            self.config,
            self.rig.power_on(),
            journal,
            self._worker("thinker"),
            new_secret=self._new_secret,
            loaded=self.loaded,
            draws=self.wiring != "ideal",
        )
        self.controller.listeners = self.listeners
        self.powered, self._due = True, self.now

    def power_off(self, tidily: bool = False) -> None:
        if self.powered:
            self.powered = False
            self.controller.close(tidily)
            self.rig.power_off()

    def close(self) -> None:
        self.power_off(tidily=True)

    def step(self) -> None:
        """Let the controller see what has just been done, with no time passing."""
        board_due = self.rig.run(self.now)
        self._due = min(board_due, self.controller.step(self.now) if self.powered else inf)

    def wait(self, ms: float) -> None:
        tabletop = self.tabletop
        end = tabletop.now + ms
        self.step()
        while self._due <= end:
            tabletop.now = max(tabletop.now, self._due)
            self.step()
        tabletop.now = end

    def wait_until(self, done: Callable[[], bool], limit_ms: float) -> None:
        """Whole milliseconds pass until it is so, or until the limit."""
        end = self.now + limit_ms
        self.step()
        while not done() and self.now < end:
            self.wait(min(max(-((self.now - self._due) // 1), 1), end - self.now))

    def settle(self) -> None:
        """Let the controller take in the board as it is, without the script's clock moving."""
        began = self.now
        self.wait_until(lambda: not self.view.blind, _CONNECT_MS)
        self.wait(_SETTLE_MS + self.tabletop.bounce_ms)
        self._off_the_clock += self.now - began

    def command(self, job: Callable[[Controller], T]) -> T:
        """Have the controller do something now, as the companion would."""
        if not self.powered:
            raise Problem("the controller is off; use `power on` first")
        done = self.controller.submit(job)
        self.step()
        return done.result()

    def draw(self) -> None:
        """Bring the pixels up to date, on the one wiring that does not keep them so."""
        self.step()
        if self.powered and self.wiring == "ideal":
            self.controller.draw()

    def position(self, pegs: Mapping[int, Sequence[int]], turn: int) -> None:
        start = self.command(lambda controller: controller.table.position_start(pegs, turn))
        self._lay_out(Game.begin(start))
        self.command(lambda controller: controller.table.begin_at(start))
        self.settle()

    def take_up(self, record: Record) -> None:
        """Resume a game with its pegs in place."""
        self._lay_out(Game.replay(record.events))
        self.command(lambda controller: controller.resume(record))
        self.settle()

    def copy_of(self, events: Sequence[Event]) -> Record:
        """Someone else's game under a secret of our own, so with its rolls marked as loaded."""
        secret = self._new_secret()
        copied = []
        for event in events:
            if isinstance(event, Started):
                event = replace(event, commitment=dice.commitment(secret))
            copied.append(replace(event, loaded=True) if isinstance(event, Popped) else event)
        return Record(secret, timestamp(), tuple(copied))

    def use_board(self, board: Board) -> None:
        """Change the printing, as editing the configuration would; from the next game on."""
        self.config = replace(self.config, settings=replace(self.config.settings, board=board))
        self.tabletop.board = board
        settings = replace(self.view.settings, board=board)
        self.command(lambda controller: controller.table.configure(settings))

    def _lay_out(self, game: Game) -> None:
        self.command(lambda controller: controller.table.leave())
        self.tabletop.arrange(pegs_for(game))
        self.settle()
