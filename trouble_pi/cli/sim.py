"""`trouble-pi sim`"""

import argparse
import io
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import cast

from .. import config
from ..common import text, workers
from ..common.errors import Problem
from ..extend import names
from ..sim import script
from ..sim.phrases import Unexpected
from ..sim.rigs import RIGS
from ..sim.simulator import Simulator
from ..store.database import user_dir
from ..system import service
from ..testing import Table
from . import flags

_LOOPBACK = "127.0.0.1"


def _port(word: str) -> int:
    if not (word.isascii() and word.isdigit() and len(word) <= 5 and int(word) <= 65535):
        raise argparse.ArgumentTypeError("use a number up to 65535, or 0 for any free port")
    return int(word)


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, help="default: the companion's, or a free one if that is taken")
    add("--no-browser", action="store_true", help="print the address, and open no browser")
    add("--script", metavar="FILE", help="run a script instead; - reads standard input")
    add("--wiring", choices=RIGS, default="gpio", type=str.lower, help="default: gpio")
    add("--hooks", action="append", default=[], metavar="FILE.py", help="your own hooks, to try")
    flags.add_data_dir(parser)
    flags.add_config_and_board(parser)


def run(args: argparse.Namespace) -> int:
    service.start(logging.WARNING)
    loaded = config.load(args.config, args.board)
    hooks = names.hooks_files([*map(str, loaded.hooks), *args.hooks], Path())
    names.check_files(hooks)
    loaded = replace(loaded, hooks=hooks)
    return _run_in_browser(args, loaded) if args.script is None else _run_script(args, loaded)


def _listen(asked: int | None, usual: int) -> socket.socket:
    from ..web.addresses import listen

    try:
        return listen(_LOOPBACK, usual if asked is None else asked)
    except Problem as problem:
        if asked is None:
            return listen(_LOOPBACK, 0)
        raise Problem(f"{problem} Choose another with --port.") from None


def _run_in_browser(args: argparse.Namespace, loaded: config.Config) -> int:
    from ..sim.bench.realtime import Bench
    from ..sim.bench.routes import serve
    from ..web import Launch

    stopping, folder = threading.Event(), args.data_dir or user_dir()
    with (
        _listen(args.port, loaded.companion_port) as listener,
        closing(Simulator(loaded, args.wiring, folder, worker=workers.thread)) as simulator,
    ):
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        url = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(f"The simulator is at {url}")
        if loaded.companion:
            print(f"Its companion is at {url}companion")
        print(f"Games are kept in {folder}. Press Ctrl+C to stop.", flush=True)
        if not args.no_browser:
            # Some browsers do not return until their window is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        serve(Bench(simulator), listener, stopping, Launch(folder, args.board, simulated=True))
    return 0


def _run_script(args: argparse.Namespace, loaded: config.Config) -> int:
    lines: Iterable[str]
    if args.script == "-":
        name = "standard input"
        lines = text.lines(cast(io.BufferedReader, sys.stdin.buffer), script.RECORD_LIMIT)
    else:
        name, lines = args.script, text.read(Path(args.script), script.FILE_LIMIT).split("\n")
    with Table(args.wiring, loaded, args.data_dir, isolated=True) as table:
        try:
            table.run(lines)
        except Unexpected as failure:
            print(f"trouble-pi: {name}: {failure}", file=sys.stderr)
            return 1
        except Problem as problem:
            raise Problem(f"{name}: {problem}") from None
    return 0
