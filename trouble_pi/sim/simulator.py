"""The real controller on the simulated board, on a clock that moves only when told to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import ceil, inf
from pathlib import Path

from ..boards import Board, Names
from ..common.errors import Impossible
from ..common.workers import Inline
from ..config import Config, for_board, load
from ..extend.child import UnderTest
from ..extend.process import Process
from ..game import dice, starts
from ..game.events import Begun, Event, Popped
from ..game.game import Game, Phase
from ..service import Controller
from ..service.commands import BeginAt, Command, Leave, Reconfigure, Resume
from ..service.scene import Scene
from ..store.database import Database
from ..store.journal import Journal
from ..store.records import Record, timestamp
from ..view import News, View
from .loaded import LoadedDice
from .rigs import RIGS
from .tabletop import Electronics

_SETTLE_MS = 200
_CONNECT_MS = 5000
_ROLL_LIMIT_MS = 10_000


class Simulator:
    def __init__(
        self,
        config: Config | None = None,
        wiring: str = "gpio",
        data_dir: Path | None = None,
        *,
        new_secret: Callable[[], bytes] = dice.new_secret,
        worker: Callable[[str], Executor] = lambda name: Inline(),
        under_test: bool = False,
        watcher: Callable[["Simulator"], None] = lambda simulator: None,
    ) -> None:
        """`worker` makes the executors named "journal" and "thinker", at each start.
        `watcher` is called after each step.

        Makers' code that is `under_test` runs in this process, and stops the simulator if it fails.
        """
        self.wiring = wiring
        self.loaded = LoadedDice()
        self.listeners: list[Callable[[News], None]] = []
        """Unlike the controller's, one that raises stops the simulator: they are its checks."""
        self._raised: list[BaseException] = []
        self._under_test = under_test
        self._watcher = watcher
        self.powered = False
        self._database = Database(data_dir)
        self._new_secret = new_secret
        self._worker = worker
        self._due = inf
        self._off_the_clock = 0.0
        try:
            self._build(config or load(), 0.0)
        except BaseException:
            self.power_off()
            raise

    def _build(self, config: Config, now: float) -> None:
        """New electronics, switched on with the pegs where any stored game has them."""
        self.config = config
        self.electronics = Electronics(config)
        self.tabletop = self.electronics.tabletop
        self.tabletop.now = now
        self.rig = RIGS[self.wiring](self.electronics, config)
        self.power_on()
        record = self.journal.found.unfinished
        if record and record.game.board.shape == self.board.shape:
            self.tabletop.arrange(record.game.laid_out)
        self.settle()

    @property
    def board(self) -> Board:
        return self.config.board

    @property
    def now(self) -> float:
        return self.tabletop.now

    @property
    def time_ms(self) -> int:
        """The time that scripts see, which leaves out the waits within `position` and `leave`."""
        return round(self.now - self._off_the_clock)

    @property
    def view(self) -> View:
        """What the referee shows; with the power off, what it showed last."""
        return self.controller.view

    @property
    def scene(self) -> Scene:
        """With the pixels and the tone that have reached the simulated board."""
        seen, scene = self.electronics, Scene.of(self.controller, self.time_ms)
        return scene._replace(pixels=seen.pixels, tone=seen.tone, powered=self.powered)

    def power_on(self) -> None:
        if self.powered:
            return
        self.journal = Journal(self._database, self._worker("journal"))
        self._devices, thinker = self.rig.power_on(), self._worker("thinker")
        self._awaits_hooks = bool(self.config.hooks) and isinstance(thinker, Inline)
        self.controller = Controller(
            self.now,
            self.config,
            self._devices,
            self.journal,
            thinker,
            new_secret=self._new_secret,
            next_pop=self.loaded.next_pop,
            listeners=[self._hear],
            simulated=True,
            draws=self.wiring != "ideal",
            runner=partial(UnderTest, self._raised) if self._under_test else Process,
        )
        self.powered, self._due = True, self.now

    def _hear(self, news: News) -> None:
        try:
            for listener in self.listeners:
                listener(news)
        except Exception as error:
            self._raised.append(error)

    def power_off(self, tidily: bool = False) -> None:
        if self.powered:
            self.powered = False
            self._devices.close()
            self.controller.close(tidily)
            self.rig.power_off()

    def close(self) -> None:
        self.power_off(tidily=True)

    def step(self) -> None:
        """Let the controller see what has just been done, with no time passing."""
        board_due = self.rig.run(self.now)
        self._due = min(board_due, self.controller.step(self.now) if self.powered else inf)
        if self._awaits_hooks and self.powered:
            self.controller.publisher.catch_up(insist=self._under_test)
            if self.controller.publisher.heard:
                self._due = min(self._due, self.now + 1)
        self._watcher(self)
        if self._raised:
            first, self._raised[:] = self._raised[0], []
            raise first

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
            until_due = ceil(min(self._due, end) - self.now)
            self.wait(min(max(until_due, 1), end - self.now))

    @contextmanager
    def _unseen(self) -> Iterator[None]:
        """Time passes without the script's clock moving."""
        began = self.now
        yield
        self._off_the_clock += self.now - began

    def settle(self) -> None:
        """Let the controller take in the board as it is."""
        with self._unseen():
            self.wait_until(lambda: not self.view.blind, _CONNECT_MS)
            self.wait(_SETTLE_MS + self.tabletop.bounce_ms)

    def let_the_die_land(self) -> None:
        if self.powered:
            self.wait_until(lambda: self.view.phase != Phase.ROLLING, _ROLL_LIMIT_MS)

    def command(self, command: Command) -> None:
        """Have the controller do something now, as the companion would."""
        if not self.powered:
            raise Impossible("the controller is off; use `power on` first")
        done = self.controller.submit(command)
        self.step()
        done.result()

    def once_landed(self, command: Command) -> None:
        """For a command that is refused while the die rolls."""
        with self._unseen():
            self.let_the_die_land()
        self.command(command)

    def leave(self) -> None:
        self.once_landed(Leave())

    def draw(self) -> None:
        """Bring the pixels up to date, on the one wiring that does not keep them so."""
        self.step()
        if self.powered and self.wiring == "ideal":
            self.controller.draw()

    def position(self, pegs: Mapping[str, Names], turn: str | None) -> None:
        start = starts.from_position(self.view.settings.rules, pegs, turn)
        self._lay_out(Game.replay([start]), BeginAt(start))

    def take_up(self, record: Record) -> None:
        """Resume a game with its pegs in place."""
        self._lay_out(record.game, Resume(record))

    def copy_of(self, events: Sequence[Event]) -> Record:
        """Someone else's game under a secret of our own, so with its rolls marked as loaded."""
        secret = self._new_secret()
        copied = []
        for event in events:
            if isinstance(event, Begun):
                event = replace(event, commitment=dice.commitment(secret))
            copied.append(replace(event, loaded=True) if isinstance(event, Popped) else event)
        return Record(secret, timestamp(), tuple(copied))

    def use_board(self, board: Board) -> None:
        """Another printing, from the next game on; or for other holes, a newly built board."""
        if board.shape != self.board.shape:
            self._rebuild(replace(for_board(board), hooks=self.config.hooks))
            return
        self.config = replace(self.config, settings=self.config.settings.reprinted(board))
        self.tabletop.board = board
        self.command(Reconfigure(board=board))

    def _rebuild(self, config: Config) -> None:
        # A rig that cannot serve the new board says so before the old one is taken apart.
        RIGS[self.wiring](Electronics(config), config)
        self.leave()
        self.power_off(tidily=True)
        self._build(config, self.now)

    def _lay_out(self, game: Game, then: Command) -> None:
        self.leave()
        with self.controller.publisher.ignoring_hands():
            self.tabletop.arrange(game.laid_out)
            self.settle()
        self.command(then)
        self.settle()
