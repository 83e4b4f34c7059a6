"""`trouble-pi restore`"""

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..common import text
from ..common.errors import Problem
from ..store import backup, database, restore
from ..words import Message, worded
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a backup, or a store's own .sqlite file")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--check", action="store_true", help="only say what would change")
    instead("--unpack", type=Path, metavar="FOLDER", help="only unpack it, into a new folder")
    parser.add_argument("--keep-settings", action="store_true", help="add only games and mixes")
    flags.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    if args.unpack:
        backup.unpack(text.read_bytes(args.file, backup.SIZE_LIMIT), args.unpack)
        print(f"Unpacked into {args.unpack}. Read any code there before you put it back.")
        return 0
    source, folder = backup.of_file(args.file), args.data_dir or database.default_dir()
    if folder.is_dir() and not os.access(folder, os.R_OK | os.W_OK):
        raise Problem(
            f"cannot write to {folder}. Use sudo, and see that its disk is not read-only."
        )
    print(worded(source.holds), flush=True)
    with _as_its_owner(folder):
        changes = _check(source, folder) if args.check else _restore(source, folder, args)
    ending = Message("page.backup.not_restored" if args.check else "store.restore.done")
    print(*changes.said, ending, sep="\n")
    return 1 if changes.damaged or source.harm else 0


def _check(source: backup.Backup, folder: Path) -> restore.Changes:
    path = folder / database.FILE_NAME
    ask = database.Reader.of(path).ask if path.exists() else database.Database(None).use
    return restore.plan(ask, source)


def _restore(source: backup.Backup, folder: Path, args: argparse.Namespace) -> restore.Changes:
    with closing(database.Database(folder)) as store:
        try:
            ask: database.Access = store.use
            plan = restore.plan(ask, source)
        except database.InUse:
            ask = database.visiting(folder / database.FILE_NAME)
            try:
                plan = restore.plan(ask, source)
            except database.Unusable as problem:
                raise Problem(f"{problem} Or stop the board, and restore again.") from None
        for rescue in store.rescues:
            print(worded(rescue.salvaged.said))
        return restore.carry_out(ask, folder, source, plan, args.keep_settings)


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
