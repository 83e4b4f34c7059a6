"""`trouble-pi flash`"""

import argparse
from pathlib import Path

from .. import config
from ..devices.pico import firmware
from ..devices.pico.ports import SerialPorts
from ..devices.pico.upload import upload
from ..system import service


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", help="the Pico's serial port; default: the configuration's, or found by USB ID")
    add("--config", type=Path, metavar="FILE", help="the configuration file")


def run(args: argparse.Namespace) -> int:
    loaded = config.load(config.find(args.config))
    files = firmware.files(loaded.hardware, loaded.wiring, loaded.look.current_ma)
    with service.paused():
        upload(files, args.port or loaded.hardware.port, SerialPorts(), _say)
    _say("The firmware is running.")
    if loaded.hardware.build != "pico":
        _say('To use it, set build = "pico" under [board] in the configuration.')
    return 0


def _say(line: str) -> None:
    print(line, flush=True)
