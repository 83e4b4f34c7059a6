"""`trouble-pi watch`"""

import argparse
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial

from .. import config
from ..diagnosis.dialogue import Ask
from ..diagnosis.watch import Watch, summary
from ..web import start_watch_page
from .selftest import arguments, board_for

__all__ = ["arguments", "run"]


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    loaded = config.load(args.config if args.sim else config.find(args.config), args.board)
    loaded = replace(loaded, hardware=replace(loaded.hardware, half_built=True))
    with ExitStack() as stack:
        devices, prompter = stack.enter_context(board_for(args, loaded, real_time=True))
        watch = Watch(devices, loaded)
        if loaded.companion:
            stack.callback(start_watch_page(loaded, lambda: watch.sight.as_json(), args.sim))
        say = stack.enter_context(_terminal(watch))
        prompter.say("Put a peg in each hole, and press the dome. Ctrl-C ends.", Ask.EVERY_HOLE)
        with suppress(KeyboardInterrupt):
            while True:
                due = watch.step(prompter.now(), say)
                prompter.sleep(max(due - prompter.now(), 0.1))
    print(*summary(watch.sight), sep="\n")
    return 0


@contextmanager
def _terminal(watch: Watch) -> Iterator[Callable[[str], None]]:
    """A grid that redraws itself; or, into a file or a pipe, a line for each change."""
    if not sys.stdout.isatty():
        yield partial(print, flush=True)
        return
    from rich.live import Live

    from ..diagnosis.watch import Screen

    screen = Screen()
    with Live(get_renderable=lambda: screen.drawn(watch.sight), refresh_per_second=10):
        yield screen.lines.append
