"""`trouble-pi config`"""

import argparse
from pathlib import Path

from .. import config
from ..extend import names
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", type=Path, metavar="FILE", help="check this file instead")
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="print the keys for this file's board and parts"
    )
    flags.add_board(parser)


def run(args: argparse.Namespace) -> int:
    loaded = config.load(args.check or args.config, args.board)
    if args.check is None:
        board = {"board.file": loaded.board_file}
        print(config.template(loaded.keys, {**loaded.parts, **board}), end="")
    else:
        players = names.player_files(loaded.settings.own_players, loaded.folder)
        names.check_files((*loaded.hooks, *players))
        print(
            f"The file is good: the {loaded.hardware.build} build, playing "
            f"{loaded.settings.rules} on the {loaded.board_name} board."
        )
        if caution := loaded.hardware.sensors.caution:
            print(caution)
        if loaded.hooks or loaded.settings.own_players:
            print("Your own code was not run. Try it with `trouble-pi sim --config FILE`.")
    return 0
