"""The installed service: its state, pausing it, stopping the Pi, its watchdog and its log."""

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
from ..words import Message

NAME = "trouble-pi"
"""Of the service, and of its user."""
GROUPS = ("gpio", "spi", "i2c", "dialout", "audio", "video")
"""The unit does not start unless every one exists, whatever the build."""
UNIT_PATH = Path("/usr/lib/systemd/system/trouble-pi.service")
PLAYING = "Running"
"""How its status begins while the board is in play. Any faults follow."""
NOT_PLAYING = "Not playing: "
"""How its status begins while it stands by."""
_FEED_MS = 1000
_KEPT_LINES = 200
_LONGEST = 2000
_QR_CODE = re.compile(r"\n[ ▀▄█\n]+\Z")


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
    return worked, done.stdout.strip() or done.stderr.strip().rstrip(".")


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


def until_started() -> str:
    """Start it unless it is running, and give its status once it is ready."""
    started, said = _systemctl("start", NAME)
    return status() if started else said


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
    _ask_for("poweroff", "system.would-not-shut-down")


def restart() -> None:
    _ask_for("reboot", "system.would-not-restart")


def _ask_for(command: str, if_refused: str) -> None:
    """A refusal is logged, and raised as a Problem."""
    allowed, said = _systemctl(command, may_be_stopped=True)
    if not allowed:
        refusal = Message(if_refused, reason=said)
        logging.getLogger("trouble_pi").warning("%s", refusal)
        raise Problem(refusal)


class Notifier:
    """Tells systemd, if it is there, that the board is ready and its loop is going round."""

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
            line = f"STATUS={' '.join(status.split())}"
            if self._status is None:
                self._send(f"READY=1\n{line}", wait=True)
            else:
                self._send(line)
            self._status = status
        if self._every != inf and now - self._fed >= self._every:
            self._fed = now
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str, wait: bool = False) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.settimeout(5 if wait else 0)
                line.sendto(message.encode(errors="replace"), self._address)


class KeptLine(NamedTuple):
    at: str
    level: str
    text: str


_lines: deque[KeptLine] = deque(maxlen=_KEPT_LINES)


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
        _lines.append(KeptLine(at, record.levelname.lower(), text))


def start(level: int) -> None:
    """Log to standard error, and keep the newest lines: the service may not read the journal."""
    handlers = [logging.StreamHandler(), _Keeper()]
    logging.basicConfig(level=level, format="%(message)s", handlers=handlers)


def lines() -> list[KeptLine]:
    return list(_lines.copy())
