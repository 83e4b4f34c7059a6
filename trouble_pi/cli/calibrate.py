"""`trouble-pi calibrate`"""

import argparse
from pathlib import Path

from .. import config
from ..common.errors import Problem
from ..config.file import user_path
from ..diagnosis import calibrate
from ..diagnosis.dialogue import Dialogue
from ..system import editing, service
from .selftest import arguments, board_for

__all__ = ["arguments", "run"]


def run(args: argparse.Namespace) -> int:
    path = file_to_change(args)
    loaded = config.load(path if path and path.exists() else None, args.board)
    with board_for(args, loaded) as (devices, prompter):
        dialogue = Dialogue(devices, loaded, prompter)
        learnt = calibrate.as_settings(loaded, *calibrate.learn(dialogue))
        if dialogue.better_library:
            learnt["pixels.library"] = dialogue.better_library
        if args.board:
            # The wiring is right for no other.
            learnt["board.file"] = loaded.board_file
        if path is None:
            print("Name a file with --config to save these settings:\n")
            print(editing.as_text(learnt), end="")
        else:
            _save(path, learnt)
        dialogue.play("start")
        dialogue.wait(600)
    return 0


def file_to_change(args: argparse.Namespace) -> Path | None:
    """A simulated board's settings must never land in a real board's file unasked."""
    path: Path | None = args.config
    if not args.sim:
        path = config.find(path) or (config.SYSTEM_PATH if service.state() else user_path())
    if path:
        editing.check_writable(path)
    return path


def _save(path: Path, learnt: editing.Changes) -> None:
    try:
        print(editing.save(path, learnt))
    except Problem as problem:
        print(editing.as_text(learnt), end="")
        raise Problem(f"{problem} The settings are printed above: put them in by hand.") from None
