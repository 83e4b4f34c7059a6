"""The store's file: its tables, the checksum on each row, and how it is opened.

A rescue finds rows by searching the file's bytes, so each must fit in one page. That is why pages
keep SQLite's default size of 4 KiB, though smaller ones would mean less to write.

The board's own store is in WAL mode from its first write until it is closed. At rest it is one
plain file, because SQLite cannot read a file in WAL mode unless it can make two more beside it,
which a full or read-only card does not allow.
"""

import errno
import os
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from math import inf
from pathlib import Path
from typing import Any

import msgspec

from ..common.errors import Problem
from ..words import Message

APPLICATION_ID = 0x54524F55
PATIENCE_S = 2
"""For another program to let go of the file."""

MIGRATIONS = (
    """
    CREATE TABLE games (
        number INTEGER PRIMARY KEY, commitment TEXT NOT NULL UNIQUE,
        head TEXT NOT NULL, summary TEXT
    );
    CREATE TABLE events (
        game INTEGER NOT NULL, n INTEGER NOT NULL, body TEXT NOT NULL, UNIQUE (game, n)
    );
    CREATE TABLE kept (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
)
"""Step `n` takes a store from version `n` to `n + 1`. Add to the end; never edit one."""

_SMALLEST = 512
"""Of any database, in bytes."""
_LABEL = re.compile(rb"<tp ([0-9a-f]{8}) (\d{1,5})>")


class Damaged(Exception):
    """The store holds something that was never written to it."""


# SQLite's complaint about a mangled schema quotes it, and that may not be text.
FAILURES = (OSError, sqlite3.Error, Damaged, UnicodeDecodeError)


def checksummed(*row: object) -> str:
    body = msgspec.json.encode(row)
    return f"<tp {zlib.crc32(body):08x} {len(body)}>{body.decode()}"


def find_all(data: bytes, before: float = inf) -> Iterator[list[Any]]:
    """Every intact row that begins `before` a place in some bytes."""
    for found in _LABEL.finditer(data):
        body = data[found.end() : found.end() + int(found[2])]
        if body and found.start() < before and zlib.crc32(body) == int(found[1], 16):
            yield msgspec.json.decode(body)


def checked_row(data: object, *label: object) -> list[Any]:
    """What follows the label in a row."""
    row = next(find_all(data), None) if isinstance(data, bytes) else None
    if row is None or row[: len(label)] != list(label):
        raise Damaged(f"the row for {' '.join(map(str, label))} fails its checksum")
    return row[len(label) :]


def _connection(path: Path | None, wait_s: float) -> sqlite3.Connection:
    # Without psow=0, a commit shares a sector with the last, and a torn write could spoil both.
    where = f"{path.absolute().as_uri()}?mode=rw&psow=0" if path else ""
    return sqlite3.connect(
        where, timeout=wait_s, isolation_level=None, check_same_thread=False, uri=True
    )


def create(path: Path | None) -> sqlite3.Connection:
    """A new store in an empty file. With none it is in memory, or if large in a temporary file."""
    db = _ready(path, new=True)
    if path is None:
        db.execute("PRAGMA cache_size=-100000")
    return db


def connect(path: Path) -> sqlite3.Connection:
    """Open a store, and bring it up to date."""
    # SQLite would take this for a new database, and delete its log.
    if path.stat().st_size < _SMALLEST:
        raise Damaged("it is empty")
    # SQLite gives no reason for a file that it cannot open.
    if not os.access(path, os.R_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return _ready(path, new=False)


def _ready(path: Path | None, new: bool) -> sqlite3.Connection:
    db = _connection(path, PATIENCE_S)
    try:
        db.text_factory = bytes
        _migrate(db, path, new)
    except BaseException:
        db.close()
        raise
    return db


def _migrate(db: sqlite3.Connection, path: Path | None, new: bool) -> None:
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if not new and (owner != APPLICATION_ID or version < 1):
        raise Damaged("it is not a store of games")
    if version > len(MIGRATIONS):
        raise Problem(Message("store.too_new", file=path, version=version))
    # EXTRA is FULL in WAL mode, and also makes a commit outside that mode survive a power cut.
    # Overwritten rows are zeroed and a used log is emptied, so that a rescue finds no stale rows.
    db.executescript(
        "PRAGMA synchronous=EXTRA; PRAGMA secure_delete=ON; PRAGMA journal_size_limit=0; "
        "PRAGMA cache_size=-256"
    )
    for step in range(version, len(MIGRATIONS)):
        db.executescript(
            f"BEGIN; {MIGRATIONS[step]} PRAGMA application_id={APPLICATION_ID}; "
            f"PRAGMA user_version={step + 1}; COMMIT"
        )


def enter_wal(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode=WAL").fetchall()


def leave_wal(path: Path) -> None:
    """If this cannot be done now, as when someone is reading, the file is sound as it is."""
    with suppress(OSError, sqlite3.Error, UnicodeDecodeError), closing(_connection(path, 0)) as db:
        # Once it has read, this is the only connection, and it needs no -shm file. On a full card,
        # a half-made one has taken the room that the last step needs.
        db.executescript("PRAGMA locking_mode=EXCLUSIVE; PRAGMA user_version")
        Path(f"{path}-shm").unlink(missing_ok=True)
        db.execute("PRAGMA journal_mode=DELETE").fetchall()
