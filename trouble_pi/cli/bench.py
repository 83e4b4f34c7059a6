"""`trouble-pi bench`"""

import argparse
import platform
import sys

from ..common.errors import Problem
from ..common.pi_models import model
from ..lab.bench import Row
from ..lab.bench.parts import PARTS

_USUAL = ("gpio", "pico", "engine")


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: the first three"
    )
    parser.add_argument("--quick", action="store_true", help="a twentieth of the samples")


def run(args: argparse.Namespace) -> int:
    if unknown := [part for part in args.parts if part not in PARTS]:
        raise Problem(f"{unknown[0]!r} is not a part; use {', '.join(PARTS)}.")
    if sys.platform == "win32" and set(args.parts or _USUAL) - {"engine", "scripts"}:
        raise Problem("only the parts `engine` and `scripts` run on Windows.")
    print(f"{model() or platform.platform()}, Python {platform.python_version()}", flush=True)
    for part in args.parts or _USUAL:
        print(f"\n{part}", flush=True)
        for row in PARTS[part](0.05 if args.quick else 1):
            print(_line(row), flush=True)
    return 0


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def _line(row: Row) -> str:
    bounds = (("at most", row.most), ("at least", row.least))
    target = "".join(f"{words} {_figure(bound)}" for words, bound in bounds if bound is not None)
    verdict = "" if row.met else ": missed"
    return f"  {row.measure:<40}{_figure(row.value):>9} {row.unit:<12}{target}{verdict}".rstrip()
