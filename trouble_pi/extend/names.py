"""How a maker's code is named: a player as `mybot.py:choose` or `package:choose`; hooks by file."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..common.errors import Problem

EXAMPLE = "mybot.py:choose"
HOOKS_LIMIT = 4
"""With a player of one's own in every seat too, a Pi of 512 MB has room for that many processes."""
_NAME = re.compile(r"(?i:[^\0\n]+\.py|\w+(\.\w+)*):\w+")


def is_own_player(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def file_of(source: str, folder: Path) -> Path | None:
    """None for a package."""
    if not source.lower().endswith(".py") or "\0" in source:
        return None
    return (folder / os.path.expanduser(source)).absolute()  # noqa: PTH111 (never raises)


def hooks_files(typed: Iterable[str], folder: Path) -> tuple[Path, ...]:
    """Each only once, however it is spelt."""
    found: dict[str, Path] = {}
    for name in filter(None, map(str.strip, typed)):
        if (path := file_of(name, folder)) is None:
            raise Problem(f"{name[:60]!r} is not a Python file; name one such as hooks.py.")
        found.setdefault(os.path.realpath(path), path)
    if len(found) > HOOKS_LIMIT:
        raise Problem(
            f"{len(found)} hooks files are too many, since each takes a process of 23 MB; "
            f"put your hooks in {HOOKS_LIMIT} files or fewer."
        )
    return tuple(found.values())


def player_files(players: Iterable[str], folder: Path) -> list[Path]:
    return [path for name in players if (path := file_of(name.rpartition(":")[0], folder))]


def check_files(paths: Iterable[Path]) -> None:
    """For a person at a terminal. The board itself reports a missing one, and plays on."""
    for path in paths:
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise Problem(f"there is no file {path}. Check its name.")
