"""`trouble-pi restore`"""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..common import text
from ..common.errors import Problem
from ..store import backup, database, restore
from ..store.archive import Archive
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("file", type=Path, nargs="?", help="a backup, or a store's own .sqlite file")
    source("--undo", action="store_true", help="put back what the last restore replaced")
    flags.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    folder = args.data_dir or database.default_dir()
    fill = None if args.undo else _checked(args.file)
    if folder.is_dir() and not os.access(folder, os.R_OK | os.W_OK):
        raise Problem(f"you may not write to {folder}. Try again with sudo.")
    with _as_its_owner(folder):
        print(restore.restore(folder, fill) if fill else restore.undo(folder))
    print("To go back to that: trouble-pi restore --undo")
    return 0


def _checked(path: Path) -> Callable[[Archive], None]:
    with suppress(OSError), path.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            return restore.copy_of(path)
    checked = backup.read(text.read_bytes(path, backup.SIZE_LIMIT))
    print(checked.holds, flush=True)
    return checked.fill


@contextmanager
def _as_its_owner(folder: Path) -> Iterator[None]:
    """The service could not use files that root had made in its folder."""
    if not (hasattr(os, "geteuid") and os.geteuid() == 0 and folder.is_dir()):
        yield
        return
    owner, group = folder.stat(), os.getegid()
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
