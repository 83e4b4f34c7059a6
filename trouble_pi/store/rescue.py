"""Setting a damaged store aside, and carrying everything readable in it to a new one.

It reads the file's bytes, not its tables: with a ruined first page or a missing end, SQLite would
give up on rows that are perfectly good.
"""

import mmap
import sqlite3
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from .. import dice
from . import schema
from .archive import Archive
from .checksums import checksummed, find_all


def _draft(path: Path) -> Path:
    return path.with_suffix(".rescue")


def finish_interrupted(path: Path) -> None:
    """Complete a rescue that lost power between its two renames."""
    if not path.exists() and _draft(path).exists():
        _draft(path).rename(path)


def rescue(path: Path) -> Path:
    """Returns where the damaged file now is."""
    draft = _draft(path)
    for leftover in (draft, Path(f"{draft}-journal")):
        leftover.unlink(missing_ok=True)
    draft.touch(0o600)
    with closing(schema.connect(draft)) as db, db:
        db.execute("BEGIN")
        if path.stat().st_size:
            with (
                path.open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                _carry(db, data)
        _trim(db)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{n}{path.suffix}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    if (journal := Path(f"{path}-journal")).exists():
        journal.rename(f"{aside}-journal")
    path.rename(aside)
    draft.rename(path)
    return aside


def _carry(db: sqlite3.Connection, data: mmap.mmap) -> None:
    summaries = []
    for row in find_all(data):
        text = checksummed(*row)
        match row:
            case ["game", number, secret, _]:
                values = (number, dice.commitment(bytes.fromhex(secret)), text)
                db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, NULL)", values)
            case ["event", number, n, _]:
                db.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", (number, n, text))
            case ["summary", number, _]:
                summaries.append((text, number))
            case ["kept", key, _]:
                db.execute("INSERT OR IGNORE INTO kept VALUES (?, ?)", (key, text))
    db.executemany("UPDATE games SET summary = ? WHERE number = ?", summaries)


def _trim(db: sqlite3.Connection) -> None:
    """Keep each game up to its first missing event, and note the gap."""
    db.execute("DELETE FROM games WHERE number NOT IN (SELECT game FROM events WHERE n = 0)")
    db.execute("DELETE FROM events WHERE game NOT IN (SELECT number FROM games)")
    archive = Archive(db)
    if (current := archive.kept().get("current")) and archive.number_of(current) is None:
        db.execute(
            "UPDATE kept SET value = ? WHERE key = 'current'",
            (checksummed("kept", "current", None),),
        )
    broken = db.execute(
        "SELECT game FROM events GROUP BY game HAVING count(*) <= max(n)"
    ).fetchall()
    for (game,) in broken:
        have = db.execute("SELECT n FROM events WHERE game = ? ORDER BY n", (game,)).fetchall()
        _cut(db, game, next(n for n, (found,) in enumerate(have) if found != n))


def _cut(db: sqlite3.Connection, game: int, at: int) -> None:
    db.execute("DELETE FROM events WHERE game = ? AND n >= ?", (game, at))
    gap = checksummed("event", game, at, {"type": "gap"})
    db.execute("INSERT INTO events VALUES (?, ?, ?)", (game, at, gap))
    db.execute("UPDATE games SET summary = NULL WHERE number = ?", (game,))
