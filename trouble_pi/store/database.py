"""The store's folder: one controller at a time, private, and mended when it is found damaged."""

import mmap
import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from .. import dice
from ..common.errors import Problem
from . import folders, recent, schema
from .archive import Archive, Stored
from .backup import is_choice
from .schema import Damaged, checksummed, find_all


def of(path: Path) -> Path:
    """Where the new file waits."""
    return path.with_suffix(".rescue")


def _journal(path: Path) -> Path:
    return Path(f"{path}-journal")


def discard(path: Path) -> None:
    for leftover in (path, _journal(path)):
        leftover.unlink(missing_ok=True)


def create(path: Path) -> sqlite3.Connection:
    discard(path)
    path.touch(0o600)
    return schema.connect(path)


def succeed(path: Path, aside: Path) -> None:
    if _journal(path).exists():
        folders.rename(_journal(path), _journal(aside))
    folders.rename(path, aside)
    folders.rename(of(path), path)


def finish_interrupted(path: Path) -> None:
    """If the power went between the two renames. Before them, the old file still stands."""
    if of(path).exists() and not path.exists():
        folders.rename(of(path), path)


# Carrying everything readable in a damaged store to a new one.
#
# It reads the file's bytes, not its tables: with a ruined first page or a missing end, SQLite would
# give up on rows that are perfectly good.


class Rescue(NamedTuple):
    old_file: Path
    lost: list[int]
    """The games of which something was found, but not the beginning."""
    cut: list[int]
    """Those that are kept only up to a missing event."""


def rescue(path: Path) -> Rescue:
    with closing(create(of(path))) as db, db:
        db.execute("BEGIN")
        lengths: dict[int, int] = {}
        if path.stat().st_size:
            with (
                path.open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                lengths = _carry(db, data)
        archive = Archive(db)
        _drop_the_headless(archive)
        for one in recent.read(path.parent).values():
            if number := archive.number_of(one.commitment):
                lengths[number] = max(lengths[number], one.first)
        numbers = set(archive.numbers().values())
        cut = [number for number in sorted(numbers) if _trim(db, number, lengths[number])]
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{n}{path.suffix}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    succeed(path, aside)
    return Rescue(aside, sorted(lengths.keys() - numbers), cut)


def _carry(db: sqlite3.Connection, data: mmap.mmap) -> dict[int, int]:
    """Returns how many events each game is known to have had."""
    lengths: dict[int, int] = {}
    heads, commitments, summaries = [], {}, []
    for row in find_all(data):
        text = checksummed(*row)
        match row:
            case ["game", number, secret, _]:
                heads.append((number, secret, text))
                length = 0
            case ["event", number, n, event]:
                db.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", (number, n, text))
                length = n + 1
                if n == 0:
                    commitments[number] = event.get("commitment")
            case ["summary", number, _, *told]:
                summaries.append((text, number))
                length = sum(told)
            case ["kept", key, _]:
                db.execute("INSERT OR IGNORE INTO kept VALUES (?, ?)", (key, text))
                continue
            case _:
                continue
        lengths[number] = max(lengths.get(number, 0), length)
    for number, secret, text in heads:
        commitment = dice.commitment(bytes.fromhex(secret)) if secret else commitments.get(number)
        db.execute("INSERT OR IGNORE INTO games VALUES (?, ?, ?, NULL)", (number, commitment, text))
    db.executemany("UPDATE games SET summary = ? WHERE number = ?", summaries)
    return lengths


def _drop_the_headless(archive: Archive) -> None:
    db = archive.db
    db.execute("DELETE FROM games WHERE number NOT IN (SELECT game FROM events WHERE n = 0)")
    db.execute("DELETE FROM events WHERE game NOT IN (SELECT number FROM games)")
    if (current := archive.kept().get("current")) and archive.number_of(current) is None:
        archive.keep({"current": None})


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


# The last step of a restore: what the new store takes from the old, and the old one's name.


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


def next_name(path: Path) -> Path:
    return _named(path, max(_numbers(path), default=0) + 1)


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


T = TypeVar("T")
FILE_NAME = "games.sqlite"
SYSTEM_DIR = Path("/var/lib/trouble-pi")
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)
# A card that ruins every write would otherwise be filled with files set aside.
RESCUES_LIMIT = 5


class InUse(Problem):
    pass


class Unavailable(Problem):
    """The disk is full, read-only or failing. It may be better later."""


def user_dir() -> Path:
    import platformdirs

    return platformdirs.user_data_path("trouble-pi", False)


