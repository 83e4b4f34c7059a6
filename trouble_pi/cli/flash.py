"""`trouble-pi flash`"""

import argparse

from .. import config
from ..devices.pico import firmware
from ..devices.pico.firmware import upload
from ..devices.pico.ports import SerialPorts
from ..system import service
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", help="the Pico's serial port; default: the configuration's, or found by USB ID")
    flags.add_config_and_board(parser)


def run(args: argparse.Namespace) -> int:
    loaded = config.load(config.find(args.config), args.board)
    files = firmware.files(loaded.hardware, loaded.ring, loaded.look.current_ma)
    with service.paused():
        upload(files, args.port or loaded.hardware.port, SerialPorts(), _say, loaded.hardware.pico)
    _say("The firmware is running.")
    if loaded.hardware.build != "pico":
        _say('To use it, set build = "pico" under [board] in the configuration.')
    return 0


def _say(line: str) -> None:
    print(line, flush=True)
