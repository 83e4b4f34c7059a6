"""`trouble-pi selftest`, with the flags and the board that other commands share."""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager

from .. import config
from ..common.errors import Problem
from ..devices import Devices, open_devices
from ..diagnosis.dialogue import Dialogue, Prompter, TerminalPrompter
from ..diagnosis.selftest import SelfTest
from ..system import service
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    add_flags(parser)
    builds = ("gpio", "pico")
    parser.add_argument(
        "--wiring", choices=builds, type=str.lower, help="with --sim; default: gpio"
    )


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    flags.add_config_and_board(parser)
    add("--sim", action="store_true", help="use a simulated board, with a simulated maker")
    add(
        "--fault",
        action="append",
        default=[],
        help="with --sim, plant a fault, such as dead-reed:T3, open-row:2 or rewired:7; "
        "any other word lists them all",
    )


@contextmanager
def board_for(
    args: argparse.Namespace, loaded: config.Config, real_time: bool = False
) -> Iterator[tuple[Devices, Prompter]]:
    """A simulated board keeps to `real_time` only if asked."""
    if args.sim:
        from ..sim.maker import FaultyBoard

        faulty = FaultyBoard(loaded, args.wiring or "gpio", args.fault, print, real_time)
        with closing(faulty.rig.power_on()) as devices:
            yield devices, faulty
    elif args.fault or args.wiring:
        raise Problem("--fault and --wiring are for the simulated board; add --sim.")
    else:
        with (
            service.paused(),
            closing(open_devices(loaded.hardware, loaded.look.current_ma)) as devices,
        ):
            yield devices, TerminalPrompter()


def configuration(args: argparse.Namespace) -> config.Config:
    """A simulated board takes no real board's file unasked."""
    return config.load(args.config if args.sim else config.find(args.config), args.board)


def run(args: argparse.Namespace) -> int:
    loaded = configuration(args)
    with board_for(args, loaded) as (devices, prompter):
        return 0 if SelfTest(Dialogue(devices, loaded, prompter)).run() else 1
