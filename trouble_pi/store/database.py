"""The store's folder: one controller at a time, private, and mended when it is found damaged."""

import mmap
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..common.errors import Problem
from ..game import dice
from ..words import Message
from . import folders, recent, schema
from .archive import Archive
from .schema import Damaged, checksummed, find_all

T = TypeVar("T")
FILE_NAME = "games.sqlite"
SYSTEM_DIR = Path("/var/lib/trouble-pi")
RESCUES_LIMIT = 5
"""A card that ruins every write would otherwise be filled with files set aside."""

_BESIDE = ("-wal", "-shm", "-journal")
"""What SQLite adds to a database's name, for the files that belong with it."""
# SQLite's complaint about a mangled schema quotes it, and that may not be text.
_FAILURES = (OSError, sqlite3.Error, Damaged, UnicodeDecodeError)
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)


class InUse(Problem):
    """Another controller has the store."""


class Rescue(NamedTuple):
    old_file: Path
    lost: list[int]
    """The games of which something was found, but not the beginning."""
    cut: list[int]
    """Those that are kept only up to a missing event."""


def user_dir() -> Path:
    import platformdirs

    return platformdirs.user_data_path("trouble-pi", False)


def default_dir() -> Path:
    """The installed service's folder where there is one, or else this user's."""
    return SYSTEM_DIR if SYSTEM_DIR.is_dir() else user_dir()


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: Exception) -> bool:
    return _code(error) in _DAMAGE or isinstance(error, Damaged | UnicodeDecodeError)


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
    except _FAILURES as error:
        mendable = _is_damage(error) and name == FILE_NAME
        said = "store.damaged" if mendable else "store.cannot_read"
        raise Problem(Message(said, file=path, why=reason(error))) from None


class Database:
    """With no folder, the store is in memory and lasts as long as this object."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME if folder else None
        self.rescues: list[Rescue] = []
        self._lock: sqlite3.Connection | None = None
        self._archive: Archive | None = None

    def exists(self) -> bool:
        return self.path is not None and os.path.exists(self.path)  # noqa: PTH110 (never raises)

    def use(self, job: Callable[[Archive], T]) -> T:
        """Do a job. If it meets damage, rescue the store and do the job again."""
        try:
            try:
                return job(self._open())
            except _FAILURES as error:
                # A connection made while the disk was read-only would stay so.
                self.disconnect()
                if not (self.path and self._needs_rescue(self.path, error)):
                    raise
                self.rescues.append(rescue(self.path))
            return job(self._open())
        except _FAILURES as error:
            self.disconnect()
            if self.folder and not os.path.exists(self.folder):  # noqa: PTH110 (never raises)
                self.close()
            said = "store.held" if _code(error) == sqlite3.SQLITE_BUSY else "store.cannot_use"
            raise Problem(Message(said, file=self.path, why=reason(error))) from None

    def _needs_rescue(self, path: Path, error: Exception) -> bool:
        """Ask only when disconnected: reading the file drops this process's locks on it."""
        if self._lock is None or len(self.rescues) >= RESCUES_LIMIT:
            return False
        if _code(error) == sqlite3.SQLITE_READONLY:
            # SQLite takes a wrong byte here for a later format's, and refuses to write.
            with path.open("rb") as file:
                return file.read(19)[18:] > b"\2"
        return _is_damage(error)

    def _open(self) -> Archive:
        if self.path and self._lock is None:
            self._claim(self.path)
        if self._archive is None:
            if self.path and self._lock:
                _prepare(self.path)
            self._archive = Archive(schema.connect(self.path), self.folder)
            self._archive.check()
        elif self.path:
            # SQLite would go on writing to the log of a store that has been deleted.
            self.path.stat()
        return self._archive

    def _claim(self, path: Path) -> None:
        try:
            self._lock = folders.lock(path.with_name("controller.lock"))
        except folders.Held:
            raise InUse(Message("store.in_use", folder=path.parent)) from None
        except (OSError, sqlite3.Error):
            # A read-only store can still be read.
            if not path.exists():
                raise

    def disconnect(self) -> None:
        """Until the next job. No other controller can have the store meanwhile."""
        if self.path and self._archive:
            self._archive.db.close()
            self._archive = None
            schema.leave_wal(self.path)

    def close(self) -> None:
        self.disconnect()
        if self._lock:
            self._lock.close()
            self._lock = None


def _prepare(path: Path) -> None:
    if successor(path).exists() and not path.exists():
        # The power went in the middle of `succeed`.
        discard(path)
        folders.rename(successor(path), path)
    with suppress(OSError):
        if not path.exists():
            path.touch(0o600)
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)


# Putting a new file in the store's place


def successor(path: Path) -> Path:
    """Where the new file waits."""
    return path.with_suffix(".rescue")


def discard(path: Path) -> None:
    for ending in ("", *_BESIDE):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def create(path: Path) -> sqlite3.Connection:
    discard(path)
    path.touch(0o600)
    return schema.connect(path)


def succeed(path: Path, aside: Path) -> None:
    """The old file goes first, so that a power cut never leaves it in use without its log."""
    for ending in ("", *_BESIDE):
        with suppress(FileNotFoundError):
            folders.rename(Path(f"{path}{ending}"), Path(f"{aside}{ending}"))
    folders.rename(successor(path), path)


# Rescuing


def rescue(path: Path) -> Rescue:
    """Carry everything readable in a damaged store to a new one."""
    with closing(create(successor(path))) as db, (archive := Archive(db)).writing():
        lengths = _carry(db, _intact_rows(path))
        _drop_the_headless(archive)
        for one in recent.read(path.parent):
            if number := archive.number_of(one.commitment):
                lengths[number] = max(lengths[number], one.first)
        numbers = set(archive.numbers().values())
        _count_spoilt_endings(path, lengths)
        cut = [number for number in sorted(numbers) if _trim(db, number, lengths[number])]
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{n}{path.suffix}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    succeed(path, aside)
    return Rescue(aside, sorted(lengths.keys() - numbers), cut)


def _intact_rows(path: Path) -> Iterator[list[Any]]:
    """From the bytes of the file and then of its log, so a row's newest copy comes last.

    With a ruined first page or a missing end, SQLite would give up on rows that are perfectly good.
    """
    for part in (path, Path(f"{path}-wal")):
        if part.exists() and part.stat().st_size:
            with (
                part.open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                yield from find_all(data)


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
    with suppress(*_FAILURES, Problem), closing(schema.connect(path)) as old:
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
