"""Earlier releases kept the newest events of the game in play in two files beside the database.

A power cut left them there. They are read as part of their game until the first write, which moves
them into the database and deletes the files.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .schema import find_all

_NAMES = ("recent-a", "recent-b")


class Recent(NamedTuple):
    commitment: str
    first: int
    """How many of the game's events the database had."""
    after: int
    """The checksum of the last of those. Once the database ends otherwise, this is out of date."""
    events: list[Any]


def read(folder: Path) -> list[Recent]:
    """The longest last."""
    found = []
    for name in _NAMES:
        with suppress(FileNotFoundError):
            match next(find_all((folder / name).read_bytes()), None):
                case ["recent", commitment, first, after, events]:
                    found.append(Recent(commitment, first, after, events))
    return sorted(found, key=lambda one: len(one.events))


def delete(folder: Path) -> None:
    for name in _NAMES:
        (folder / name).unlink(missing_ok=True)
