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
    flash(loaded, args.port or loaded.hardware.port)
    if loaded.hardware.build != "pico":
        print('To use it, set build = "pico" under [board] in the configuration.')
    return 0


def flash(loaded: config.Config, port: str) -> None:
    files = firmware.files(loaded.hardware, loaded.ring, loaded.look.current_ma)
    with service.paused():
        firmware.upload(files, port, loaded.hardware.pico, partial(print, flush=True))
    print("The firmware is running.")
