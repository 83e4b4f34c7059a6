"""`trouble-pi calibrate`"""

import argparse
from dataclasses import replace
from pathlib import Path

from .. import config
from ..common.errors import Problem
from ..config.file import user_path
from ..diagnosis import calibrate, saving
from ..diagnosis.dialogue import Dialogue
from ..system import service
from .selftest import arguments, board_for

__all__ = ["arguments", "run"]


def run(args: argparse.Namespace) -> int:
    # A simulated board's wiring must never land in a real board's file unasked.
    path = args.config if args.sim else config.find(args.config) or _new_file()
    loaded = config.load(path if path and path.exists() else None, args.board)
    if path:
        saving.check_writable(path)
    with board_for(args, loaded) as (devices, prompter):
        dialogue = Dialogue(devices, loaded, prompter)
        learnt = loaded.wired(*calibrate.learn(dialogue))
        if library := dialogue.better_library:
            strip = replace(learnt.hardware.strip, library=library)
            learnt = replace(learnt, hardware=replace(learnt.hardware, strip=strip))
        if path is None:
            print("Name a file with --config to save these settings:\n")
            print(saving.settings_text(learnt, args.board), end="")
        else:
            _save(path, learnt, args.board)
        dialogue.play("start")
        dialogue.wait(600)
    return 0


def _new_file() -> Path:
    return user_path() if service.state() is None else config.SYSTEM_PATH


def _save(path: Path, learnt: config.Config, board: str | None) -> None:
    try:
        backup = saving.save(path, learnt, board)
    except Problem as problem:
        print(saving.settings_text(learnt, board), end="")
        raise Problem(f"{problem} The settings are printed above: put them in by hand.") from None
    print(f"Saved in {path}." + (f" The file as it was is {backup}." if backup else ""))