def default_dir() -> Path:
    """The installed service's folder where there is one, or else this user's."""
    return SYSTEM_DIR if SYSTEM_DIR.is_dir() else user_dir()


def _is_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
    # SQLite's complaint about a mangled schema quotes it, and that may not be text.
    return isinstance(error, Damaged | UnicodeDecodeError)


def reason(error: Exception) -> str:
    return error.strerror or str(error) if isinstance(error, OSError) else str(error)


@contextmanager
def reading(folder: Path, name: str = FILE_NAME) -> Iterator[Archive]:
    """Look into a store that a controller may be using, and mend nothing."""
    path = folder / name
    try:
        with closing(schema.connect(path)) as db:
            archive = Archive(db, folder)
            archive.check()
            yield archive
    except FileNotFoundError:
        raise Problem(f"no games are stored in {folder}. Name another with --data-dir.") from None
    except PermissionError:
        raise Problem(f"only its owner can read {path}. Try again with sudo.") from None
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.Error, Damaged, UnicodeDecodeError) as error:
        mended = _is_damage(error) and name == FILE_NAME
        cure = " The board rescues what it can when it next meets the damage." * mended
        raise Problem(f"cannot read {path}: {reason(error)}.{cure}") from None


class Database:
    """With no folder, the store is in memory and lasts as long as this object."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._path = folder / FILE_NAME if folder else None
        self._lock: sqlite3.Connection | None = None
        self._archive: Archive | None = None
        self.rescues: list[Rescue] = []

    def exists(self) -> bool:
        return self._path is not None and os.path.exists(self._path)  # noqa: PTH110 (never raises)

    def use(self, job: Callable[[Archive], T], again: Callable[[Archive], T] | None = None) -> T:
        """Do a job. If it meets damage, rescue the store and do `again`, or the same job."""
        try:
            try:
                return job(self._open())
            except (sqlite3.Error, Damaged, UnicodeDecodeError) as error:
                may_rescue = self._lock is not None and len(self.rescues) < RESCUES_LIMIT
                if self._path is None or not may_rescue or not _is_damage(error):
                    raise
                self._disconnect()
                self.rescues.append(rescue(self._path))
            return (again or job)(self._open())
        except (OSError, sqlite3.Error, Damaged, UnicodeDecodeError) as error:
            # A connection made while the disk was read-only would stay so.
            self._disconnect()
            if self._path and not os.path.exists(self._path.parent):  # noqa: PTH110 (never raises)
                self.close()
            held = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            raise Unavailable(
                f"another program is holding {self._path}. Close it."
                if held
                else f"cannot use {self._path}: {reason(error)}. Free some space, or check that "
                "the disk can be written to."
            ) from None

    def restore_offered(self) -> bool:
        return self._path is not None and os.path.exists(offered(self._path))  # noqa: PTH110 (never raises)

    def take_restore(self) -> None:
        """Put the store that is on offer in this one's place."""
        path = self._path
        assert path is not None
        offer = offered(path)

        def swap(old: Archive) -> None:
            old.fold()
            with closing(schema.connect(offer)) as db:
                carry(old, Archive(db))
            self._disconnect()
            discard(of(path))
            folders.rename(offer, of(path))
            succeed(path, next_name(path))

        try:
            self.use(swap)
        except InUse:
            raise
        except Problem:
            with suppress(OSError):
                discard(offer)
                if path.exists():
                    discard(of(path))
            raise

    def _open(self) -> Archive:
        if self._path and self._lock is None:
            self._claim(self._path)
        if self._archive is None:
            if self._path and self._lock:
                finish_interrupted(self._path)
                with suppress(OSError):
                    if not self._path.exists():
                        self._path.touch(0o600)
                    if self._path.stat().st_mode & 0o077:
                        self._path.chmod(0o600)
            self._archive = Archive(schema.connect(self._path), self.folder)
            if self._path:
                schema.check_header(self._path)
            self._archive.check()
        return self._archive

    def _claim(self, path: Path) -> None:
        try:
            self._lock = folders.lock(path.with_name("controller.lock"))
        except folders.Held:
            raise InUse(
                f"another trouble-pi is using {path.parent}. Stop it, or give this one its own "
                "--data-dir."
            ) from None
        except (OSError, sqlite3.Error):
            # A read-only store can still be read.
            if not path.exists():
                raise

    def _disconnect(self) -> None:
        if self._path and self._archive:
            self._archive.db.close()
            self._archive = None

    def close(self) -> None:
        self._disconnect()
        if self._lock:
            self._lock.close()
            self._lock = None
