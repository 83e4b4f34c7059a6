"""The newest events of the game in play, until they are moved into the database.

A commit to SQLite writes about 30 kB and syncs four times. This overwrites one block and syncs
once. Two files are written in turn, each time with all that the database lacks, so a write that the
power tears spoils nothing that was safe. Each holds its row twice, in case a byte changes.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from . import folders
from .schema import checksummed, find_all

_NAMES = ("recent-a", "recent-b")
_BLOCK = 4096
_sync = getattr(os, "fdatasync", os.fsync)


class Recent(NamedTuple):
    commitment: str
    first: int
    """How many of the game's events the database had."""
    after: int
    """The checksum of the last of those. Once the database ends otherwise, this is out of date."""
    events: list[Any]


def read(folder: Path) -> dict[Path, Recent]:
    found = {}
    for name in _NAMES:
        with suppress(FileNotFoundError):
            match next(find_all((folder / name).read_bytes()), None):
                case ["recent", commitment, first, after, events]:
                    found[folder / name] = Recent(commitment, first, after, events)
    return found


def write(folder: Path, recent: Recent, sparing: Path | None) -> bool:
    """Durable on return; or False, and nothing is written, if there is too much for a block."""
    row = checksummed("recent", *recent).encode()
    if 2 * len(row) > _BLOCK:
        return False
    path = next(folder / name for name in _NAMES if folder / name != sparing)
    handle = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
    with os.fdopen(handle, "r+b") as file:
        new = os.fstat(handle).st_size < _BLOCK
        file.write(row.ljust(_BLOCK // 2) * 2)
        file.flush()
        _sync(handle)
    if new:
        folders.sync(folder)
    return True
