"""`trouble-pi backup`"""

import argparse
import os
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import quote

import msgspec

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
    parser.epilog = "Exit status: 0 if it has everything; 1 if it lacks something; 2 if it failed."


def run(args: argparse.Namespace) -> int:
    path = args.file / backup.file_name(".zip") if args.file.is_dir() else args.file
    if path.exists():
        raise Problem(f"{path} is there already. Give the backup another name.")
    if not path.parent.is_dir():
        raise Problem(f"there is no folder {path.parent}. If it is on a stick, mount that first.")
    folder, config_file = args.data_dir or database.default_dir(), config.find(args.config)
    try:
        loaded = config.load(config_file)
        copied, missing = loaded.files, []
    except Problem as problem:
        # A mistake in it is no reason to go without a backup.
        if config_file is None or not config_file.is_file():
            raise
        missing = [f"The backup lacks any files that its configuration names: {problem}"]
        loaded, copied = config.load(), {config_file.name: config_file}
    # With another folder and no configuration for it, there is no telling where its board listens.
    listens = loaded.companion and (args.config or not args.data_dir)
    held = _held(loaded.companion_port, folder) if listens else backup.InMemory()
    made = backup.make(database.Reader.of(folder / database.FILE_NAME), held, copied)
    try:
        files.replace(path, made.zip)
    except OSError as error:
        raise Problem(f"cannot write {path}: {database.reason(error)}.") from None
    # A hook may hold a password. Under sudo, it is for the person who asked.
    with suppress(KeyError, ValueError, OSError):
        path.chmod(0o600)
        if hasattr(os, "chown"):
            os.chown(path, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))
    missing += map(str, made.missing)
    print(*missing, Message("store.backup.written", count=made.games, file=path), sep="\n")
    return 1 if missing else 0


def _held(port: int, folder: Path) -> backup.InMemory:
    """By a board that is running on this folder."""
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as board:
            board.request("GET", f"/api/held?folder={quote(bytes(folder.resolve()))}")
            return msgspec.json.decode(board.getresponse().read(), type=backup.InMemory)
    except (OSError, HTTPException, msgspec.DecodeError):
        return backup.InMemory()
