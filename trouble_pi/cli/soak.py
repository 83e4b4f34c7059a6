"""`trouble-pi soak`"""

import argparse
import logging
import shlex
from collections import Counter

from .. import config
from ..common.errors import Problem
from ..lab import soak
from ..lab.progress import games_bar
from ..sim.rigs import RIGS
from . import flags

_GENERATED = "random"


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=int, default=10, metavar="N", help="how many (default 10)")
    add("--seed", type=int, default=0, metavar="N", help="the first game's seed (default 0)")
    add("--wiring", choices=RIGS, default="gpio", type=str.lower, help="default: gpio")
    flags.add_config_and_board(parser, f", or {_GENERATED} for a new board each game")


def run(args: argparse.Namespace) -> int:
    if args.games < 1:
        raise Problem("--games must be 1 or more.")
    # The board's warnings about faulty reeds are expected here, and would bury the report.
    logging.basicConfig(handlers=[logging.NullHandler()])
    generated = (args.board or "").lower() == _GENERATED
    loaded = config.load(args.config, None if generated else args.board)
    again = ["--games", "1", "--wiring", args.wiring]
    for flag, value in (("--board", args.board), ("--config", args.config)):
        if value:
            again += [flag, str(value)]
    tally: Counter[str] = Counter()
    failures = 0
    with games_bar("Playing", args.games) as advance:
        for seed in range(args.seed, args.seed + args.games):
            try:
                tally.update(soak.play(seed, args.wiring, loaded, generated))
            except soak.Failure as failure:
                failures += 1
                print(f"--seed {seed} {shlex.join(again)}: {failure}")
            advance(1)
    for what, count in sorted(tally.items()):
        print(f"{count:>9,}  {what}")
    print(f"{failures:>9,}  failures")
    return 1 if failures else 0
