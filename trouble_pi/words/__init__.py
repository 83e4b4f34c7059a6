"""Every sentence that a family reads or hears. Logic chooses a `Message`, and `str` words it.

The catalogue is `en.toml`. An entry is a whole sentence or label, with a
`{place}` for each argument. One that depends on a number is a table of `one` and `other`, and the
argument `count` chooses between them.
"""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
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
        return _worded(self, holes=True)


def worded(sentences: Iterable[Message | str], holes: bool = True) -> str:
    """Without `holes` no hole is named, since a real board has no names printed on it."""
    return " ".join(_worded(sentence, holes) for sentence in sentences)


@cache
def catalogue() -> dict[str, Entry]:
    """By dotted name, such as `status.rolling`."""
    source = Path(__file__).with_name("en.toml").read_text(encoding="utf-8")
    return dict(_entries(tomllib.loads(source), ""))


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Entry]]:
    for key, value in table.items():
        if isinstance(value, str) or value.keys() == {"one", "other"}:
            yield prefix + key, value
        else:
            yield from _entries(value, f"{prefix}{key}.")


def _worded(said: object, holes: bool) -> str:
    if isinstance(said, list):
        *firsts, last = (_worded(one, holes) for one in said)
        return str(Message("list.and", firsts=", ".join(firsts), last=last)) if firsts else last
    if not isinstance(said, Message):
        return str(said)
    if said.name.startswith("holes.") and not holes:
        return ""
    entry = catalogue()[said.name]
    if isinstance(entry, dict):
        entry = entry["one" if said.arguments["count"] == 1 else "other"]
    return entry.format_map({key: _worded(value, holes) for key, value in said.arguments.items()})
