"""`trouble-pi examples`"""

import argparse
import shutil
from pathlib import Path

from ..common import shipped
from ..common.errors import Problem


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default="examples", help="default: ./examples"
    )


def run(args: argparse.Namespace) -> int:
    try:
        args.folder.mkdir(parents=True, exist_ok=True)
        for example in sorted(shipped.folder("examples").glob("[!.]*.py")):
            if (copy := args.folder / example.name).exists():
                print(f"{copy} is there already, and is left as it is")
            else:
                print(shutil.copyfile(example, copy))
    except OSError as error:
        raise Problem(f"cannot write to {args.folder}: {error.strerror}. Name another.") from None
    return 0
