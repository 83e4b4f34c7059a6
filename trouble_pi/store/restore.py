"""Restoring: a new store is made beside the old, and whoever holds the old one swaps them.

So the slow part is done by whoever asks, in any thread or process, while the board plays on.
"""

import re
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from ..common.errors import Problem
from ..words import Message
from . import database, folders, schema
from .archive import Archive, Stored
from .backup import is_choice
from .database import FILE_NAME, Database, InUse, reading, reason

PATIENCE_S = 30


def restore(folder: Path, fill: Callable[[Archive], None]) -> Message:
    """`fill` writes the new store. Returns what was done."""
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
                database.discard(offered(path))
    except folders.Held:
        raise Problem(Message("store.restore.under_way")) from None
    except (OSError, sqlite3.Error) as error:
        refused = Message("store.restore.cannot_write", folder=folder, why=reason(error))
        raise Problem(refused) from None
    return Message("store.restore.done", count=count, file=replaced(path)[-1].name)


def undo(folder: Path) -> Message:
    """This is a restore too, so it keeps what it replaces."""
    if not (earlier := replaced(folder / FILE_NAME)):
        raise Problem(Message("store.restore.nothing_to_undo"))
    return restore(folder, copy_of(earlier[-1]))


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
    offer, ours = offered(path), draft.stat().st_ino
    folders.rename(draft, offer)
    began = time.monotonic()
    # A controller renames the offer when it starts on it, and from then on it cannot be withdrawn.
    while offer.exists() or _inode(database.successor(path)) == ours:
        try:
            with closing(Database(path.parent)) as store:
                take(store)
            break
        except InUse:
            waited = time.monotonic() - began
        if waited > PATIENCE_S:
            with suppress(FileNotFoundError):
                offer.unlink()
                raise Problem(Message("store.restore.no_answer"))
        if waited > 2 * PATIENCE_S:
            raise Problem(Message("store.restore.unfinished"))
    if _inode(path) != ours:
        raise Problem(Message("store.restore.not_taken"))


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


# The swap, which whoever holds the store does


def take(store: Database) -> None:
    """Put the store that is on offer in this one's place."""
    path = store.path
    assert path is not None
    offer, successor = offered(path), database.successor(path)

    def swap(old: Archive) -> None:
        old.checkpoint()
        with closing(schema.connect(offer)) as db:
            carry(old, Archive(db))
        store.disconnect()
        database.discard(successor)
        folders.rename(offer, successor)
        database.succeed(path, _named(path, max(_numbers(path), default=0) + 1))

    try:
        store.use(swap)
    except InUse:
        raise
    except Problem:
        with suppress(OSError):
            database.discard(offer)
            if path.exists():
                database.discard(successor)
        raise


def offered(path: Path) -> Path:
    """Where a restored store waits to take this one's place."""
    return path.with_suffix(".restore")


def _numbers(path: Path) -> list[int]:
    names = (re.fullmatch(r"replaced-([1-9]\d*)\.sqlite", p.name) for p in path.parent.glob("*"))
    return sorted(int(name[1]) for name in names if name)


def _named(path: Path, number: int) -> Path:
    return path.with_name(f"replaced-{number}.sqlite")


def replaced(path: Path) -> list[Path]:
    """The stores that restores have replaced, oldest first."""
    return [_named(path, number) for number in _numbers(path)]


def carry(old: Archive, new: Archive) -> None:
    """The game in play, the pairings and the faulty reeds stay. No game is taken back either: one
    whose secret has been revealed could otherwise be played again."""
    kept, theirs = old.kept(), new.numbers()
    current = kept.setdefault("current", None)
    finished = {summary.commitment for summary in new.summaries() if summary.over}
    for commitment, number in old.numbers().items():
        if commitment == current or (commitment in theirs and commitment not in finished):
            ours, other = old.stored(number), new.stored(theirs.get(commitment, 0))
            assert ours is not None
            with new.writing():
                new.put(ours if other is None or commitment == current else _further(ours, other))
    with new.writing():
        choices = {key: value for key, value in new.kept().items() if is_choice(key)}
        new.db.execute("DELETE FROM kept")
        new.keep(choices | {key: value for key, value in kept.items() if not is_choice(key)})


def _further(ours: Stored, theirs: Stored) -> Stored:
    """Of two copies of a game. Either may have come from a backup, and so lack the secret."""
    game = max(ours, theirs, key=lambda copy: len(copy.events))
    secret = ours.secret or theirs.secret
    # The summary of one that lacked it says that it cannot be resumed.
    return game if game.secret == secret else game._replace(secret=secret, summary=None)
