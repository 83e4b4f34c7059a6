"""Saving events as they happen, off the scanning path, and holding them while the disk cannot."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeVar

from ..common.errors import Problem
from ..common.workers import fulfil
from ..game.events import Begun, Event, Gap, Left, Resumed
from ..game.game import Game
from ..words import Message
from . import folders
from .archive import Archive, Change, Unreadable, is_choice
from .database import Database, InUse, Rescue
from .records import Record, timestamp
from .salvage import Salvaged
from .schema import Damaged

T = TypeVar("T")
RETRY_MS = 2000
STALL_MS = 5000
JOB_POLL_MS = 50
RESTORE_POLL_MS = 1000
UNSAVED_GAMES_LIMIT = 50


class Found(NamedTuple):
    kept: dict[str, Any]
    unfinished: Record | None = None
    """The game that was in play when the store was last used."""
    why_not_resumed: Sequence[Message | str] = ()
    """Why, if there may have been such a game, it cannot be had."""
    restored: bool = False
    """Whether a restore has just changed the store. Any game in play goes on as it is."""
    overtaken: Record | None = None
    """Unless it is this one, which the restore has carried further."""


def _at_start(database: Database) -> Found:
    rescues = len(database.rescues)
    found = database.use(_read)
    if len(database.rescues) > rescues and not (found.unfinished or found.why_not_resumed):
        return found._replace(why_not_resumed=[Message("store.not_resumed.damaged")])
    return found


def _after_restoring(playing: Record | None, archive: Archive) -> Found:
    found = _read(archive)
    stored = playing and archive.record(archive.number_of(playing.commitment) or 0)
    if playing and stored and stored.events[1:] != playing.events[1:]:
        return found._replace(restored=True, overtaken=playing)
    return Found(found.kept, restored=True)


def _read(archive: Archive) -> Found:
    kept = archive.kept()
    number = archive.number_of(current) if (current := kept.get("current")) else None
    # With that note lost to damage, the newest game is the one to try.
    if "current" not in kept:
        number = next((summary.number for summary in archive.summaries()), None)
    try:
        record = archive.record(number) if number else None
    except Unreadable as unreadable:
        return Found(kept, None, [unreadable.args[0], Message("notice.kept_as", number=number)])
    if current and record is None:
        raise Damaged("the game in progress cannot be found")
    going = record and record.secret and not record.game.over and record.events[-1] != Left()
    return Found(kept, record if going else None)


@dataclass
class _OpenGame:
    """A game that is in play, or not yet all stored."""

    secret: bytes
    started_at: str
    events: list[Event]
    game: Game
    times: list[int | None]
    origin: float | None
    """When it would have begun, had it been in play ever since. None if it has no times."""
    stored: int = 0
    left: bool = False
    gap_noted: bool = False

    @property
    def closed(self) -> bool:
        return self.left or self.game.over

    @property
    def record(self) -> Record:
        return Record(self.secret, self.started_at, tuple(self.events), times=tuple(self.times))

    def add(self, event: Event, now: float | None = None) -> None:
        self.times.append(None if now is None or self.origin is None else round(now - self.origin))
        self.events.append(event)


def _merged(stored: Any, since: Any) -> Any:
    """What was kept while the store could not be read must not wipe out what it held."""
    if isinstance(stored, dict) and isinstance(since, dict):
        return stored | since
    if isinstance(stored, list) and isinstance(since, list):
        return stored + [one for one in since if one not in stored]
    return since


class Journal:
    def __init__(self, database: Database, worker: Executor) -> None:
        """Reads what is needed to start. Only another controller on the store prevents that."""
        self.folder = database.folder
        self._earlier_rescues = len(database.rescues)
        self._database = database
        self._worker = worker
        self._games: dict[bytes, _OpenGame] = {}
        self._unsaved_keys: set[str] = set()
        self._job: Future[Found | None] | None = None
        """A write; or the reading of a store that was restored, or was not to be had at first."""
        self._flushing: list[Change] = []
        self.waiting: list[Future[Message | None]] = []
        """Each is told once all is stored: None, or else why it is not."""
        self._dirty = False
        self._began = -inf
        self._restore_poll = -inf if self.folder else inf
        self._restores = folders.restores(self.folder) if self.folder else 0
        self._failure: Message | None = None
        self._stalled = False
        self.due = inf
        self.writes = 0
        """How many have been finished, counting each reading after a restore."""
        self.kept: dict[str, Any] = {}
        """Small things that last over a restart. Change them with `keep`."""
        self.found = Found({})
        """What the store held at the start."""
        self.found_since: list[Found] = []
        """What it held when it could at last be read, or was restored. The caller empties this."""
        self.unread = True
        try:
            self.found = _at_start(database)
            self._take(self.found)
        except InUse:
            raise
        except Problem as problem:
            self._fail(problem)
            if database.exists():
                self.found = Found({}, None, [Message("store.not_resumed.unread")])
        self._rescues_met = len(self.rescues)

    def _fail(self, problem: Problem) -> None:
        self._failure = Message("store.not_saving", problem=problem.args[0])
        self._dirty = True

    def _take(self, news: Found) -> None:
        if news.restored:
            ours = (key for key in self.kept if key in self._unsaved_keys or not is_choice(key))
            own = {key: self.kept[key] for key in ours}
        else:
            own = {key: _merged(news.kept.get(key), value) for key, value in self.kept.items()}
        self.kept, self.unread = news.kept | own, False

    def adopt(self, now: float, record: Record) -> None:
        """Take up a game that is already stored, or whose number is 0 to store it afresh."""
        events, stored = list(record.events), len(record.events) if record.number else 0
        times = list(record.times)
        game = _OpenGame(record.secret, record.started_at, events, record.game, times, None, stored)
        game = self._games.setdefault(record.secret, game)
        # A Pi has no clock that could tell how long it was off.
        known = [ms for ms in game.times if ms is not None]
        game.origin = now - known[-1] if known else None
        self.keep("current", record.commitment)

    def latest(self, record: Record) -> Record:
        """A stored record, with any events that are still waiting to be written."""
        game = self._games.get(record.secret)
        return replace(game.record, number=record.number) if game else record

    def _in_play(self) -> Record | None:
        """If all of it is stored."""
        games = (game for game in self._games.values() if game.stored == len(game.events))
        return next((game.record for game in games if not game.closed), None)

    def give_way(self, overtaken: Record) -> bool:
        """Let go of the game in play for a restored copy, unless it has been played on since."""
        if self._in_play() != overtaken:
            return False
        del self._games[overtaken.secret]
        self.keep("current", None)
        return True

    def held(self) -> list[Record]:
        """The game in play, and any that the store has yet to take. Any thread may ask."""
        return [game.record for game in list(self._games.values())]

    def append(self, now: float, secret: bytes, event: Event) -> None:
        if isinstance(event, Begun):
            game = _OpenGame(secret, timestamp(), [event], Game.replay([event]), [0], now)
            self._games[secret] = game
        else:
            game = self._games[secret]
            game.add(event, now)
            game.game = game.game.after(event)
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

    def delete(self, commitment: str) -> Future[int | None]:
        """A game that is not in play. Gives the number that it had, if it was there."""
        for game in list(self._games.values()):
            if game.game.commitment == commitment:
                del self._games[game.secret]
        if self.kept.get("current") == commitment:
            self.keep("current", None)

        def delete(archive: Archive) -> int | None:
            if number := archive.number_of(commitment):
                archive.delete(number)
            return number

        return self.ask(delete)

    def ask(self, question: Callable[[Archive], T], mend: bool = True) -> Future[T]:
        """Use the store in its own thread. This may be called from any thread."""
        return self._worker.submit(self._database.use, question, mend)

    def salvaged_copy(self) -> Future[tuple[Archive, Salvaged]]:
        return self._worker.submit(self._database.salvaged_copy)

    @property
    def saved(self) -> bool:
        """Whether play may go on: all is stored, or the disk has been given up on for now."""
        return not (self._dirty or self._job) or self.warning is not None

    @property
    def warning(self) -> Message | None:
        return Message("store.stalled") if self._stalled else self._failure

    @property
    def rescues(self) -> list[Rescue]:
        return self._database.rescues[self._earlier_rescues :]

    def flush(self, now: float) -> None:
        """Start a write if one is wanted, and take the result of the last. It never waits."""
        self._collect()
        if not self._job and (job := self._next_job(now)):
            self._began, self._job = now, self._worker.submit(job)
            self._collect()
        self._stalled = self._job is not None and now >= self._began + STALL_MS
        if self._job:
            self.due = now + JOB_POLL_MS
        elif self._dirty:
            self.due = self._began + RETRY_MS if self._failure else now
        else:
            self.due = self._restore_poll
        while self.waiting and self.saved:
            fulfil(self.waiting.pop(), lambda: self.warning)

    def _next_job(self, now: float) -> Callable[[], Found | None] | None:
        if self._failure and now < self._began + RETRY_MS:
            return None
        self._flushing = []
        if self.unread:
            return partial(_at_start, self._database)
        if self.folder and self._restore_poll <= now < inf:
            self._restore_poll = now + RESTORE_POLL_MS
            if (restores := folders.restores(self.folder)) != self._restores:
                self._restores = restores
                return partial(self._database.use, partial(_after_restoring, self._in_play()))
        return self._write() if self._dirty else None

    def _write(self) -> Callable[[], None]:
        for game in self._games.values():
            if self._failure and game.stored < len(game.events) and not game.gap_noted:
                game.add(Gap())
                game.gap_noted = True
        changes = self._flushing = [
            Change(game.record, game.stored, game.closed) for game in self._games.values()
        ]
        kept, keys = dict(self.kept), self._unsaved_keys
        fresh = [change for change in changes if change.stored < len(change.record.events)]

        def write(archive: Archive) -> None:
            # A rescue or a failure may have lost some of what was thought to be stored.
            if self._failure or len(self.rescues) != self._rescues_met:
                archive.write([change._replace(stored=0) for change in changes], kept)
            else:
                archive.write(fresh, {key: kept[key] for key in keys})
            self._rescues_met = len(self.rescues)

        self._dirty, self._unsaved_keys = False, set()
        return partial(self._database.use, write)

    def _collect(self) -> None:
        if self._job is None or not self._job.done():
            return
        done, self._job = self._job, None
        try:
            news = done.result()
        except Problem as problem:
            self._fail(problem)
            for secret in list(self._games)[:-UNSAVED_GAMES_LIMIT]:
                if self._games[secret].closed:
                    del self._games[secret]
            return
        self.writes += 1
        if news:
            self._take(news)
            self.found_since.append(news)
            self._began = -inf
            return
        self._failure = None
        for change in self._flushing:
            if game := self._games.get(change.record.secret):
                game.stored, game.gap_noted = len(change.record.events), False
                if game.closed and game.stored == len(game.events):
                    del self._games[game.secret]

    def close(self, tidily: bool = True) -> None:
        """Store what is waiting, unless this stands for a power cut, and let the store go."""
        if tidily:
            # Finish the job in hand and then a last write, after a reading if none has succeeded.
            for _ in range(3 if self.unread else 2):
                if self._job:
                    with suppress(Problem):
                        self._job.result()
                self.flush(inf)
            if self.folder and not self._failure:
                with suppress(Problem):
                    self.ask(Archive.checkpoint).result()
        while self.waiting:
            fulfil(self.waiting.pop(), lambda: Message("store.switched_off"))
        self._games.clear()
        self._worker.shutdown(cancel_futures=not tidily)
        self._database.close()
