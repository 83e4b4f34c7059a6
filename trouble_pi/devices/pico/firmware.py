"""The files that go on a Pico, and putting them there with mpremote."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from ...common import shipped
from ...common.errors import Problem
from .. import debounce
from ..hardware import Hardware
from . import settings
from .ports import Finder, SerialPorts
from .protocol import check_micropython, probe
from .settings import Plan

T = TypeVar("T")
_RETURN_S = 8
_MPREMOTE_S = 40

_IDENTIFY = """
from sys import implementation as it, platform
print('is', platform, it.version[0], it.version[1], getattr(it, '_machine', ''))
"""
_MAKE_ROOM = """
import os
names = os.listdir()
if 'main.py' in names:
    with open('main.py', 'rb') as file:
        start = file.read(21)
    if start and start != b'# trouble-pi firmware':
        kept = 'main.py.old'
        while kept in names:
            kept += '.old'
        os.rename('main.py', kept)
        print('kept', kept)
if 'trouble' not in names:
    os.mkdir('trouble')
"""


def files(hardware: Hardware, ring: Sequence[int], current_ma: int) -> dict[str, str]:
    """Each file's text by its path on the Pico, with main.py last.

    `ring` has the places in the chain that the waiting pattern goes round.
    """
    plan = hardware.pico
    values = {
        "BUILD": plan.build,
        "ROW_PINS": plan.row_pins,
        "COLUMN_PINS": plan.column_pins,
        "ACTIVE_HIGH": plan.active_high,
        "DOME_PIN": settings.DOME_PIN,
        "PIXEL_PIN": settings.PIXEL_PIN,
        "BUZZER_PIN": settings.BUZZER_PIN,
        "SETTLE_US": plan.settle_us,
        "PIXEL_COUNT": plan.pixels,
        "PIXEL_BYTES": len(hardware.strip.order),
        "TIMING_NS": plan.timing_ns,
        "RING": tuple(ring),
        "CAP_MA": current_ma,
    }
    root = shipped.folder("firmware")
    found = {"trouble/settings.py": "".join(f"{k} = {v!r}\n" for k, v in values.items())}
    found["trouble/debounce.py"] = Path(debounce.__file__).read_text(encoding="utf-8")
    for path in (*sorted(root.glob("trouble/[!.]*.py")), root / "main.py"):
        found[path.relative_to(root).as_posix()] = path.read_text(encoding="utf-8")
    return found


def upload(files: Mapping[str, str], port: str, plan: Plan, say: Callable[[str], None]) -> None:
    ports = SerialPorts()
    names = Finder(port, ports).names()
    if len(names) > 1:
        raise Problem(
            f"{len(names)} Picos are connected ({', '.join(names)}). Unplug the others, or name "
            "the board's with --port."
        )
    # mpremote cannot tell a port that is busy from one that is forbidden or missing.
    ports.open(names[0]).close()
    finder = Finder(names[0], ports)

    def mpremote(*words: str) -> str:
        return _mpremote(finder.names()[0], *words)

    # Interrupted firmware resets the Pico, to be rid of its watchdog, so a first try can fail.
    _check(_once_it_is_back(lambda: mpremote("exec", _IDENTIFY)))
    if kept := re.search(r"kept (\S+)", mpremote("exec", _MAKE_ROOM)):
        say(f"The Pico's own main.py is kept on it as {kept[1]}.")
    say(f"Copying {len(files)} files to the Pico on {finder.names()[0]}.")
    with tempfile.TemporaryDirectory(prefix="trouble-pi-") as folder:
        copies: list[str] = []
        for number, (name, text) in enumerate(files.items()):
            source = Path(folder, str(number))
            source.write_bytes(text.encode())
            copies += ["fs", "cp", str(source), f":{name}", "+"]
        mpremote(*copies, "reset")
    # The reset comes a moment after mpremote has gone.
    time.sleep(0.5)
    say(_once_it_is_back(lambda: probe(finder.names()[0], plan)))


def _check(identity: str) -> None:
    found = re.search(r"is (\S+) (\d+) (\d+)(.*)", identity)
    if found is None or found[1] != "rp2":
        raise Problem("that device is not a Raspberry Pi Pico. Name the Pico's port with --port.")
    check_micropython(found[4], int(found[2]), int(found[3]))


def _once_it_is_back(attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + _RETURN_S
    while True:
        try:
            return attempt()
        except Problem:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.5)


def _mpremote(port: str, *words: str) -> str:
    command = [sys.executable, "-P", "-m", "mpremote", "connect", f"port:{port}", "resume", *words]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_MPREMOTE_S,
        )
    except subprocess.TimeoutExpired:
        said = "it took too long"
    else:
        if done.returncode == 0:
            return done.stdout
        said = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2][:200]
    raise Problem(
        f"mpremote failed on {port} ({said}). Check that this is a Pico with MicroPython, unplug "
        "it, plug it in again and repeat `trouble-pi flash`."
    )
