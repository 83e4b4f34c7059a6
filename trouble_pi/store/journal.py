"""Saving events as they happen, off the scanning path, and holding them while the disk cannot."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any, TypeVar

from ..errors import Problem
from ..referee.events import Event, Gap, Left, Resumed, Started
from ..referee.game import Game
from ..workers import fulfil
from .archive import Archive, Change, Unreadable
from .checksums import Damaged
from .database import Database, InUse
from .records import Record, timestamp

T = TypeVar("T")
RETRY_MS = 2000
STALL_MS = 5000
UNSAVED_GAMES_LIMIT = 50


@dataclass
class _Open:
    """A game that is in play, or not yet all stored."""

    secret: bytes
    started_at: str
    events: list[Event]
    game: Game
    stored: int = 0
    left: bool = False
    gap_noted: bool = False

    @property
    def closed(self) -> bool:
        return self.left or self.game.over

    def change(self) -> Change:
        record = Record(self.secret, self.started_at, tuple(self.events))
        return Change(record, self.stored, self.closed)


class Journal:
    def __init__(self, database: Database, worker: Executor) -> None:
        """Reads what is needed to start. Only another controller on the store prevents that."""
        self._database = database
        self._worker = worker
        self._games: dict[bytes, _Open] = {}
        self._unsaved_keys: set[str] = set()
        self._flush: Future[None] | None = None
        self._flushing: list[Change] = []
        self.waiting: list[Future[str | None]] = []
        """Each is told once all is stored: None, or else why it is not."""
        self._dirty = False
        self._began = -inf
        self._failure: str | None = None
        self._stalled = False
        self._rescues = len(database.set_aside)
        self.due = inf
        self.kept: dict[str, Any] = {}
        """Small things that last over a restart. Change them with `keep`."""
        self.unfinished: Record | None = None
        """The game that was in play when the store was last used."""
        self.why_not_resumed: str | None = None
        """Why, if there may have been such a game, it cannot be had."""
        try:
            database.use(self._load)
        except InUse:
            raise
        except Unreadable as unreadable:
            number, why = unreadable.summary.number, unreadable.summary.problem
            self.why_not_resumed = f"{why}. It is kept as game {number}"
        except Problem as problem:
            self._failure, self._dirty = str(problem), True
            if database.exists():
                self.why_not_resumed = "the store could not be read. If there was one, it is kept"
        if len(database.set_aside) > self._rescues and not self.unfinished:
            self.why_not_resumed = "the store was damaged. If there was one, it was not rescued"

    def _load(self, archive: Archive) -> None:
        self.kept = archive.kept()
        number = archive.number_of(current) if (current := self.kept.get("current")) else None
        # With that note lost to damage, the newest game is the one to try.
        if "current" not in self.kept:
            number = next((summary.number for summary in archive.summaries()), None)
        record = archive.record(number) if number else None
        if current and record is None:
            raise Damaged("the game in progress cannot be found")
        if record and not record.game.over and record.events[-1] != Left():
            self.unfinished = record

    def adopt(self, record: Record) -> None:
        """Take up a game that is already stored, or whose number is 0 to store it afresh."""
        events, stored = list(record.events), len(record.events) if record.number else 0
        game = _Open(record.secret, record.started_at, events, record.game, stored)
        self._games.setdefault(record.secret, game)

    def latest(self, record: Record) -> Record:
        """A stored record, with any events that are still waiting to be written."""
        game = self._games.get(record.secret)
        return replace(record, events=tuple(game.events)) if game else record

    def append(self, secret: bytes, event: Event) -> None:
        if isinstance(event, Started):
            game = self._games[secret] = _Open(secret, timestamp(), [event], Game.begin(event))
        else:
            game = self._games[secret]
            game.events.append(event)
            game.game = game.game.apply(event)
        if isinstance(event, Left | Resumed):
            game.left = isinstance(event, Left)
        self.keep("current", None if game.closed else game.game.commitment)
        self._dirty = True

    def keep(self, key: str, value: object) -> None:
        """`value` is anything that JSON can hold, in less than 3,000 bytes."""
        if key not in self.kept or self.kept[key] != value:
            self.kept[key] = value
            self._unsaved_keys.add(key)
            self._dirty = True

    def ask(self, question: Callable[[Archive], T]) -> Future[T]:
        """Read the store in its own thread. This may be called from any thread."""
        return self._worker.submit(self._database.use, question)

    @property
    def saved(self) -> bool:
        """Whether play may go on: all is stored, or the disk has been given up on for now."""
        return not (self._dirty or self._flush) or self.warning is not None

    @property
    def warning(self) -> str | None:
        if self._stalled:
            return "Games are not being saved: the disk is not answering."
        return self._failure and f"Games are not being saved: {self._failure}"

    @property
    def set_aside(self) -> list[str]:
        """The damaged stores that this process has put by."""
        return [str(path) for path in self._database.set_aside]

    def flush(self, now: float) -> None:
        """Start a write if one is wanted, and take the result of the last. It never waits."""
        self._collect()
        if self._dirty and not self._flush and (not self._failure or now >= self._began + RETRY_MS):
            self._start(now)
            self._collect()
        self._stalled = self._flush is not None and now >= self._began + STALL_MS
        waiting = now + 50 if self._flush else self._began + RETRY_MS
        self.due = waiting if self._flush or self._dirty else inf
        while self.waiting and self.saved:
            fulfil(self.waiting.pop(), lambda: self.warning)

    def _start(self, now: float) -> None:
        for game in self._games.values():
            if self._failure and game.stored < len(game.events) and not game.gap_noted:
                game.events.append(Gap())
                game.gap_noted = True
        changes = self._flushing = [game.change() for game in self._games.values()]
        kept, keys = dict(self.kept), self._unsaved_keys
        fresh = [change for change in changes if change.stored < len(change.record.events)]

        def everything(archive: Archive) -> None:
            archive.write([change._replace(stored=0) for change in changes], kept)

        def the_new(archive: Archive) -> None:
            # A rescue or a failure may have lost some of what was thought to be stored.
            if self._failure or len(self._database.set_aside) != self._rescues:
                everything(archive)
            else:
                archive.write(fresh, {key: kept[key] for key in keys})

        def write() -> None:
            self._database.use(the_new, everything)
            self._rescues = len(self._database.set_aside)

        self._began, self._dirty, self._unsaved_keys = now, False, set()
        self._flush = self._worker.submit(write)

    def _collect(self) -> None:
        if self._flush is None or not self._flush.done():
            return
        done, self._flush = self._flush, None
        try:
            done.result()
        except Problem as problem:
            self._failure, self._dirty = str(problem), True
            for secret in list(self._games)[:-UNSAVED_GAMES_LIMIT]:
                if self._games[secret].closed:
                    del self._games[secret]
            return
        self._failure = None
        for change in self._flushing:
            game = self._games[change.record.secret]
            game.stored, game.gap_noted = len(change.record.events), False
            if game.closed and game.stored == len(game.events):
                del self._games[game.secret]

    def close(self, tidily: bool = True) -> None:
        """Store what is waiting, unless this stands for a power cut, and let the store go."""
        for _ in range(2 if tidily else 0):
            if self._flush:
                with suppress(Problem):
                    self._flush.result()
            self.flush(inf)
        while self.waiting:
            fulfil(self.waiting.pop(), lambda: "The board was switched off.")
        self._worker.shutdown(cancel_futures=not tidily)
        self._database.close()
