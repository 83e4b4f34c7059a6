"""Writing a calibration into the configuration file, and disturbing nothing else in it."""

import os
import re
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from .. import config, text
from ..devices import Wiring
from ..errors import Problem
from ..rules.board import HOLE_COUNT
from ..system import files

Table = MutableMapping[str, Any]


def edited(source: str, wiring: Wiring, order: str) -> str:
    before = config.parse(source, "the configuration")
    wanted = replace(before, wiring=wiring, hardware=replace(before.hardware, pixel_order=order))
    names = before.settings.board.names
    values: dict[str, Any] = {"pixels.order": order.lower()}
    values["wiring.dome"] = list(wiring.pixels[HOLE_COUNT:])
    for name, reed in zip(names, wiring.reeds, strict=True):
        values[f"wiring.reeds.{name}"] = list(divmod(reed, 8))
    values |= {f"wiring.pixels.{n}": pixel for n, pixel in zip(names, wiring.pixels, strict=False)}
    # The board also reads curly quotes and True; an editor of strict TOML needs those mended.
    plain = re.sub(r"(?i)=\s*(true|false)\b", lambda found: found[0].lower(), text.plain(source))
    for attempt in (source, plain):
        with suppress(tomlkit.exceptions.TOMLKitError, Problem):
            result = _set(attempt, values)
            if config.parse(result, "the configuration") == wanted:
                return result
    raise Problem("the configuration is laid out in a way that cannot be edited safely.")


def _set(source: str, values: dict[str, Any]) -> str:
    document = tomlkit.parse(source)
    existing = dict(_existing(document, ""))
    for dotted, value in values.items():
        parts, found = dotted.split("."), existing.get(dotted.lower())
        # Among dotted keys, tomlkit would start a new section that swallowed the lines below it.
        if not found and (typed := re.search(rf"(?im)^\s*({parts[0]})\s*\.", source)):
            document.add(tomlkit.key([typed[1], *parts[1:]]), value)
        else:
            table, key = found or _new(document, dotted)
            table[key] = value
    return tomlkit.dumps(document)


def _existing(table: Table, prefix: str) -> Iterator[tuple[str, tuple[Table, str]]]:
    """Where the file has each key, in whatever case it was typed."""
    for typed, value in table.items():
        name = prefix + typed.strip().lower()
        if isinstance(value, MutableMapping):
            yield from _existing(value, f"{name}.")
        else:
            yield name, (table, typed)


def _new(table: Table, dotted: str) -> tuple[Table, str]:
    *sections, key = dotted.split(".")
    for section in sections:
        typed = next((typed for typed in table if typed.strip().lower() == section), section)
        table = table.setdefault(typed, {})
    return table, key


def check_writable(path: Path) -> None:
    """Before ten minutes' work, not after."""
    folder = next(folder for folder in path.resolve().parents if folder.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise Problem(
            f"cannot write to {folder}. Run this with sudo, or name another file with --config."
        )


def save(path: Path, wiring: Wiring, order: str) -> Path | None:
    """Returns where the file as it was is kept, if there was one."""
    path = path.resolve()
    source = text.read(path, config.SIZE_LIMIT) if path.exists() else ""
    result = edited(source, wiring, order).encode()
    try:
        backup = files.back_up(path) if path.exists() else None
        files.replace(path, result)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}.") from None
    return backup
