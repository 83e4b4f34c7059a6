"""Every sentence that a family reads or hears. Logic chooses a `Message`, and `worded` words it.

Each language is one file beside this, in the form that docs/languages.md describes.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

Entry = str | dict[str, str]
"""A sentence or a label; or its forms, by plural category or by case, of which one is `other`."""

_FOLDER = Path(__file__).parent
ENGLISH = "en"
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("[a-z]*.toml")))
AUTO = "auto"
"""No language has been chosen: the board uses English, and each page its browser's."""
PLACE = re.compile(r"\{(\w+)(?::(\w+))?\}")
"""Where an argument goes, with any case that it must be in."""


class Message:
    """A name in the catalogue, and its arguments. `str` gives it in English, as for a terminal.

    An argument is text, which stays as it is; a number; another message; a list of those; or an
    error that was raised with one.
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
        return worded([self])


def worded(sentences: Iterable[object], language: str = ENGLISH, holes: bool = True) -> str:
    """Without `holes` no hole is named, since a real board has no names printed on it."""
    return " ".join(_worded(sentence, spoken_in(language), holes) for sentence in sentences)


def spoken_in(setting: str) -> str:
    return ENGLISH if setting == AUTO else setting


@cache
def catalogue(language: str = ENGLISH) -> dict[str, Entry]:
    """By dotted name, such as `status.rolling`."""
    source = (_FOLDER / f"{language}.toml").read_text(encoding="utf-8")
    return dict(_entries(tomllib.loads(source), ""))


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Entry]]:
    for key, value in table.items():
        if isinstance(value, str) or "other" in value:
            yield prefix + key, value
        else:
            yield from _entries(value, f"{prefix}{key}.")


@cache
def plurals(language: str) -> Callable[[int], str]:
    # The installer uses this module before any library is there.
    from babel.plural import PluralRule

    rules = str(catalogue(language)["language.plurals"]).split(";")
    return PluralRule((name.strip(), rule) for name, _, rule in (r.partition(":") for r in rules))


def _worded(said: object, language: str, holes: bool, case: str | None = None) -> str:
    if isinstance(said, Exception) and len(said.args) == 1:
        said = said.args[0]
    if isinstance(said, list):
        *firsts, last = (_worded(one, language, holes, case) for one in said)
        said = Message("list.and", firsts=", ".join(firsts), last=last) if firsts else last
    if not isinstance(said, Message):
        return str(said)
    if said.name.startswith("holes.") and not holes:
        return ""
    entry, given = catalogue(language)[said.name], said.arguments
    if isinstance(entry, dict):
        count = given.get("count")
        form = plurals(language)(count) if isinstance(count, int) else case
        entry = entry.get(form or "other", entry["other"])
    return PLACE.sub(lambda place: _worded(given[place[1]], language, holes, place[2]), entry)
