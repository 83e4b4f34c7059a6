"""`trouble-pi config`"""

import argparse
from pathlib import Path

from .. import config
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", type=Path, metavar="FILE", help="check this file instead")
    flags.add_board(parser)


def run(args: argparse.Namespace) -> int:
    loaded = config.load(args.check, args.board)
    if args.check is None:
        print(
            config.template(loaded.keys, args.board and str(loaded.board_path or args.board)),
            end="",
        )
    else:
        print(
            f"The file is good: the {loaded.hardware.build} build, playing "
            f"{loaded.settings.rules} on the {loaded.board.title} board."
        )
    return 0
