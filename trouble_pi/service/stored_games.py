"""Stored games as they may be shown, never ahead of the dome; and their upkeep."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from ..common import workers
from ..common.errors import Problem
from ..game.events import Popped
from ..store.archive import Archive, is_choice
from ..store.database import Reader
from ..store.journal import Journal
from ..store.records import Record, export
from ..store.summary import Summary, summarise
from ..view import View
from ..words import Message

T = TypeVar("T")
DISK_PATIENCE_S: float = 10
"""After this, a backup makes do with the games that are in memory."""


class StoredGames:
    """Any thread may ask. The reading is done in the journal's, where the view is no older than
    what is stored."""

    def __init__(self, journal: Journal, view: Callable[[], View]) -> None:
        self.folder = journal.folder
        self._journal = journal
        self._view = view

    def record(self, number: int) -> Future[Record | None]:
        return self._journal.ask(lambda archive: self._record(archive, number))

    def summaries(self, before: int, count: int) -> Future[list[Summary]]:
        """Of the games numbered below `before`, the newest first."""

        def read(archive: Archive) -> list[Summary]:
            found, view = list(islice(archive.summaries(before), count)), self._view()
            for at, one in enumerate(found):
                if one.commitment == view.commitment and (
                    live := self._record(archive, one.number)
                ):
                    found[at] = summarise(live)
            return found

        return self._journal.ask(read)

    def held(self) -> dict[str, Any]:
        """What is in memory, which a failing disk may lack: `games` as exports, and `choices`."""
        kept = dict(self._journal.kept)
        return {
            "games": [export(self.shown(record)) for record in self._journal.held()],
            "choices": {key: value for key, value in kept.items() if is_choice(key)},
        }

    def ask(self, job: Callable[[Archive], T]) -> T:
        """This waits, as does a `reader`, so neither is for the loop's thread or the server's."""
        return _answer(lambda: self._journal.ask(job))

    def reader(self) -> Reader:
        """It writes nothing to a disk that may be failing."""

        def ask(question: Callable[[Archive], T]) -> T:
            return _answer(lambda: self._journal.ask(question, mend=False), DISK_PATIENCE_S)

        return Reader(ask, lambda: _answer(self._journal.salvaged_copy))

    def delete(self, commitment: str, told: Future[Message]) -> None:
        """Only the controller's loop may call this."""
        view = self._view()
        in_play = view.game and view.commitment == commitment and not view.game.over
        deleting = None if in_play else self._journal.delete(commitment)

        def job() -> Message:
            if deleting is None:
                raise Problem(Message("store.delete.in_play"))
            number = _answer(lambda: deleting)
            return Message("store.delete.done" if number else "store.delete.already", number=number)

        workers.aside(told, job)

    def _record(self, archive: Archive, number: int) -> Record | None:
        record = archive.record(number)
        return record and self.shown(record)

    def shown(self, record: Record) -> Record:
        """A roll is stored before its face shows, so the game in play stops at the last face."""
        view = self._view()
        if view.game is None or view.commitment != record.commitment:
            return record
        pops = [at for at, event in enumerate(record.events) if isinstance(event, Popped)]
        unshown = pops[view.game.pops :]
        return replace(record, events=record.events[: unshown[0]]) if unshown else record


def _answer(asking: Callable[[], Future[T]], patience_s: float | None = None) -> T:
    try:
        return asking().result(patience_s)
    except (RuntimeError, CancelledError):
        raise Problem(Message("store.off")) from None
    except TimeoutError:
        raise Problem(Message("store.stalled")) from None
