"""The installed service: whether it is running, pausing it, and stopping the Pi from it."""

import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from math import inf
from pathlib import Path
from typing import NamedTuple

from ..common.errors import Problem
from ..store.database import SYSTEM_DIR

NAME = "trouble-pi"
"""Of the service, and of its user."""
UNIT_PATH = Path("/usr/lib/systemd/system/trouble-pi.service")
WELL = "Running"
"""The status of a service with nothing to warn of."""
NOT_PLAYING = "Not playing: "
"""How its status begins while it stands by."""


def _systemctl(*words: str, may_be_stopped: bool = False) -> tuple[bool, str]:
    """Whether it worked, and what it said. A shutdown may stop the program that asked for it."""
    try:
        done = subprocess.run(
            ["systemctl", "--no-ask-password", *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    worked = done.returncode == 0 or (may_be_stopped and done.returncode == -signal.SIGTERM)
    return worked, (done.stdout or done.stderr).strip().rstrip(".")


def state() -> str | None:
    """systemd's word for it, such as "active"; None where it is not installed."""
    return _systemctl("is-active", NAME)[1] if UNIT_PATH.exists() else None


def status() -> str:
    """What the running service last said of itself."""
    return _systemctl("show", "--property=StatusText", "--value", NAME)[1]


def running() -> bool:
    # Between a failure and its restart, a service is "activating".
    return state() in ("active", "activating", "reloading")


def is_this_process() -> bool:
    return os.environ.get("STATE_DIRECTORY") == str(SYSTEM_DIR)


@contextmanager
def paused() -> Iterator[None]:
    """Have the board to ourselves. A service that was running is always started again."""
    if not running():
        yield
        return
    with ExitStack() as stack:
        # A dropped SSH connection must not leave the board dead.
        for number in (signal.SIGHUP, signal.SIGTERM):
            before = signal.signal(number, lambda caught, _: sys.exit(128 + caught))
            stack.callback(signal.signal, number, before)
        stack.callback(_resume)
        stopped, said = _systemctl("stop", NAME)
        if not stopped:
            raise Problem(
                f"the {NAME} service has the board, and cannot be paused ({said}). "
                "Run this again with sudo."
            )
        _tell(f"The {NAME} service is paused.")
        yield


def _resume() -> None:
    if running():
        return
    started, said = _systemctl("start", "--no-block", NAME)
    cure = f"The {NAME} service did not start ({said}). Run: sudo systemctl start {NAME}"
    _tell(f"The {NAME} service is starting again." if started else cure)


def _tell(line: str) -> None:
    with suppress(OSError):
        print(line, file=sys.stderr)


def shut_down() -> None:
    """Ask for the power to go off, without waiting: systemd then stops the service tidily."""
    threading.Thread(target=_power_off_or_warn, name="shut-down", daemon=True).start()


def _power_off_or_warn() -> None:
    with suppress(Problem):
        power_off()


def power_off() -> None:
    _ask_for("poweroff", "shut down")


def restart() -> None:
    _ask_for("reboot", "restart")


def _ask_for(command: str, words: str) -> None:
    """A refusal is logged, and raised as a Problem."""
    allowed, said = _systemctl(command, may_be_stopped=True)
    if not allowed:
        refusal = f"The Pi would not {words} ({said}). Install the package again to allow it."
        logging.getLogger("trouble_pi").warning("%s", refusal)
        raise Problem(refusal)


# Telling systemd that the board is ready, and then that its loop is still going round.

_FEED_MS = 1000


class Notifier:
    """Outside systemd it does nothing."""

    def __init__(self) -> None:
        # Taken out of the environment, so that no program that we run speaks for us.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        allowed = os.environ.get("WATCHDOG_USEC", "")
        self._every = min(int(allowed) / 4000, _FEED_MS) if allowed.isdecimal() else inf
        self._fed = -inf
        self._status: str | None = None

    def alive(self, now: float, status: str) -> None:
        """Call on each pass of the loop that scans. The first call says that we are ready."""
        if status != self._status:
            ready = "READY=1\n" * (self._status is None)
            self._status = status
            self._send(f"{ready}STATUS={' '.join(status.split())}", wait=bool(ready))
        if now - self._fed >= self._every != inf:
            self._fed = now
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str, wait: bool = False) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.settimeout(5 if wait else 0)
                line.sendto(message.encode(errors="replace"), self._address)


# This process's newest log lines, since the service may not read the system's journal.

LINES = 200
_LONGEST = 2000
_QR_CODE = re.compile(r"\n[ ▀▄█\n]+\Z")


class Line(NamedTuple):
    at: str
    level: str
    text: str


_lines: deque[Line] = deque(maxlen=LINES)


class _Keeper(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            text = _QR_CODE.sub("", self.format(record)).encode(errors="replace").decode()
        except Exception:
            self.handleError(record)
            return
        if len(text) > _LONGEST:
            # A traceback ends with its cause.
            text = f"{text[: _LONGEST // 4]}\n…\n{text[-_LONGEST // 2 :]}"
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        _lines.append(Line(at, record.levelname.lower(), text))


def start(level: int) -> None:
    """Log to standard error, and keep a copy."""
    handlers = [logging.StreamHandler(), _Keeper()]
    logging.basicConfig(level=level, format="%(message)s", handlers=handlers)


def lines() -> list[Line]:
    return list(_lines.copy())
