"""Reading and writing the store's rows."""

import re
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..common.errors import Problem, RulesError
from ..words import Message
from . import recent
from .records import Record
from .schema import Damaged, checked_row, checksummed, enter_wal, find_all
from .summary import Summary, summarise

NEWEST = 2**62
"""Above every game's number."""
CHOICE_LIMIT = 3000
"""The bytes of JSON in one of the family's choices."""
_PAGE = 200
_RETIRED = "highest number"
"""Kept, so that no game is given the number of one that has gone."""


def is_choice(key: str) -> bool:
    """Whether something kept is the family's. Pairings and faulty reeds are one board's own."""
    return re.fullmatch(r"(settings|mixes)( \d+x\d+x\d+)?", key) is not None


class Unreadable(Problem):
    """A game whose rows are intact, but which this version cannot replay. It is left as it is."""

    def __init__(self, game: "Stored", why: Message) -> None:
        super().__init__(Message("store.unreadable", number=game.number, why=why))
        self.summary = Summary(
            game.number, game.started_at, game.commitment, board="", problem=str(why)
        )


class Change(NamedTuple):
    record: Record
    stored: int
    """How many of its events are in the store already."""
    closed: bool
    """Whether it is over or was left, so that its summary is worth storing."""


class Stored(NamedTuple):
    """A game as it is kept, whether or not this version can replay it."""

    number: int
    commitment: str
    secret: bytes
    started_at: str
    events: list[Any]
    summary: Summary | None

    def replayed(self) -> Record:
        try:
            record = Record.of(self.secret, self.started_at, self.events, self.number)
            _ = record.game
        except RulesError as error:
            why = Message("store.perhaps_newer", why=str(error).rstrip("."))
            raise Unreadable(self, why) from None
        return record


