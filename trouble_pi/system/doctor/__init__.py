"""Everything about this computer that could stop the board, each with its cure.

No check touches a pin or pauses the service, so it is safe in the middle of a game.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from ... import config, pi_models
from ...errors import Problem
from .. import service
from . import access, libraries, pins, running
from .computer import Computer, Result, fail, ok

__all__ = ["Result", "examine"]

_CHECKS: dict[str, Callable[[Computer], Iterator[Result]]] = {
    "model": running.model,
    "libraries": libraries.check,
    "groups": access.groups,
    "devices": access.devices,
    "boot settings": pins.boot_settings,
    "pins": pins.conflicts,
    "power": running.power,
    "Pico": running.pico,
    "service": running.installed,
    "store": running.store,
}


def examine(
    config_file: Path | None, data_dir: Path, root: Path = Path("/"), board: str | None = None
) -> Iterator[tuple[str, Result]]:
    try:
        loaded = config.load(config_file, board)
        built = f"the {loaded.board.title} board, on the {loaded.hardware.build} build"
        described = f"{config_file or 'no file, so the defaults'}: {built}"
        yield "configuration", ok(described)
    except Problem as problem:
        loaded = config.load()
        yield "configuration", fail(str(problem), "Until then, the checks below use the defaults.")
    computer = Computer(root, loaded.hardware, pi_models.model(root), service.state(), data_dir)
    if computer.service and config_file == config.SYSTEM_PATH:
        for path in filter(None, (config_file, None if board else loaded.board_path)):
            yield from (("configuration", result) for result in access.readable(path))
    for topic, check in _CHECKS.items():
        try:
            yield from ((topic, result) for result in check(computer))
        except OSError as error:
            yield topic, fail(f"cannot be checked: {error}", "Run this again with sudo.")
