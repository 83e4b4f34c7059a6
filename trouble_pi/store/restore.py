"""Restoring: a new store is made beside the old, and whoever holds the old one swaps them.

So the slow part is done by whoever asks, in any thread or process, while the board plays on.
"""

import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from ..common.errors import Problem
from . import database, folders
from .archive import Archive, Stored
from .backup import count_games
from .database import FILE_NAME, Database, InUse, reading, reason

PATIENCE_S = 30


def restore(folder: Path, fill: Callable[[Archive], None]) -> str:
    """`fill` writes the new store. Returns what was done, in words."""
    path = folder / FILE_NAME
    draft = path.with_suffix(".draft")
    try:
        with closing(folders.lock(folder / "restore.lock")):
            try:
                with closing(database.create(draft)) as db, (archive := Archive(db)).writing():
                    fill(archive)
                    count = len(archive.numbers())
                _hand_over(draft, path)
            finally:
                database.discard(draft)
                database.discard(database.offered(path))
    except folders.Held:
        raise Problem("another restore is under way. Wait until it has finished.") from None
    except (OSError, sqlite3.Error) as error:
        raise Problem(
            f"cannot write to {folder}: {reason(error)}. Nothing was changed. Free some space, or "
            "check that you may write there."
        ) from None
    old = database.replaced(path)[-1]
    return f"Restored {count_games(count)}. What the board held before is kept as {old.name}."


def undo(folder: Path) -> str:
    """This is a restore too, so it keeps what it replaces."""
    if not (replaced := database.replaced(folder / FILE_NAME)):
        raise Problem("nothing has been restored here, so there is nothing to undo.")
    return restore(folder, copy_of(replaced[-1]))


def copy_of(path: Path) -> Callable[[Archive], None]:
    """To restore from a store's own file, which unlike a backup has every secret."""
    with reading(path.parent, path.name) as source:
        kept = source.kept()
        games = [
            zlib.compress(msgspec.json.encode(source.stored(number)))
            for number in source.numbers().values()
        ]

    def fill(draft: Archive) -> None:
        draft.keep(kept)
        for packed in games:
            draft.put(msgspec.json.decode(zlib.decompress(packed), type=Stored))

    return fill


def _hand_over(draft: Path, path: Path) -> None:
    offered, ours = database.offered(path), draft.stat().st_ino
    folders.rename(draft, offered)
    began = time.monotonic()
    # A controller renames the offer when it starts on it, and from then on it cannot be withdrawn.
    while offered.exists() or _inode(database.of(path)) == ours:
        try:
            with closing(Database(path.parent)) as store:
                store.take_restore()
            break
        except InUse:
            waited = time.monotonic() - began
        if waited > PATIENCE_S:
            with suppress(FileNotFoundError):
                offered.unlink()
                raise Problem(
                    "the board did not answer, and nothing was changed. Stop it, and try again."
                )
        if waited > 2 * PATIENCE_S:
            raise Problem("the board began to take the backup, and has not finished. See its log.")
    if _inode(path) != ours:
        raise Problem("the board could not take the backup, and nothing was changed. See its log.")


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
