"""The `trouble-pi` command.

Each command is a module here with `arguments(parser)` and `run(args) -> int`. Only the chosen one
is imported, because a Pi Zero is slow to load what it does not need.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..common.errors import Problem

_FOR_EVERYONE = {
    "sim": "play on a simulated board, in a browser or from a script",
    "setup": "go from a fresh install to a first game, step by step",
    "run": "run the real board",
    "boards": "list the shipped boards, print one to start from, or check your own",
    "config": "print a commented configuration file, or check one",
    "games": "list the stored games, or export them",
    "backup": "write every stored game and the family's choices to one file",
    "restore": "add a backup's games and choices to the board",
    "verify": "check an exported game: its commitment, rolls and moves",
    "doctor": "check this Pi and its board for faults",
    "watch": "show every reed and the dome live, even on a half-built board",
    "selftest": "test the board's pixels, reeds and dome",
    "calibrate": "learn how the board is wired, and write that to the configuration",
    "flash": "put the firmware on a Pico",
    "examples": "copy out example hooks, a player and their tests",
    "odds": "play many computer games to see what a house rule does",
}
_FOR_DEVELOPERS = {
    "train": "train the expert computer player",
    "soak": "play many rough games on the simulator, and check that nothing goes wrong",
    "bench": "measure speed, processor use and memory on this computer",
}
COMMANDS = _FOR_EVERYONE | _FOR_DEVELOPERS


def _listed(heading: str, commands: dict[str, str]) -> str:
    return "\n".join([f"{heading}:", *(f"  {name:<11}{what}" for name, what in commands.items())])


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="trouble-pi",
        description="A controller and simulator for a sensor Trouble board.",
        epilog=_listed("commands", _FOR_EVERYONE)
        + _listed("\n\nfor working on trouble-pi itself", _FOR_DEVELOPERS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"trouble-pi {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, help="one of those below")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, description=summary)
        if words[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            module.arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A player's name may have letters that this terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except Problem as problem:
        print(f"trouble-pi: {problem}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
