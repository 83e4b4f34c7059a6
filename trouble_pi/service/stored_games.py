"""Stored games as they may be shown: never ahead of the dome."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice

from .. import dice
from ..referee.events import Popped
from ..referee.view import View
from ..store.archive import Archive
from ..store.journal import Journal
from ..store.records import Record
from ..store.summary import Summary, summarise


class StoredGames:
    """Any thread may ask. The reading is done in the journal's, where the view is no older than
    what is stored."""

    def __init__(self, journal: Journal, view: Callable[[], View]) -> None:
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

    def _record(self, archive: Archive, number: int) -> Record | None:
        """A roll is stored before its face shows, so the game in play stops at the last face."""
        record, view = archive.record(number), self._view()
        if record is None or view.game is None or view.commitment != dice.commitment(record.secret):
            return record
        pops = [at for at, event in enumerate(record.events) if isinstance(event, Popped)]
        unshown = pops[view.game.pops :]
        return replace(record, events=record.events[: unshown[0]]) if unshown else record
