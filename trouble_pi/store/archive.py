"""Reading and writing the store's rows."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from .. import dice
from ..errors import Problem
from ..referee.events import Started
from ..rules import RulesError
from .checksums import Damaged, checked_row, checksummed
from .event_json import from_json, to_json
from .records import Record
from .summary import Summary, summarise

_PAGE = 200


class Unreadable(Problem):
    """A game whose rows are intact, but which this version cannot replay. It is left as it is."""

    def __init__(self, summary: Summary) -> None:
        super().__init__(f"game {summary.number} cannot be replayed: {summary.problem}.")
        self.summary = summary


class Change(NamedTuple):
    record: Record
    stored: int
    """How many of its events are in the store already."""
    closed: bool
    """Whether it is over or was left, so that its summary is worth storing."""


class Archive:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def write(self, changes: Sequence[Change], kept: Mapping[str, object]) -> None:
        """All of it or none, and durable on return."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for change in changes:
                self._write_game(change)
            self.db.executemany(
                "INSERT OR REPLACE INTO kept VALUES (?, ?)",
                [(key, checksummed("kept", key, value)) for key, value in kept.items()],
            )

    def _write_game(self, change: Change) -> None:
        record, started = change.record, change.record.events[0]
        assert isinstance(started, Started)
        number = self.number_of(started.commitment)
        if number is None:
            (number,) = self.db.execute("SELECT coalesce(max(number), 0) + 1 FROM games").fetchone()
            head = checksummed("game", number, record.secret.hex(), record.started_at)
            self.db.execute(
                "INSERT INTO games VALUES (?, ?, ?, NULL)", (number, started.commitment, head)
            )
        self.db.executemany(
            "INSERT OR REPLACE INTO events VALUES (?, ?, ?)",
            [
                (number, n, checksummed("event", number, n, to_json(event, started.rules.board)))
                for n, event in enumerate(record.events[change.stored :], change.stored)
            ],
        )
        summary = None
        if change.closed:
            numbered = msgspec.structs.replace(summarise(record), number=number)
            summary = checksummed("summary", number, numbered)
        self.db.execute(
            "UPDATE games SET summary = ? WHERE number = ? AND summary IS NOT ?",
            (summary, number, summary),
        )

    def kept(self) -> dict[str, Any]:
        rows = self.db.execute("SELECT value FROM kept").fetchall()
        return dict(checked_row(value, "kept") for (value,) in rows)

    def number_of(self, commitment: str) -> int | None:
        row = self.db.execute("SELECT number FROM games WHERE commitment = ?", (commitment,))
        return next((number for (number,) in row.fetchall()), None)

    def record(self, number: int) -> Record | None:
        if not 0 < number < 2**63:
            return None
        row = self.db.execute("SELECT head FROM games WHERE number = ?", (number,)).fetchone()
        if row is None:
            return None
        secret, started_at = checked_row(row[0], "game", number)
        rows = self.db.execute("SELECT body FROM events WHERE game = ? ORDER BY n", (number,))
        bodies = [
            checked_row(body, "event", number, n)[0] for n, (body,) in enumerate(rows.fetchall())
        ]
        if not bodies:
            raise Damaged(f"game {number} has no events")
        try:
            record = Record(bytes.fromhex(secret), started_at, tuple(from_json(bodies)), number)
            _ = record.game
        except RulesError as error:
            commitment = dice.commitment(bytes.fromhex(secret))
            why = f"{error}. If a newer trouble-pi stored it, upgrade"
            raise Unreadable(
                Summary(number, started_at, commitment, board="", problem=why)
            ) from None
        return record

    def summaries(self, before: int = 2**62) -> Iterator[Summary]:
        """The games numbered below this, newest first."""
        # A page at a time, so that a slow reader never holds a lock that a roll is waiting for.
        query = "SELECT number, summary FROM games WHERE number < ? ORDER BY number DESC LIMIT ?"
        while rows := self.db.execute(query, (before, _PAGE)).fetchall():
            for number, summary in rows:
                if not isinstance(number, int) or number >= before:
                    raise Damaged("its games are out of order")
                before = number
                if summary is not None:
                    yield msgspec.convert(checked_row(summary, "summary", before)[0], Summary)
                elif made := self._summarised(before):
                    yield made

    def _summarised(self, number: int) -> Summary | None:
        try:
            record = self.record(number)
        except Unreadable as unreadable:
            return unreadable.summary
        return summarise(record) if record else None
