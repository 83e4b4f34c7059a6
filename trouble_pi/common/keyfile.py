"""Reading a TOML file of declared keys, however it was typed."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import msgspec

from . import text
from .errors import Problem
from .keys import Key, Keys

SIZE_LIMIT = 64 * 1024
LINE_LIMIT = 2000
_DEEPEST = 3
_SPELLINGS = {
    "rpi.gpio": "rpigpio",
    "neopixel-spi": "neopixel_spi",
    "free_entry": "free-entry",
    "roll_off": "roll-off",
    "one_or_six": "one-or-six",
}


class KeyFile:
    def __init__(self, name: str, source: str, example: str) -> None:
        """`example` is the command that prints a good file of this kind."""
        self.name = name
        self._example = example
        self._given: dict[str, Any] = {}
        self._typed: dict[str, str] = {}
        with self.blamed():
            self._take(self._parsed(source), "")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A Problem raised in here is this file's."""
        try:
            yield
        except Problem as problem:
            raise Problem(f"{self.name}: {problem}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._given

    @property
    def typed_values(self) -> dict[str, Any]:
        """By dotted name, unchecked."""
        return {name: v for name, v in self._given.items() if not isinstance(v, dict)}

    def only(self, sections: Collection[str]) -> "KeyFile":
        part = copy(self)
        part._given = {n: v for n, v in self._given.items() if n.partition(".")[0] in sections}
        return part

    def get(self, name: str, key: Key) -> Any:
        if name not in self._given:
            return key.default
        value = self._given[name]
        tidied = value if key.keeps_case else _folded(value)
        try:
            return msgspec.convert(tidied, key.kind, strict=False)
        except msgspec.ValidationError:
            shown = "a table" if isinstance(value, dict) else json.dumps(tidied, default=str)[:60]
            raise Problem(f"{self._typed[name]} cannot be {shown}; use {key.allowed}.") from None

    def values(self, keys: Keys) -> dict[str, Any]:
        return {name: self.get(name, key) for name, key in keys.items()}

    def refuse_others(
        self,
        known: Collection[str],
        cure_for: Callable[[str], str | None] = lambda name: None,
        unchecked: Collection[str] = (),
    ) -> None:
        """`cure_for` may know better than a guess. `unchecked` sections are someone else's."""
        sections = {name[:at] for name in known for at in range(len(name)) if name[at] == "."}
        for name, value in self._given.items():
            if name in known or name.partition(".")[0] in unchecked:
                continue
            if name not in sections:
                cure = cure_for(name) or self._suggestion(name, known, sections)
                raise Problem(f"{self._typed[name][:60]} is not a setting; {cure}.")
            if not isinstance(value, dict):
                raise Problem(f"{name} is a section; write [{name}] with its keys below it.")

    def _suggestion(self, name: str, known: Collection[str], sections: Collection[str]) -> str:
        """Only a near miss of the key's own word counts: a shared section is no likeness."""
        from difflib import get_close_matches

        section, _, word = name[:60].rpartition(".")
        by_word = {key.rpartition(".")[2]: key for key in known}
        by_word |= {
            key.rpartition(".")[2]: key for key in known if key.rpartition(".")[0] == section
        }
        if isinstance(self._given[name], dict) and (
            near := get_close_matches(name, sections, 1, 0.75)
        ):
            return f"use [{near[0]}]"
        if near := get_close_matches(word, by_word, 1, 0.75):
            home = by_word[near[0]].rpartition(".")[0]
            if home:
                return f"did you mean {near[0]} under [{home}]"
            if section:
                return f"did you mean {near[0]}, above every [section]"
            return f"did you mean {near[0]}"
        return f"`{self._example}` shows what a file can hold"

    def _parsed(self, source: str) -> dict[str, Any]:
        # tomllib takes quadratic time over a long dotted key.
        for number, line in enumerate(source.split("\n"), 1):
            if len(line) > LINE_LIMIT:
                raise Problem(f"line {number} is over the limit of {LINE_LIMIT:,} characters.")
        source = strict(source)
        try:
            return tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            lines = re.findall(r"(?m)^\s*[^#\s].*", source)[-1:]
            if where := re.search(r"at line (\d+)", str(error)):
                lines = source.split("\n")[int(where[1]) - 1 :]
            raise Problem(
                f"{error}: {''.join(lines[:1]).strip()[:60]!r}. Write each setting once, as "
                f'key = value with words in "quotes"; `{self._example}` prints an example.'
            ) from None
        except (RecursionError, ValueError):
            raise Problem("a value is too long or too deeply nested to be a setting.") from None

    def _take(self, table: dict[str, Any], section: str) -> None:
        for typed, value in table.items():
            name = section + spelt(typed)
            if name in self._given and not isinstance(value, dict):
                raise Problem(f"{name} is set twice; keep one.")
            self._given.setdefault(name, value)
            self._typed[name] = section + typed
            if isinstance(value, dict) and name.count(".") < _DEEPEST:
                self._take(value, f"{name}.")


def spelt(typed: str) -> str:
    """A key as the program writes it."""
    return typed.strip().lower().replace("-", "_").replace("color", "colour")


def strict(source: str) -> str:
    """As TOML wants it: plain quotes and spaces, and `true` in lower case."""
    return re.sub(r"(?i)=\s*(true|false)\b", lambda found: found[0].lower(), text.plain(source))


def _folded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        word = value.strip().lower()
        return _SPELLINGS.get(word, word)
    if isinstance(value, list) and depth < 2:
        return [_folded(item, depth + 1) for item in value]
    return value
