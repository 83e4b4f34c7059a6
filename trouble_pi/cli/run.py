"""`trouble-pi run`"""

import argparse
import logging
import os
import signal
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from .. import config, workers
from ..devices import open_devices
from ..devices.pixels.strip import PixelProblem
from ..diagnosis.power_on import PowerOnPrompt
from ..errors import Problem
from ..service import Controller, clock, keep_running
from ..store.database import SYSTEM_DIR, Database, user_dir
from ..store.journal import Journal
from ..system import service
from ..system.notify import Notifier
from . import flags

logger = logging.getLogger("trouble_pi")


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_config_and_board(parser)
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where games are stored")


class _Stopped(Exception):
    pass


class _Pulse:
    """What any loop that scans the board does on each pass."""

    def __init__(self) -> None:
        self.notifier = Notifier()
        self._stopping = False
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            # Under nohup, SIGHUP is to stay ignored.
            if (number := getattr(signal, name, None)) and signal.getsignal(
                number
            ) != signal.SIG_IGN:
                signal.signal(number, self._stop)

    def _stop(self, *_: object) -> None:
        self._stopping = True

    def beat(self, status: str) -> None:
        if self._stopping:
            self.notifier.stopping()
            raise _Stopped
        self.notifier.alive(clock(), status)


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    pulse = _Pulse()
    loaded = config.load(config.find(args.config), args.board)
    folder = args.data_dir or user_dir()
    if not service.is_this_process():
        _leave_the_service_alone(folder)
    try:
        with closing(open_devices(loaded.hardware, loaded.look.current_ma)) as devices:
            prompt = PowerOnPrompt(devices, loaded)
            while True:
                _play(prompt, loaded, folder, pulse)
                _test(prompt, loaded, pulse)
    except _Stopped:
        return 0
    except PixelProblem:
        _sound_pixel_fault(loaded)
        raise


def _leave_the_service_alone(folder: Path) -> None:
    if folder.resolve() == SYSTEM_DIR:
        raise Problem(f"{SYSTEM_DIR} is the installed service's own. Name another --data-dir.")
    if service.running():
        raise Problem(
            "the installed service is running the board already. Watch it with `journalctl -fu "
            "trouble-pi`, or first stop it with `sudo systemctl stop trouble-pi`."
        )


def _play(prompt: PowerOnPrompt, loaded: config.Config, folder: Path, pulse: _Pulse) -> None:
    """Returns when the self-test is asked for."""
    journal = Journal(Database(folder), workers.thread("journal"))
    shut_down = service.shut_down if service.is_this_process() else None
    controller = Controller(
        clock(), loaded, prompt.devices, journal, workers.thread("thinker"), shut_down=shut_down
    )

    def going() -> bool:
        pulse.beat(controller.warning or service.WELL)
        return not prompt.asked

    with ExitStack() as stack:
        stack.callback(controller.close)
        stack.callback(prompt.hand_over)
        controller.step(clock())
        if loaded.companion:
            stack.callback(_start_companion(controller))
        keep_running(controller, going)


def _start_companion(controller: Controller) -> Callable[[], None]:
    from ..web import start_companion

    return start_companion(controller)


def _test(prompt: PowerOnPrompt, loaded: config.Config, pulse: _Pulse) -> None:
    from ..diagnosis.dialogue import Dialogue
    from ..diagnosis.selftest import SelfTest
    from ..diagnosis.terminal import TerminalPrompter

    prompter = TerminalPrompter(lambda: pulse.beat("In the self-test"))
    try:
        SelfTest(Dialogue(prompt.devices, loaded, prompter)).run()
    except PixelProblem:
        raise
    except Problem as problem:
        logger.warning("The self-test ended: %s", problem)
    prompt.hand_over()


def _sound_pixel_fault(loaded: config.Config) -> None:
    from ..devices.findings import Code
    from ..devices.gpio.pi import sound

    # systemd tries again every few seconds, and nobody wants to hear each attempt.
    if folder := service.is_this_process() and os.environ.get("RUNTIME_DIRECTORY"):
        try:
            Path(folder, "fault-sounded").touch(exist_ok=False)
        except OSError:
            return
    with suppress(Problem):
        sound(loaded.hardware, (*Code.PIXELS.beeps, (0, 700)) * 2)
