"""`trouble-pi flash`"""

import argparse
from functools import partial

from .. import config
from ..devices.pico import firmware
from ..system import service
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", help="the Pico's serial port; default: the configuration's, or found by USB ID"
    )
    flags.add_config_and_board(parser)


def run(args: argparse.Namespace) -> int:
    loaded = config.load(config.find(args.config), args.board)
    files = firmware.files(loaded.hardware, loaded.ring, loaded.look.current_ma)
    say = partial(print, flush=True)
    with service.paused():
        firmware.upload(files, args.port or loaded.hardware.port, loaded.hardware.pico, say)
    say("The firmware is running.")
    if loaded.hardware.build != "pico":
        say('To use it, set build = "pico" under [board] in the configuration.')
    return 0
