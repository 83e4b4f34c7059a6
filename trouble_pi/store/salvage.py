"""Finding all that can be read of a store in its bytes, when SQLite gives up on it.

With a ruined first page or a missing end, SQLite would refuse rows that are perfectly good.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..common.errors import Problem
from ..game import dice
from ..words import Message
from . import recent, schema
from .archive import Archive
from .schema import checksummed, find_all

_PAGE, _BLOCK = 4096, 65536
_GAMES_NAMED = 10


class Salvaged(NamedTuple):
    found: int
    """How many games."""
    lost: list[int]
    """Those of which something was found, but not the beginning."""
    cut: list[int]
    """Those that are kept only up to a missing event."""

    @property
    def whole(self) -> bool:
        """So far as can be told."""
        return self.found > 0 and not (self.lost or self.cut)

    @property
    def said(self) -> list[Message]:
        said = [Message("notice.damaged", count=self.found)]
        for fate, numbers in (("lost", self.lost), ("cut_short", self.cut)):
            if numbers:
                said.append(about_games(f"notice.{fate}", numbers))
        return said


def about_games(sentence: str, numbers: list[int]) -> Message:
    named: list[object] = [*numbers[:_GAMES_NAMED]]
    if len(numbers) > _GAMES_NAMED:
        named.append(Message("notice.other_games"))
    return Message(sentence, games=named, count=len(numbers))


def salvage(path: Path, into: Archive) -> Salvaged:
    """This process must have no connection to the file, since reading it drops their locks."""
    with into.writing():
        lengths = _carry(into.db, _intact_rows(path))
        _drop_the_headless(into)
        for one in recent.read(path.parent):
            if number := into.number_of(one.commitment):
                lengths[number] = max(lengths[number], one.first)
        numbers = set(into.numbers().values())
        _count_spoilt_endings(path, lengths)
        cut = [number for number in sorted(numbers) if _trim(into.db, number, lengths[number])]
        into.retire(max(lengths, default=0))
    return Salvaged(len(numbers), sorted(lengths.keys() - numbers), cut)


def _intact_rows(path: Path) -> Iterator[list[Any]]:
    """From the file and then its log, so a row's newest copy comes last."""
    for part in (path, Path(f"{path}-wal")):
        with suppress(FileNotFoundError), part.open("rb", buffering=0) as file:
            for at in range(0, part.stat().st_size, _BLOCK):
                # A failing card refuses some of its blocks.
                with suppress(OSError):
                    file.seek(at)
                    yield from find_all(file.read(_BLOCK + _PAGE), before=_BLOCK)


def _carry(db: sqlite3.Connection, rows: Iterator[list[Any]]) -> dict[int, int]:
    """Returns how many events each game is known to have had."""
    lengths: dict[int, int] = {}
    heads, commitments, summaries = [], {}, []
    for row in rows:
        text = checksummed(*row)
        match row:
            case ["game", number, secret, _]:
                heads.append((number, secret, text))
                length = 0
            case ["event", number, n, event]:
                db.execute("INSERT OR REPLACE INTO events VALUES (?, ?, ?)", (number, n, text))
                length = n + 1
                if n == 0:
                    commitments[number] = event.get("commitment")
            case ["summary", number, _, *told]:
                length = sum(told)
                summaries.append((number, length, text))
            case ["kept", key, _]:
                db.execute("INSERT OR REPLACE INTO kept VALUES (?, ?)", (key, text))
                continue
            case _:
                continue
        lengths[number] = max(lengths.get(number, 0), length)
    for number, secret, text in heads:
        commitment = dice.commitment(bytes.fromhex(secret)) if secret else commitments.get(number)
        db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, NULL)", (number, commitment, text))
    for number, length, text in summaries:
        # The log may have taken a game further than its summary.
        if length in (0, lengths[number]):
            db.execute("UPDATE games SET summary = ? WHERE number = ?", (text, number))
    return lengths


def _drop_the_headless(archive: Archive) -> None:
    db = archive.db
    db.execute("DELETE FROM games WHERE number NOT IN (SELECT game FROM events WHERE n = 0)")
    db.execute("DELETE FROM events WHERE game NOT IN (SELECT number FROM games)")
    if (current := archive.kept().get("current")) and archive.number_of(current) is None:
        archive.keep({"current": None})


def _count_spoilt_endings(path: Path, lengths: dict[int, int]) -> None:
    """No intact row tells of an unfinished game's last event, but SQLite's index may."""
    query = "SELECT CAST(body AS BLOB) FROM events WHERE game = ? AND n = ?"
    with suppress(*schema.FAILURES, Problem), closing(schema.connect(path)) as old:
        for number, length in lengths.items():
            for (body,) in old.execute(query, (number, length)).fetchall():
                if not any(find_all(body or b"")):
                    lengths[number] += 1


def _trim(db: sqlite3.Connection, game: int, length: int) -> bool:
    """Keep a game up to its first missing event, and note the gap. Whether there was one."""
    have = db.execute("SELECT n FROM events WHERE game = ? ORDER BY n", (game,)).fetchall()
    at = next((n for n, (found,) in enumerate(have) if found != n), len(have))
    if at == length:
        return False
    db.execute("DELETE FROM events WHERE game = ? AND n >= ?", (game, at))
    gap = checksummed("event", game, at, {"type": "gap"})
    db.execute("INSERT INTO events VALUES (?, ?, ?)", (game, at, gap))
    db.execute("UPDATE games SET summary = NULL WHERE number = ?", (game,))
    return True
