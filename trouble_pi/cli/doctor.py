"""`trouble-pi doctor`"""

import argparse
from collections import Counter
from collections.abc import Container
from pathlib import Path

from .. import config
from ..store.database import SYSTEM_DIR, default_dir
from ..system import service
from ..system.doctor import examine
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_config_and_board(parser)
    flags.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    verdicts = report(config.find(args.config), args.data_dir, args.board)
    if failures := verdicts["FAIL"]:
        print(f"\nTo put right: {failures}.")
    else:
        notes = ", but see the notes" if verdicts["note"] else ""
        print(f"\nNo faults found{notes}. `trouble-pi selftest` checks the wiring.")
    return 1 if failures else 0


def report(
    path: Path | None,
    data_dir: Path | None = None,
    board: str | None = None,
    but: Container[str] = (),
) -> Counter[str]:
    """Prints every topic `but` some, and counts the verdicts."""
    verdicts = Counter[str]()
    # A service that has never started has no folder yet.
    folder = data_dir or (SYSTEM_DIR if service.state() else default_dir())
    for topic, result in examine(path, folder, board=board):
        if topic not in but:
            verdicts[result.verdict] += 1
            print(f"{result.verdict:<5} {topic}: {result.what}", flush=True)
            if result.cure:
                print(f"      {result.cure}")
    return verdicts