class Archive:
    def __init__(self, db: sqlite3.Connection, folder: Path | None = None) -> None:
        """Only a board's own store has a `folder`, not a copy."""
        self.db = db
        self._folder = folder
        self._recent = recent.read(folder) if folder else []

    # Writing. Each of these does all or nothing, and is durable on return.

    def write(self, changes: Sequence[Change], kept: Mapping[str, object]) -> None:
        with self.writing():
            for change in changes:
                self._write_game(change)
            self.keep(kept)
        if any(change.closed for change in changes):
            self.checkpoint()

    def delete(self, number: int) -> None:
        with self.writing():
            if self.number_of(self.kept().get("current")) == number:
                self.keep({"current": None})
            self.retire(number)
            self._remove(number)
        self.checkpoint()

    def put(self, game: Stored, replacing: int = 0) -> bool:
        """Unless the copy here has changed from that many events. Gives whether it was put.

        A game that is here already keeps its number. Another keeps its own, if it is last.
        """
        with self.writing():
            number = self.number_of(game.commitment) or max(game.number, self._next_number())
            if self._end(number)[0] != replacing:
                return False
            self._remove(number)
            self._put_head(number, game.commitment, game.secret, game.started_at)
            self._put_events(number, 0, game.events)
            self._put_summary(number, game.summary, len(game.events))
            # With no word of a game in play, the board would wake to the newest.
            if "current" not in self._kept():
                self.keep({"current": None})
        return True

    def checkpoint(self) -> None:
        """Leave everything in the database's own file, and nothing in its log."""
        if self._recent:
            self.write([], {})
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction, which `keep` and `retire` need."""
        if self._folder:
            enter_wal(self.db)
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for number, found in self._unmigrated().items():
                self._put_events(number, found.first, found.events)
            yield
        if self._folder and self._recent:
            recent.delete(self._folder)
            self._recent = []

    def keep(self, kept: Mapping[str, object]) -> None:
        self.db.executemany(
            "INSERT OR REPLACE INTO kept VALUES (?, ?)",
            [(key, checksummed("kept", key, value)) for key, value in kept.items()],
        )

    def retire(self, number: int) -> None:
        """No new game will have this number, or a lower one."""
        self.keep({_RETIRED: max(number, self._next_number() - 1)})

    def _write_game(self, change: Change) -> None:
        record = change.record
        number = self.number_of(record.commitment)
        if number is None:
            number = self._next_number()
            self._put_head(number, record.commitment, record.secret, record.started_at)
        first = min(change.stored, self._end(number)[0])
        # The game in play has no summary, unless a restore has put another copy in its place.
        if self.db.execute("SELECT summary FROM games WHERE number = ?", (number,)).fetchone()[0]:
            self.db.execute("DELETE FROM events WHERE game = ?", (number,))
            first = 0
        self._put_events(number, first, record.items(first))
        self._put_summary(number, summarise(record) if change.closed else None, len(record.events))

    def _next_number(self) -> int:
        (highest,) = self.db.execute("SELECT coalesce(max(number), 0) FROM games").fetchone()
        return int(max(highest, self._kept().get(_RETIRED, 0))) + 1

    def _remove(self, number: int) -> None:
        self.db.execute("DELETE FROM games WHERE number = ?", (number,))
        self.db.execute("DELETE FROM events WHERE game = ?", (number,))

    def _put_head(self, number: int, commitment: str, secret: bytes, started_at: str) -> None:
        head = checksummed("game", number, secret.hex(), started_at)
        self.db.execute("INSERT INTO games VALUES (?, ?, ?, NULL)", (number, commitment, head))

    def _put_events(self, number: int, first: int, events: Sequence[Any]) -> None:
        self.db.executemany(
            "INSERT OR REPLACE INTO events VALUES (?, ?, ?)",
            [(number, n, checksummed("event", number, n, e)) for n, e in enumerate(events, first)],
        )

    def _put_summary(self, number: int, summary: Summary | None, length: int) -> None:
        numbered = summary and msgspec.structs.replace(summary, number=number)
        row = numbered and checksummed("summary", number, numbered, length)
        self.db.execute(
            "UPDATE games SET summary = ? WHERE number = ? AND summary IS NOT ?", (row, number, row)
        )

    # Reading

    def check(self, table: str) -> None:
        """Rows have checksums, but one wrong byte in a page can make SQLite skip some of them.

        The events are too many to go through at every start, so `stored` checks each game's.
        """
        if self.db.execute(f"PRAGMA integrity_check({table})").fetchall() != [(b"ok",)]:
            raise Damaged(f"its table of {table} is not whole")

    def kept(self) -> dict[str, Any]:
        self.check("kept")
        return {key: value for key, value in self._kept().items() if key != _RETIRED}

    def choices(self) -> dict[str, dict[str, Any]]:
        return {key: value for key, value in self.kept().items() if is_choice(key)}

    def _kept(self) -> dict[str, Any]:
        rows = self.db.execute("SELECT value FROM kept").fetchall()
        return dict(checked_row(value, "kept") for (value,) in rows)

    def number_of(self, commitment: str | None) -> int | None:
        row = self.db.execute("SELECT number FROM games WHERE commitment = ?", (commitment,))
        return next((number for (number,) in row.fetchall()), None)

    def numbers(self) -> dict[str, int]:
        """Every game's, by its commitment, oldest first."""
        self.check("games")
        rows = self.db.execute("SELECT commitment, number FROM games ORDER BY number").fetchall()
        return {commitment.decode(): number for commitment, number in rows}

    def _unmigrated(self) -> dict[int, recent.Recent]:
        """The events that an earlier release left outside the database, by their game's number."""
        return {
            number: found
            for found in self._recent
            if (number := self.number_of(found.commitment))
            and self._end(number) == (found.first, found.after)
        }

    def _end(self, number: int) -> tuple[int, int]:
        """How many events a game has in the database, and the checksum of the last."""
        query = "SELECT n, body FROM events WHERE game = ? ORDER BY n DESC LIMIT 1"
        for n, body in self.db.execute(query, (number,)).fetchall():
            checked_row(body, "event", number, n)
            return n + 1, zlib.crc32(body)
        return 0, 0

    def record(self, number: int) -> Record | None:
        game = self.stored(number)
        return game.replayed() if game else None

    def stored(self, number: int) -> Stored | None:
        if not 0 < number < 2**63:
            return None
        with self.db:
            # A controller may be adding to the game meanwhile.
            self.db.execute("BEGIN")
            query = "SELECT commitment, head, summary FROM games WHERE number = ?"
            row = self.db.execute(query, (number,)).fetchone()
            if row is None:
                self.check("games")
                return None
            secret, started_at = checked_row(row[1], "game", number)
            events = self._events(number)
            if found := self._unmigrated().get(number):
                events += found.events
        summary, length = (None, 0) if row[2] is None else _summary(row[2], number)
        if len(events) < max(length, 1):
            raise Damaged(f"game {number} has lost events")
        return Stored(number, row[0].decode(), bytes.fromhex(secret), started_at, events, summary)

    def _events(self, number: int) -> list[Any]:
        query = "SELECT rowid, body FROM events WHERE game = ? ORDER BY n"
        rows = self.db.execute(query, (number,)).fetchall()
        # An index that has lost a game's last events leaves them next in the table.
        query = "SELECT body FROM events WHERE rowid > ? ORDER BY rowid LIMIT 1"
        for (body,) in self.db.execute(query, rows[-1][:1]).fetchall() if rows else ():
            label = ["event", number, len(rows)]
            if isinstance(body, bytes) and any(row[:3] == label for row in find_all(body)):
                raise Damaged(f"the index of game {number} is short")
        return [checked_row(body, "event", number, n)[0] for n, (_, body) in enumerate(rows)]

    def summaries(self, before: int = NEWEST) -> Iterator[Summary]:
        """The games numbered below this, newest first."""
        if before >= NEWEST:
            self.check("games")
        # A page at a time, so that a slow reader never holds up a checkpoint, and a roll with it.
        query = "SELECT number, summary FROM games WHERE number < ? ORDER BY number DESC LIMIT ?"
        while rows := self.db.execute(query, (before, _PAGE)).fetchall():
            for number, summary in rows:
                if not isinstance(number, int) or number >= before:
                    raise Damaged("its games are out of order")
                before = number
                if summary is not None:
                    yield _summary(summary, number)[0]
                elif made := self._summarised(number):
                    yield made

    def _summarised(self, number: int) -> Summary | None:
        try:
            record = self.record(number)
        except Unreadable as unreadable:
            return unreadable.summary
        return summarise(record) if record else None


def _summary(row: object, number: int) -> tuple[Summary, int]:
    """With how many events the game has, or 0 if an earlier release stored it."""
    summary, length, *_ = *checked_row(row, "summary", number), 0
    return msgspec.convert(summary, Summary), length
