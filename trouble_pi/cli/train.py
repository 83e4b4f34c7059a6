"""`trouble-pi train`: the expert's networks, from nothing, by self-play."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from ..common.errors import Problem
from ..lab.progress import games_bar

GAMES, FEWEST_GAMES, MOST_GAMES = 25_000, 10, 10_000_000


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FOLDER", help="where to write the weights")
    add(
        "--games",
        type=int,
        default=GAMES,
        metavar="N",
        help=f"games for the first five networks (default: {GAMES})",
    )
    add("--seed", type=int, default=1, metavar="N", help="chooses the dice (default: 1)")
    add("--only", metavar="NAME", help="remake one network of the family rules or of two colours")


def run(args: argparse.Namespace) -> int:
    if not FEWEST_GAMES <= args.games <= MOST_GAMES:
        raise Problem(f"--games must be from {FEWEST_GAMES} to {MOST_GAMES:,}")
    if find_spec("numpy") is None:
        raise Problem("training needs NumPy, though playing does not; run: pip install numpy")
    # One thread is as quick on matrices this small, and keeps the order of sums, so the result.
    for library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[library] = "1"
    from ..lab.training import SEPARATE, games_in_all, train

    if args.only is not None and args.only not in SEPARATE:
        raise Problem(f"--only must be one of {', '.join(SEPARATE)}")
    with _writing_in(args.out):
        args.out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=args.out).close()
    with games_bar("Training", games_in_all(args.games, args.only)) as advance:
        for name, network in train(args.games, args.seed, args.only, advance):
            with _writing_in(args.out):
                partial = args.out / f"{name}.part"
                partial.write_bytes(network.pack())
                partial.replace(partial.with_suffix(".bin"))
    print(f"The weights are in {args.out}")
    return 0


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(f"cannot write in {folder}: {error.strerror}; use another --out") from None
