"""Changing some keys in the configuration file, and disturbing nothing else in it."""

import os
import re
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from .. import config
from ..common import keyfile, text
from ..common.errors import Problem
from . import files

Table = MutableMapping[str, Any]
Changes = Mapping[str, Any]
"""Values by dotted key. None removes a key that is there."""


def as_text(changes: Changes) -> str:
    return _set("", changes)


def _edited(source: str, changes: Changes) -> str:
    # The program also reads curly quotes and True; an editor of strict TOML needs those mended.
    changed = config.keys_in(source) | {key.lower(): value for key, value in changes.items()}
    wanted = {key: value for key, value in changed.items() if value is not None}
    for attempt in (source, keyfile.strict(source)):
        with suppress(tomlkit.exceptions.TOMLKitError, Problem):
            if config.keys_in(result := _set(attempt, changes)) == wanted:
                return result
    raise Problem("the configuration is laid out in a way that cannot be edited safely.")


def _set(source: str, changes: Changes) -> str:
    # tomlkit would go on from the end of an unfinished last line.
    document = tomlkit.parse(source.removesuffix("\n") + "\n" if source else "")
    existing = dict(_existing(document, ""))
    for dotted, value in changes.items():
        parts, found = dotted.split("."), existing.get(dotted.lower())
        # Among dotted keys, tomlkit would start a new section that swallowed the lines below it.
        if not found and (typed := re.search(rf"(?im)^\s*({parts[0]})\s*\.", source)):
            document.add(tomlkit.key([typed[1], *parts[1:]]), value)
            continue
        table, key = found or _new(document, dotted)
        if value is None:
            del table[key]
        else:
            table[key] = value
    return tomlkit.dumps(document)


def _existing(table: Table, prefix: str) -> Iterator[tuple[str, tuple[Table, str]]]:
    """Where the file has each key, in whatever case it was typed."""
    for typed, value in table.items():
        name = prefix + keyfile.spelt(typed)
        if isinstance(value, MutableMapping):
            yield from _existing(value, f"{name}.")
        else:
            yield name, (table, typed)


def _new(table: Table, dotted: str) -> tuple[Table, str]:
    *sections, key = dotted.split(".")
    for section in sections:
        typed = next((typed for typed in table if keyfile.spelt(typed) == section), section)
        table = table.setdefault(typed, {})
    return table, key


def check_writable(path: Path) -> None:
    """Before ten minutes' work, not after."""
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise Problem(
            f"cannot write to {folder}. Run this with sudo, or name another file with --config."
        )


def read(path: Path) -> str:
    return text.read(path, keyfile.SIZE_LIMIT) if path.exists() else ""


def save(path: Path, changes: Changes) -> str:
    """Says what was done. If the result would not load, the file is left as it was."""
    source = read(path)
    result = _edited(source, changes)
    config.parse(result, f"{path} is unchanged, since it would not load", path.parent)
    if result == source:
        return f"{path} has that already."
    try:
        backup = files.back_up(path.resolve()) if source else None
        files.replace(path.resolve(), result.encode())
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}.") from None
    return f"Saved in {path}." + (f" The file as it was is {backup}." if backup else "")
