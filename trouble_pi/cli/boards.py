"""`trouble-pi boards`"""

import argparse

from .. import config
from ..boards.file import shipped


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "board",
        nargs="?",
        metavar="NAME|FILE",
        help="print this shipped board's file, to start from; or check this file of your own",
    )


def run(args: argparse.Namespace) -> int:
    if args.board is None:
        for name in shipped():
            print(f"{name:<9}{_described(name)}")
        print("\nTo start your own: trouble-pi boards starter > ours.toml")
    elif path := shipped().get(args.board.strip().lower()):
        print(path.read_text(encoding="utf-8"), end="")
    else:
        print(f"The file is good: {_described(args.board)}.")
    return 0


def _described(named: str) -> str:
    board = config.load(board=named).board
    return f"{board.summary}; {board.hole_count} holes in all"
