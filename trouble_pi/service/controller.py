"""One step of the loop that makes every decision. Time is an argument, as it is at the table."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from itertools import count
from math import inf
from typing import NamedTuple, TypeVar

from .. import dice, workers
from ..config import Config
from ..devices import Driver, next_tick
from ..layout import PIXEL_COUNT
from ..lights import Frame, Lights
from ..referee import words
from ..referee.advice import Question
from ..referee.news import News, Notice
from ..referee.playing import LoadedDice
from ..referee.referee import Referee
from ..rules import Move
from ..rules.board import each, mask
from ..store.journal import Journal
from ..store.records import Record
from . import preferences

T = TypeVar("T")
LOG_LINES = 200
_THINKING_POLL_MS = 10
logger = logging.getLogger("trouble_pi")


class LogLine(NamedTuple):
    number: int
    text: str


def _think(question: Question) -> Move:
    from .. import players

    return players.choose(*question)


class Controller:
    """Only `submit` may be called from another thread; `view`, `frame` and `log` may be read."""

    def __init__(
        self,
        now: float,
        config: Config,
        driver: Driver,
        journal: Journal,
        thinker: Executor,
        *,
        new_secret: Callable[[], bytes] = dice.new_secret,
        loaded: LoadedDice | None = None,
        shut_down: Callable[[], None] | None = None,
        draws: bool = True,
    ) -> None:
        """`shut_down` powers the Pi off, where that is allowed. Without `draws`, call `draw`."""
        self.config = config
        self.journal = journal
        self.table = Referee(
            now,
            preferences.restore(journal.kept.get("settings", {}), config.settings),
            faulty=mask(journal.kept.get("faulty", ())),
            new_secret=new_secret,
            loaded=loaded,
            can_shut_down=shut_down is not None,
        )
        self.lights = Lights(now, config.look)
        self.now = now
        self.view = self.table.view
        self.frame = Frame(bytes(3 * PIXEL_COUNT), 0, 1)
        self.log: tuple[LogLine, ...] = ()
        self.warning: str | None = None
        """What is wrong with the store or the link just now."""
        self.listeners: list[Callable[[News], None]] = []
        self.watchers: list[Callable[[], None]] = []
        """Called in the loop after each frame is drawn. They must not block."""
        self.wake_up = threading.Event()
        self._driver = driver
        self._thinker = thinker
        self._shut_down = shut_down
        self._draws = draws
        self._commands: deque[Callable[[], None]] = deque()
        self._thought: tuple[Question, Future[Move]] | None = None
        self._frame_due = now
        self._numbers = count(1)
        self._rescues_told = 0
        if record := journal.unfinished:
            self.table.resume(record.secret, record.events, at_start=True)
            self._say("The last game goes on from where it stopped.")

    def submit(self, command: Callable[["Controller"], T]) -> Future[T]:
        """Have the loop run a command at its next step."""
        future: Future[T] = Future()
        self._commands.append(lambda: workers.fulfil(future, lambda: command(self)))
        self.wake_up.set()
        return future

    def resume(self, record: Record) -> None:
        """Put any game aside and take up this one."""
        self._pass_on()
        record = self.journal.latest(record)
        if self.view.commitment != dice.commitment(record.secret):
            self.table.resume(record.secret, record.events)
            self.journal.adopt(record)

    def step(self, now: float) -> float:
        """Read, decide, store and draw. Returns when there will next be something to do."""
        self.now = now
        table, journal, driver, seen = self.table, self.journal, self._driver, self.view
        if now >= journal.due or self.view.phase == "rolling":
            journal.flush(now)
        for reading in driver.read(now, self.view.dimmed):
            holes = self.config.wiring.holes(reading.matrix)
            table.sense(reading.at, holes, reading.dome, journal.saved)
            self._pass_on()
        if driver.trouble and not table.view.blind:
            table.lose_sight()
        while self._commands:
            # The table's clock stands still between ticks, and a command must not see it stale.
            table.tick(now, journal.saved)
            self._pass_on()
            self._commands.popleft()()
            table.tick(now, journal.saved)
            self._pass_on()
        if now >= table.due:
            table.tick(now, journal.saved)
            self._pass_on()
        if self._thought or self.view is not seen:
            self._consult()
        if not self._draws:
            self._warn()
        elif now >= self._frame_due:
            self._warn()
            self.draw()
        thinking = now + _THINKING_POLL_MS if self._thought else inf
        frame = self._frame_due if self._draws else inf
        return max(now, min(driver.due, table.due, journal.due, frame, thinking))

    def draw(self) -> None:
        self.frame = frame = self.lights.frame(self.now, self.view)
        self._driver.show(self.now, self.config.wiring.chain(frame.pixels), frame.tone)
        self._frame_due = next_tick(self.now, frame.rate)
        for watcher in self.watchers:
            watcher()

    def _pass_on(self) -> None:
        """Hand what the table has said to the store, the lights and the log."""
        outbox, view, journal = self.table.collect(), self.table.view, self.journal
        for secret, event in outbox.journal:
            journal.append(secret, event)
        if view is not self.view:
            if view.faulty != self.view.faulty:
                journal.keep("faulty", list(each(view.faulty)))
            if view.settings is not self.view.settings:
                journal.keep("settings", preferences.to_keep(view.settings, self.config.settings))
            self.view, self._frame_due = view, self.now
        journal.flush(self.now)
        for news in outbox.news:
            self.lights.hear(self.now, news, view)
            if line := words.story(news, view.rules.board):
                self._say(line, logging.WARNING if isinstance(news, Notice) else logging.DEBUG)
            for listener in self.listeners:
                listener(news)
            if news == Notice("shut-down") and self._shut_down:
                self._shut_down()

    def _consult(self) -> None:
        """Put the table's question to a computer player, and bring back the answer."""
        if self._thought is None and (question := self.table.question):
            self._thought = question, self._thinker.submit(_think, question)
        if self._thought and self._thought[1].done():
            (question, answer), self._thought = self._thought, None
            self.table.answer(question, answer.result())

    def _warn(self) -> None:
        saving = self.journal.warning
        warning = self._driver.trouble or saving
        self.lights.warning = saving is not None
        if warning != self.warning:
            self.warning = warning
            self._say(warning or "The board is connected and saving.", logging.WARNING)
        for path in self.journal.set_aside[self._rescues_told :]:
            self._rescues_told += 1
            line = f"The store was damaged. What could be read is kept; the old file is {path}."
            self._say(line, logging.WARNING)

    def _say(self, text: str, level: int = logging.INFO) -> None:
        self.log = (*self.log[1 - LOG_LINES :], LogLine(next(self._numbers), text))
        logger.log(level, "%s", text)

    def close(self, tidily: bool = True) -> None:
        """Lights off and everything stored; or, to stand for a power cut, nothing more stored."""
        try:
            self._driver.close()
        finally:
            self._thinker.shutdown(cancel_futures=True)
            self.journal.close(tidily)
