"""`trouble-pi backup`"""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from .. import config
from ..common.errors import Problem
from ..store import backup, database
from ..system import files
from ..words import Message
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, nargs="?", default=Path(), help="or a folder; default: a new file here"
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="the configuration to copy")
    flags.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    path = args.file / backup.file_name() if args.file.is_dir() else args.file
    if path.exists():
        raise Problem(f"{path} is there already. Give the backup another name.")
    if not path.parent.is_dir():
        raise Problem(f"there is no folder {path.parent}. If it is on a stick, mount that first.")
    copied = _configuration(config.find(args.config))
    with database.reading(args.data_dir or database.default_dir()) as archive:
        data = backup.make(lambda question: question(archive), copied, lambda record: record)
        count = len(archive.numbers())
    try:
        files.replace(path, data)
    except OSError as error:
        raise Problem(f"cannot write {path}: {database.reason(error)}.") from None
    # Under sudo, it is for the person who asked.
    with suppress(KeyError, ValueError, OSError):
        os.chown(path, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))
    print(Message("store.backup.written", count=count, file=path))
    return 0


def _configuration(path: Path | None) -> list[Path | None]:
    """With its board's file. A mistake in either is no reason to go without a backup."""
    try:
        return [path, config.load(path).board_path]
    except Problem:
        if path is None or not path.is_file():
            raise
        return [path]
