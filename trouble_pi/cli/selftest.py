"""`trouble-pi selftest`"""

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .. import config
from ..devices import open_driver
from ..diagnosis.dialogue import Dialogue
from ..diagnosis.selftest import SelfTest
from ..diagnosis.terminal import TerminalPrompter
from ..errors import Problem
from ..system import service


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="the configuration file")
    add("--sim", action="store_true", help="use a simulated board, with a simulated maker")
    add(
        "--fault",
        action="append",
        default=[],
        help="with --sim, plant a fault, such as dead-reed:T3, open-row:2 or rewired:7; "
        "any other word lists them all",
    )
    add("--wiring", choices=("gpio", "pico"), type=str.lower, help="with --sim; default: gpio")


@contextmanager
def dialogue_for(args: argparse.Namespace, loaded: config.Config) -> Iterator[Dialogue]:
    if args.sim:
        from ..sim.faulty_board import FaultyBoard

        faulty = FaultyBoard(loaded, args.wiring or "gpio", args.fault, print)
        with closing(faulty.rig.power_on()) as driver:
            yield Dialogue(driver, loaded, faulty)
    elif args.fault or args.wiring:
        raise Problem("--fault and --wiring are for the simulated board; add --sim.")
    else:
        with (
            service.paused(),
            closing(open_driver(loaded.hardware, loaded.look.current_ma)) as driver,
        ):
            yield Dialogue(driver, loaded, TerminalPrompter())


def run(args: argparse.Namespace) -> int:
    loaded = config.load(args.config if args.sim else config.find(args.config))
    with dialogue_for(args, loaded) as dialogue:
        return 0 if SelfTest(dialogue).run() else 1
