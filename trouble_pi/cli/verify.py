"""`trouble-pi verify`"""

import argparse
import re
from pathlib import Path

from ..common import text
from ..common.errors import Problem
from ..game import export
from ..store import verify


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a game from `games --export`")
    parser.add_argument(
        "--commitment", metavar="HEX", help="the commitment noted before play, or its first digits"
    )
    parser.epilog = (
        "Exit status: 0 if all is well; 1 if something is wrong; 2 if it cannot be read."
    )


def run(args: argparse.Namespace) -> int:
    noted = args.commitment and "".join(args.commitment.lower().split())
    if noted is not None and not re.fullmatch("[0-9a-f]{16,64}", noted):
        raise Problem("--commitment must be the commitment's first 16 to 64 hexadecimal digits.")
    source = text.read(args.file, export.SIZE_LIMIT)
    try:
        checked = verify.check(export.read(source), noted)
    except Problem as problem:
        raise Problem(f"{args.file}: {problem}") from None
    except verify.Wrong as wrong:
        print(f"Wrong: {wrong}.")
        return 1
    print("\n".join(_findings(checked, noted is not None)))
    return 0


def _findings(checked: verify.Checked, noted: bool) -> list[str]:
    game = checked.game
    lines = [f"Every move is legal under {game.rules}."]
    if checked.rolls_checked:
        lines.append("The secret matches the commitment.")
        fair = game.pops - checked.loaded - checked.inherited
        lines.append(f"{fair} of {game.pops} rolls are as the secret fixed them.")
    else:
        lines.append("The game is unfinished, so its secret is withheld and no roll was checked.")
    lines.append(
        "The commitment is the one noted."
        if noted
        else "To show that the rolls were fixed before play, give the --commitment noted then."
    )
    if checked.inherited:
        lines.append(
            f"The first {checked.inherited} rolls were not checked: they are from another game, "
            f"{game.continues!a:.18}…, which this goes on from."
        )
    if checked.loaded:
        lines.append(f"Loaded dice: {checked.loaded} of the rolls were set in the simulator.")
    if checked.set_up:
        lines.append("The game began from a position set in the simulator.")
    if checked.gaps:
        lines.append(f"The record notes {checked.gaps} gap(s) in saving.")
    return lines
