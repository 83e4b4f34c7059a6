"""Stored games as they may be shown, never ahead of the dome; and their upkeep."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ..common import workers
from ..common.errors import Problem
from ..game.events import Popped
from ..store import backup, restore
from ..store.archive import Archive
from ..store.backup import Backup
from ..store.database import FILE_NAME
from ..store.journal import Journal
from ..store.records import Record
from ..store.summary import Summary, summarise
from ..view import View
from ..words import Message

T = TypeVar("T")


class StoredGames:
    """Any thread may ask. The reading is done in the journal's, where the view is no older than
    what is stored."""

    def __init__(self, journal: Journal, view: Callable[[], View], *files: Path | None) -> None:
        """A backup has copies of `files`."""
        self._journal = journal
        self._view = view
        self._files = files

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

    def backup(self) -> Future[bytes]:
        return workers.aside(Future(), lambda: backup.make(self._ask, self._files, self._shown))

    def can_undo_restore(self) -> Future[bool]:
        folder = self._journal.folder
        return workers.aside(
            Future(), lambda: bool(folder and restore.replaced(folder / FILE_NAME))
        )

    def restore(self, source: Backup | None, told: Future[Message]) -> None:
        """With no backup, it undoes the last restore."""

        def job() -> Message:
            if (folder := self._journal.folder) is None:
                raise Problem(Message("store.restore.no_disk"))
            return restore.restore(folder, source.fill) if source else restore.undo(folder)

        workers.aside(told, job)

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

    def _ask(self, question: Callable[[Archive], T]) -> T:
        return _answer(lambda: self._journal.ask(question))

    def _record(self, archive: Archive, number: int) -> Record | None:
        record = archive.record(number)
        return record and self._shown(record)

    def _shown(self, record: Record) -> Record:
        """A roll is stored before its face shows, so the game in play stops at the last face."""
        view = self._view()
        if view.game is None or view.commitment != record.commitment:
            return record
        pops = [at for at, event in enumerate(record.events) if isinstance(event, Popped)]
        unshown = pops[view.game.pops :]
        return replace(record, events=record.events[: unshown[0]]) if unshown else record


def _answer(asking: Callable[[], Future[T]]) -> T:
    try:
        return asking().result()
    except (RuntimeError, CancelledError):
        raise Problem(Message("store.off")) from None
