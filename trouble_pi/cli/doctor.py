"""`trouble-pi doctor`"""

import argparse
from collections import Counter

from .. import config
from ..store.database import SYSTEM_DIR, default_dir
from ..system import service
from ..system.doctor import examine
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_config_and_board(parser)
    flags.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    verdicts = Counter[str]()
    # A service that has never started has no folder yet.
    folder = args.data_dir or (SYSTEM_DIR if service.state() else default_dir())
    for topic, result in examine(config.find(args.config), folder, board=args.board):
        verdicts[result.verdict] += 1
        print(f"{result.verdict:<5} {topic}: {result.what}", flush=True)
        if result.cure:
            print(f"      {result.cure}")
    if failures := verdicts["FAIL"]:
        print(f"\nTo put right: {failures}.")
    else:
        notes = ", but see the notes" if verdicts["note"] else ""
        print(f"\nNo faults found{notes}. `trouble-pi selftest` checks the wiring.")
    return 1 if failures else 0
