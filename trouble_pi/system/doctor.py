"""Everything about this computer that could stop the board, and its own faults, with their cures.

No check touches a pin or pauses the service, so it is safe in the middle of a game.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .. import config
from ..common import pi_models
from ..common.errors import Problem
from ..service.remembered import kept_faulty
from ..store import database, folders
from ..view import View
from . import checks, faults, service, start
from .checks import Computer, Observation, fail, ids, note, ok

_UNDER_VOLTAGE_NOW, _UNDER_VOLTAGE_EARLIER = 1 << 0, 1 << 16
_ROOM = 20 << 20
_SUPPLY = "Use a better supply and cable, and give the pixels their own 5 V."


def _model(computer: Computer) -> Iterator[Observation]:
    if computer.model and pi_models.family(computer.model):
        yield ok(computer.model)
    elif computer.hardware.build == "pico":
        yield ok(f"{computer.model or 'not a Raspberry Pi'}, which will do for the Pico build")
    else:
        yield fail(
            f"this is {f'a {computer.model}' if computer.model else 'not a Raspberry Pi'}",
            f'Use {pi_models.SUPPORTED}; or a Pico, with build = "pico" under [board]; or '
            "`trouble-pi sim`.",
        )


def _throttled() -> int | None:
    try:
        said = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=5).stdout
        return int(said.partition(b"=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def _power(computer: Computer) -> Iterator[Observation]:
    if computer.model is None:
        return
    flags = _throttled()
    # Anyone may read the kernel's alarm, but it forgets within seconds.
    alarm = any(
        name.with_name("in0_lcrit_alarm").read_text().strip() == "1"
        for name in computer.root.glob("sys/class/hwmon/*/name")
        if name.read_text().strip() == "rpi_volt"
    )
    if alarm or (flags and flags & _UNDER_VOLTAGE_NOW):
        yield fail("under-voltage now", _SUPPLY)
    elif flags is None:
        cure = "That needs vcgencmd, and the video group or `sudo trouble-pi doctor`."
        yield note("a past under-voltage cannot be checked", cure)
    elif flags & _UNDER_VOLTAGE_EARLIER:
        cure = f"{_SUPPLY} The Pi remembers this until it restarts."
        yield fail("there has been an under-voltage since the Pi started", cure)
    else:
        yield ok("no under-voltage since the Pi started")


def _pico(computer: Computer) -> Iterator[Observation]:
    if computer.hardware.build != "pico":
        return
    if caution := computer.hardware.sensors.caution:
        yield note("its sensors are active high", caution)
    if computer.service == "active":
        yield ok("the service has its port, and reports on it below")
        return
    from ..devices.pico.protocol import probe

    try:
        yield ok(probe(computer.hardware.port, plan=computer.hardware.pico))
    except Problem as problem:
        yield fail(str(problem), "")


def _service(computer: Computer) -> Iterator[Observation]:
    if computer.service is None:
        if computer.model:
            yield note(
                "not installed, so the board will not start by itself",
                "Install the package: see docs/install.md.",
            )
    elif computer.service == "active":
        status = service.status()
        playing = status.startswith(service.PLAYING)
        yield ok("running") if playing else fail(f"running, but: {status}", "")
    elif computer.service == "inactive" and (computer.root / start.REBOOT).exists():
        yield fail("waiting for the new boot settings", "Run: sudo reboot")
    elif computer.service == "inactive":
        yield fail("stopped", f"Run: sudo systemctl start {service.NAME}")
    else:
        cure = f"Mend what is named above, or read why: journalctl -u {service.NAME} -n 20"
        yield fail(f"not running ({computer.service})", cure)


def _in_play(found: Iterable[faults.Fault]) -> list[Observation]:
    return [fail(*one) for one in found] or [ok("it knows of no fault in its reeds, dome or pegs")]


def _board(loaded: config.Config, computer: Computer) -> Iterator[Observation]:
    """As the service tells of it; or else what little is known of a board that is not playing."""
    if computer.service == "active" and (told := faults.from_status(service.status())) is not None:
        yield from _in_play(told)
        return
    kept = {}
    try:
        if (computer.data_dir / database.FILE_NAME).exists():
            with database.reading(computer.data_dir) as archive:
                kept = archive.kept()
    except (Problem, PermissionError):
        yield note("its list of faulty reeds cannot be read", "Use sudo, or mend the store.")
    else:
        faulty = kept_faulty(kept, loaded.board, loaded.wiring.dead)
        yield from (fail(*one) for one in faults.of_reeds(loaded.board, faulty))
    yield note(
        "no service is playing, so the dome and the pegs were not checked",
        "The companion's Upkeep checks them whenever the board is running.",
    )


def _store(
    computer: Computer, count_games: Callable[[], int] | None = None
) -> Iterator[Observation]:
    """With `count_games`, the store is not opened."""
    folder = computer.data_dir.absolute()
    if why := folders.why_lost(folder):
        yield fail(str(why), "Follow “A read-only card” in docs/install.md.")
    system_dir = computer.root / database.SYSTEM_DIR.relative_to("/")
    for_service = computer.service is not None and folder == system_dir
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    owned_by_service = for_service and nearest == folder
    if owned_by_service and not os.access(folder, os.R_OK):
        yield note(f"only the service can read {folder}", "Run this again with sudo.")
        return
    failures = []
    if shutil.disk_usage(nearest).free < _ROOM:
        failures.append(fail(f"the disk under {folder} is full", "Free some space."))
    made_by_systemd = for_service and nearest != folder
    if not nearest.is_dir() or not (made_by_systemd or os.access(nearest, os.W_OK)):
        cure = "Check its owner, and that the disk is not read-only."
        failures.append(fail(f"{nearest} is not a folder that can be written to", cure))
    if owned_by_service:
        owner = ids(computer.root, "passwd").get(service.NAME)
        if any(path.lstat().st_uid != owner for path in (folder, *folder.iterdir())):
            cure = f"Run: sudo chown -R {service.NAME}: {folder}"
            failures.append(fail(f"not all of {folder} belongs to the service", cure))
    yield from failures or [_games(computer.data_dir, count_games)]


def _games(folder: Path, count_games: Callable[[], int] | None) -> Observation:
    if not (folder / database.FILE_NAME).exists():
        return ok(f"no games yet in {folder}")
    try:
        if count_games:
            return ok(f"games in {folder}: {count_games()}")
        with database.reading(folder) as archive:
            if archive.db.execute("PRAGMA integrity_check(1)").fetchone()[0] != b"ok":
                cure = "The board rescues what it can when it meets the damage. Check the SD card."
                return fail(f"the store in {folder} is damaged", cure)
            return ok(f"games in {folder}: {sum(1 for _ in archive.summaries())}")
    except Problem as problem:
        return fail(str(problem), "")


_Check = Callable[[Computer], Iterator[Observation]]
_CHECKS: dict[str, _Check] = {
    "model": _model,
    "libraries": checks.libraries,
    "groups": checks.groups,
    "devices": checks.devices,
    "boot settings": checks.boot_settings,
    "pins": checks.conflicts,
    "power": _power,
    "Pico": _pico,
    "service": _service,
    "store": _store,
}


class InPlay(NamedTuple):
    """A board that is running in this process."""

    config: config.Config
    view: View
    warning: str | None
    count_games: Callable[[], int]
    """Through the journal, since a long look from beside it would hold up the saving of a roll."""
    data_dir: Path | None
    board: str | None
    simulated: bool


def examine(
    config_file: Path | None, data_dir: Path, root: Path = Path("/"), board: str | None = None
) -> Iterator[tuple[str, Observation]]:
    try:
        loaded = config.load(config_file, board)
        yield "configuration", _described(loaded)
    except Problem as problem:
        loaded = config.load()
        yield "configuration", fail(str(problem), "Until then, the checks below use the defaults.")
    computer = Computer(root, loaded.hardware, pi_models.model(root), service.state(), data_dir)
    if computer.service and config_file == config.SYSTEM_PATH:
        for path in filter(None, (config_file, None if board else loaded.board_path)):
            yield from (("configuration", result) for result in checks.readable(path))
    yield from _findings(_CHECKS | {"board": partial(_board, loaded)}, computer)


def examine_in_play(it: InPlay, root: Path = Path("/")) -> Iterator[tuple[str, Observation]]:
    """The same from inside, where the Pico's port and the store are in use."""
    yield "configuration", _as_it_is_now(it)
    yield from (("board", one) for one in _in_play(faults.of_board(it.view, it.warning)))
    checks = {} if it.simulated else dict(_CHECKS)
    for topic in ("Pico", "service", "store"):
        checks.pop(topic, None)
    if it.data_dir:
        checks["store"] = partial(_store, count_games=it.count_games)
    state = "active" if service.is_this_process() else None
    computer = Computer(root, it.config.hardware, pi_models.model(root), state, it.data_dir or root)
    yield from _findings(checks, computer)


def _described(loaded: config.Config) -> Observation:
    built = f"the {loaded.board_name} board, on the {loaded.hardware.build} build"
    return ok(f"{loaded.path or 'no file, so the defaults'}: {built}")


def _as_it_is_now(it: InPlay) -> Observation:
    try:
        loaded = config.load(it.config.path, it.board)
    except Problem as problem:
        return fail(str(problem), "Mend it now, or the board will not play after a restart.")
    if loaded.path and not it.simulated and loaded != it.config:
        return note(f"{loaded.path} has changed since the board started", "Restart to use it.")
    return _described(it.config)


def _findings(
    checks: Mapping[str, _Check], computer: Computer
) -> Iterator[tuple[str, Observation]]:
    for topic, check in checks.items():
        try:
            yield from ((topic, result) for result in check(computer))
        except OSError as error:
            yield topic, fail(f"cannot be checked: {error}", "Run `sudo trouble-pi doctor`.")
