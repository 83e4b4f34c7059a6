"""The store's tables, and the steps from each version of them to the next."""

import errno
import os
import re
import sqlite3
import zlib
from collections.abc import Iterator
from mmap import mmap
from pathlib import Path
from typing import Any

import msgspec

from ..common.errors import Problem

_LABEL = re.compile(rb"<tp ([0-9a-f]{8}) (\d{1,5})>")


class Damaged(Exception):
    """The store holds something that was never written to it."""


def checksummed(*row: object) -> str:
    body = msgspec.json.encode(row)
    return f"<tp {zlib.crc32(body):08x} {len(body)}>{body.decode()}"


def find_all(data: bytes | mmap) -> Iterator[list[Any]]:
    """Every intact row in some bytes."""
    for found in _LABEL.finditer(data):
        body = data[found.end() : found.end() + int(found[2])]
        if body and zlib.crc32(body) == int(found[1], 16):
            yield msgspec.json.decode(body)


def checked_row(data: object, *label: object) -> list[Any]:
    """What follows the label in a row."""
    row = next(find_all(data), None) if isinstance(data, bytes) else None
    if row is None or row[: len(label)] != list(label):
        raise Damaged(f"the row for {' '.join(map(str, label))} fails its checksum")
    return row[len(label) :]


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


class TooNew(Problem):
    pass


def connect(path: Path | None) -> sqlite3.Connection:
    """Open an existing file, or a store in memory, and bring it up to date."""
    # SQLite gives no reason for a file that it cannot open.
    if path and path.stat() and not os.access(path, os.R_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    where = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
    db = sqlite3.connect(where, PATIENCE_S, isolation_level=None, check_same_thread=False, uri=True)
    try:
        db.text_factory = bytes
        _migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def check_header(path: Path) -> None:
    """SQLite would take a wrong one for a later format's, and quietly go read-only.

    Connect first, so that a write which the power tore has been rolled back. Reading the file drops
    this process's locks on it, so only its one writer may do this.
    """
    with path.open("rb") as file:
        if file.read(19)[18:] > b"\2":
            raise Damaged("its header is wrong")


def _migrate(db: sqlite3.Connection, path: Path | None) -> None:
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    blank = (owner, version) == (0, 0) and not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not blank and (owner != APPLICATION_ID or version < 1):
        raise Damaged("it is not a store of games")
    if version > len(MIGRATIONS):
        raise TooNew(
            f"{path} is from a newer trouble-pi (store version {version}), and is left "
            "untouched. Upgrade trouble-pi, or use another --data-dir."
        )
    # With the default rollback journal, only EXTRA makes a commit survive a power cut straight
    # after it. Overwritten rows are zeroed so that a rescue cannot find stale ones.
    db.executescript("PRAGMA synchronous=EXTRA; PRAGMA secure_delete=ON; PRAGMA cache_size=-256")
    for step in range(version, len(MIGRATIONS)):
        db.executescript(
            f"BEGIN; {MIGRATIONS[step]} PRAGMA application_id={APPLICATION_ID}; "
            f"PRAGMA user_version={step + 1}; COMMIT"
        )
