"""`trouble-pi run`"""

import argparse
import logging
import signal
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NoReturn

from .. import config, web
from ..common import workers
from ..common.errors import Problem
from ..devices import open_devices
from ..devices.gpio import pi
from ..devices.pixels.strip import PixelProblem
from ..devices.voice import Voice, on_device
from ..diagnosis.power_on import PowerOnPrompt
from ..service import Controller, clock, keep_running
from ..store.database import SYSTEM_DIR, Database, user_dir
from ..store.journal import Journal
from ..system import faults, service
from ..system.service import Notifier
from ..words import worded
from . import flags
from .standby import PIXEL_BEEPS, Standby

logger = logging.getLogger("trouble_pi")


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_config_and_board(parser)
    flags.add_data_dir(parser)


class _Stopped(Exception):
    pass


class _Pulse:
    """What any loop that scans the board does on each pass."""

    def __init__(self) -> None:
        self.notifier = Notifier()
        self._stopping = False
        for name in ("SIGTERM", "SIGINT", "SIGHUP"):
            number = getattr(signal, name, None)
            # Under nohup, SIGHUP is to stay ignored.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)

    def _stop(self, *_: object) -> None:
        self._stopping = True

    def beat(self, status: str) -> None:
        if self._stopping:
            self.notifier.stopping()
            raise _Stopped
        self.notifier.alive(clock(), status)


def run(args: argparse.Namespace) -> int:
    service.start(logging.INFO)
    args.data_dir = args.data_dir or user_dir()
    with suppress(_Stopped):
        if service.is_this_process():
            _as_the_service(args, _Pulse())
        else:
            _by_hand(args, _Pulse())
    return 0


def _by_hand(args: argparse.Namespace, pulse: _Pulse) -> None:
    loaded = config.load(config.find(args.config), args.board)
    _leave_the_service_alone(args.data_dir)
    try:
        _run_board(args, loaded, pulse)
    except PixelProblem:
        with suppress(Problem):
            pi.sound(loaded.hardware, PIXEL_BEEPS)
        raise


def _as_the_service(args: argparse.Namespace, pulse: _Pulse) -> None:
    """Nobody is reading a terminal, so it stands by to tell of any problem. If this ends, systemd
    starts it again."""
    standby = Standby(args.config, args.board, args.data_dir, pulse.beat)
    loaded = standby.until_loaded()
    try:
        _run_board(args, loaded, pulse)
    except Problem as problem:
        standby.for_a_while(problem, loaded)
        raise


def _run_board(args: argparse.Namespace, loaded: config.Config, pulse: _Pulse) -> NoReturn:
    with closing(open_devices(loaded.hardware, loaded.look.current_ma)) as devices:
        prompt = PowerOnPrompt(devices, loaded)
        while True:
            _play(prompt, loaded, args, pulse)
            _test(prompt, loaded, pulse)


def _leave_the_service_alone(folder: Path) -> None:
    if folder.resolve() == SYSTEM_DIR:
        raise Problem(f"{SYSTEM_DIR} is the installed service's own. Name another --data-dir.")
    if service.running():
        raise Problem(
            "the installed service is running the board already. Watch it with `journalctl -fu "
            "trouble-pi`, or first stop it with `sudo systemctl stop trouble-pi`."
        )


def _play(
    prompt: PowerOnPrompt, loaded: config.Config, args: argparse.Namespace, pulse: _Pulse
) -> None:
    """Returns when the self-test is asked for."""
    folder = args.data_dir
    journal = Journal(Database(folder), workers.thread("journal"))
    prompt.devices.say = (voice := Voice(on_device(loaded.speaker))).say
    shut_down = service.shut_down if service.is_this_process() else None
    controller = Controller(
        clock(), loaded, prompt.devices, journal, workers.thread("thinker"), shut_down=shut_down
    )

    def going() -> bool:
        pulse.beat(faults.as_status(faults.of_board(controller.view, worded(controller.warning))))
        return not prompt.asked

    with ExitStack() as stack:
        stack.callback(voice.close)
        stack.callback(controller.close)
        stack.callback(prompt.hand_over)
        controller.step(clock())
        if loaded.companion:
            stack.callback(web.start_companion(controller, launch=web.Launch(folder, args.board)))
        keep_running(controller, going)


def _test(prompt: PowerOnPrompt, loaded: config.Config, pulse: _Pulse) -> None:
    from ..diagnosis.dialogue import Dialogue, TerminalPrompter
    from ..diagnosis.selftest import SelfTest

    prompter = TerminalPrompter(lambda: pulse.beat("In the self-test"))
    try:
        SelfTest(Dialogue(prompt.devices, loaded, prompter)).run()
    except PixelProblem:
        raise
    except Problem as problem:
        logger.warning("The self-test ended: %s", problem)
    prompt.hand_over()
