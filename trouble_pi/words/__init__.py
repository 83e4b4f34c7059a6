"""Every sentence that a family reads or hears. Logic chooses a `Message`, and `str` words it.

A catalogue is a TOML file beside this one. An entry is a whole sentence or label, with a
`{place}` for each argument. One that depends on a number is a table of `one` and `other`, and the
argument `count` chooses between them.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

Entry = str | dict[str, str]


class Message:
    """A name in the catalogue, and its arguments.

    An argument is text, which stays as it is; a number; another message; or a list of those.
    """

    __slots__ = ("arguments", "name")

    def __init__(self, name: str, /, **arguments: object) -> None:
        self.name = name
        self.arguments = arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"Message({self.name!r}, **{self.arguments!r})"

    def __str__(self) -> str:
        entry = catalogue()[self.name]
        if isinstance(entry, dict):
            entry = entry["one" if self.arguments["count"] == 1 else "other"]
        return entry.format_map({key: _worded(value) for key, value in self.arguments.items()})


@cache
def catalogue() -> dict[str, Entry]:
    """By dotted name, such as `status.rolling`."""
    files = Path(__file__).parent.glob("*.toml")
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return dict(entry for table in tables for entry in _entries(table, ""))


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Entry]]:
    for key, value in table.items():
        if isinstance(value, str) or value.keys() == {"one", "other"}:
            yield prefix + key, value
        else:
            yield from _entries(value, f"{prefix}{key}.")


def _worded(argument: object) -> str:
    if not isinstance(argument, list):
        return str(argument)
    *firsts, last = map(_worded, argument)
    return str(Message("list.and", firsts=", ".join(firsts), last=last)) if firsts else last
