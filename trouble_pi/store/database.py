"""The store's folder: one controller at a time, private, and mended when it is found damaged."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from ..common.errors import Problem
from ..words import Message
from . import folders, schema
from .archive import Archive
from .salvage import Salvaged, salvage
from .schema import FAILURES, Damaged

T = TypeVar("T")
FILE_NAME = "games.sqlite"
SYSTEM_DIR = Path("/var/lib/trouble-pi")
RESCUES_LIMIT = 5
"""A card that ruins every write would otherwise be filled with files set aside."""

_BESIDE = ("-wal", "-shm", "-journal")
"""What SQLite adds to a database's name, for the files that belong with it."""
_DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)


class InUse(Problem):
    """Another controller has the store."""


class Unusable(Problem):
    """SQLite cannot do it with this file, whose bytes may still hold games."""


class Rescue(NamedTuple):
    old_file: Path
    salvaged: Salvaged

    @property
    def said(self) -> list[Message]:
        return [*self.salvaged.said, Message("notice.old_file", file=self.old_file)]


class Access(Protocol):
    """Does one short job in a store, so that a roll never waits long for it."""

    def __call__(self, job: Callable[[Archive], T], /) -> T: ...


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


def _unusable(path: Path | None, error: Exception, said: str = "store.cannot_use") -> Problem:
    if _code(error) == sqlite3.SQLITE_BUSY:
        return Problem(Message("store.held", file=path))
    return Unusable(Message(said, file=path, why=reason(error)))


@contextmanager
def reading(folder: Path, name: str = FILE_NAME) -> Iterator[Archive]:
    """Open a store that a controller may be using, and mend nothing."""
    path = folder / name
    try:
        with closing(schema.connect(path)) as db:
            yield Archive(db, folder)
    except FileNotFoundError:
        raise Problem(f"no games are stored in {folder}. Name another with --data-dir.") from None
    except PermissionError:
        raise Problem(f"only its owner can read {path}. Try again with sudo.") from None
    except BrokenPipeError:
        raise
    except FAILURES as error:
        said = "store.damaged" if _is_damage(error) else "store.cannot_use"
        raise _unusable(path, error, said) from None


def visiting(path: Path) -> Access:
    """The file is opened for each job, so that its controller is free to rescue it meanwhile."""

    def ask(job: Callable[[Archive], T]) -> T:
        with reading(path.parent, path.name) as archive:
            return job(archive)

    return ask


def salvaged_copy(path: Path) -> tuple[Archive, Salvaged]:
    """It changes nothing, and needs no disk that can be written to unless the store is large."""
    try:
        return (copy := Archive(schema.create(None))), salvage(path, copy)
    except FAILURES as error:
        raise _unusable(path, error) from None


class Reader:
    """Asks a store for as long as it answers, and from then on a salvaged copy of it."""

    def __init__(self, ask: Access, copy: Callable[[], tuple[Archive, Salvaged]]) -> None:
        self._ask, self._make_copy = ask, copy
        self._copy: Archive | None = None
        self.harm: list[Message] = []

    @classmethod
    def of(cls, path: Path) -> "Reader":
        return cls(visiting(path), lambda: salvaged_copy(path))

    def ask(self, question: Callable[[Archive], T]) -> T:
        if self._copy is None:
            with suppress(Unusable):
                return self._ask(question)
            self._copy, salvaged = self._make_copy()
            self.harm = salvaged.said
        return question(self._copy)

    def close(self) -> None:
        if self._copy:
            self._copy.db.close()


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

    def use(self, job: Callable[[Archive], T], mend: bool = True) -> T:
        """Do a job. If it meets damage, rescue the store and do the job again."""
        try:
            try:
                return job(self._open())
            except FAILURES as error:
                # A connection made while the disk was read-only would stay so.
                self.disconnect()
                if not (mend and self.path and self._needs_rescue(self.path, error)):
                    raise
                self.rescues.append(rescue(self.path))
            return job(self._open())
        except FAILURES as error:
            self.disconnect()
            if self.folder and not os.path.exists(self.folder):  # noqa: PTH110 (never raises)
                self.close()
            raise _unusable(self.path, error) from None

    def salvaged_copy(self) -> tuple[Archive, Salvaged]:
        assert self.path is not None
        self.disconnect()
        return salvaged_copy(self.path)

    def _needs_rescue(self, path: Path, error: Exception) -> bool:
        """Access only when disconnected: reading the file drops this process's locks on it."""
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
            db = schema.connect(self.path) if self.path else schema.create(None)
            self._archive = Archive(db, self.folder)
            self._archive.check("games")
            self._archive.check("kept")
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
    """A store gets its name only when it is whole, so an empty one is always a damaged one."""
    if not path.exists():
        # There is a successor if the power went in the middle of a rescue.
        if not (made := _successor(path)).exists():
            _create(made := path.with_suffix(".new")).close()
        _discard(path)
        folders.rename(made, path)
    with suppress(OSError):
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)


def _successor(path: Path) -> Path:
    return path.with_suffix(".rescue")


def _discard(path: Path) -> None:
    for ending in ("", *_BESIDE):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _create(path: Path) -> sqlite3.Connection:
    _discard(path)
    path.touch(0o600)
    return schema.create(path)


def rescue(path: Path) -> Rescue:
    """Carry everything readable in a damaged store to a new one."""
    with closing(_create(_successor(path))) as db:
        salvaged = salvage(path, Archive(db))
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"damaged-{stamp}-{n}{path.suffix}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    # The old file goes first, so that a power cut never leaves it in use without its log.
    for ending in ("", *_BESIDE):
        with suppress(FileNotFoundError):
            folders.rename(Path(f"{path}{ending}"), Path(f"{aside}{ending}"))
    folders.rename(_successor(path), path)
    return Rescue(aside, salvaged)
