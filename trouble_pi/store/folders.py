"""What the store asks of its folder: locks, and names and files that outlast a power cut."""

import os
import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..words import Message

MOUNTS = Path("/proc/self/mountinfo")
_RESTORES = "restores"
_IN_MEMORY = ("tmpfs", "ramfs")


class Held(Exception):
    """Somebody else has the lock."""


def sync(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def rename(old: Path, new: Path) -> None:
    old.replace(new)
    sync(new.parent)


def lock(path: Path) -> sqlite3.Connection:
    """Held until it is closed. SQLite's locks work on every system, and die with their process."""
    if not path.parent.is_dir():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        sync(path.parent.parent)
    # Opening the file by other means would drop this process's locks on it.
    if not path.exists() or path.stat().st_size:
        path.touch(0o600)
        path.write_bytes(b"")
    held = sqlite3.connect(path, timeout=0.2, isolation_level=None, check_same_thread=False)
    try:
        held.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        held.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Held from None
        raise
    return held


def note_a_restore(folder: Path) -> None:
    """A controller on the store, in this process or another, looks for this every second."""
    (notes := folder / _RESTORES).touch(0o600)
    with notes.open("ab") as file:
        file.write(b".")


def restores(folder: Path) -> int:
    try:
        return (folder / _RESTORES).stat().st_size
    except OSError:
        return 0


class _Mount(NamedTuple):
    point: Path
    kind: str
    options: list[str]


def _path(escaped: str) -> Path:
    return Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), escaped))


def _mounts(listed: str) -> list[_Mount]:
    lines = re.findall(r"(?m)^(?:\S+ ){4}(\S+) .*? - (\S+) \S* (\S+)$", listed)
    return [_Mount(_path(point), kind, options.split(",")) for point, kind, options in lines]


def _holding(path: Path, mounts: list[_Mount]) -> _Mount | None:
    """Of two mounts on one point, the later hides the earlier."""
    above = [mount for mount in reversed(mounts) if path.is_relative_to(mount.point)]
    return max(above, key=lambda mount: len(mount.point.parts), default=None)


def why_lost(folder: Path) -> Message | None:
    """Why what is saved in a folder will be gone at the next boot, if it will."""
    try:
        mounts = _mounts(MOUNTS.read_text(errors="replace"))
        mount = _holding(folder.resolve(), mounts)
    except OSError:
        return None
    if mount is None or mount.kind != "overlay":
        return None
    # A container's root is an overlay too, but its changes go to a disk.
    uppers = [_path(o.partition("=")[2]) for o in mount.options if o.startswith("upperdir=")]
    if not any((under := _holding(one, mounts)) and under.kind in _IN_MEMORY for one in uppers):
        return None
    return Message("store.overlay", folder=folder)
