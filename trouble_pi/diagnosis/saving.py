"""Writing a calibration into the configuration file, and disturbing nothing else in it."""

import os
import re
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from .. import config
from ..common import keyfile, text
from ..common.bits import each
from ..common.errors import Problem
from ..config import Config
from ..system import files

Table = MutableMapping[str, Any]


def _values(learnt: Config, board: str | None) -> dict[str, Any]:
    """A `board` from the command line is written too, since the wiring is only right for it."""
    names, wiring, sensors = learnt.board.names, learnt.wiring, learnt.hardware.sensors
    values: dict[str, Any] = {"pixels.order": learnt.hardware.strip.order.lower()}
    if (library := learnt.hardware.strip.library) != "auto":
        values["pixels.library"] = library
    if board:
        values["board.file"] = str(learnt.board_path or board)
    if wiring.length > max(wiring.pixels) + 1:
        values["pixels.count"] = wiring.length
    values["wiring.dead"] = [names[hole] for hole in each(wiring.dead)]
    values["wiring.dome"] = list(wiring.pixels[len(names) :])
    for name, reed in zip(names, wiring.reeds, strict=True):
        values[f"wiring.reeds.{name}"] = sensors.written(reed)
    values |= {f"wiring.pixels.{n}": pixel for n, pixel in zip(names, wiring.pixels, strict=False)}
    return values


def settings_text(learnt: Config, board: str | None) -> str:
    return _set("", _values(learnt, board))


def _edited(source: str, learnt: Config, folder: Path, board: str | None) -> str:
    # The program also reads curly quotes and True; an editor of strict TOML needs those mended.
    for attempt in (source, keyfile.strict(source)):
        with suppress(tomlkit.exceptions.TOMLKitError, Problem):
            result = _set(attempt, _values(learnt, board))
            if config.parse(result, folder=folder) == learnt:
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


def save(path: Path, learnt: Config, board: str | None = None) -> Path | None:
    """Returns where the file as it was is kept, if there was one."""
    folder, path = path.parent, path.resolve()
    source = text.read(path, keyfile.SIZE_LIMIT) if path.exists() else ""
    result = _edited(source, learnt, folder, board).encode()
    try:
        backup = files.back_up(path) if path.exists() else None
        files.replace(path, result)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}.") from None
    return backup
