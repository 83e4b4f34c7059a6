"""`trouble-pi watch`"""

import argparse
import logging
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial

from rich.columns import Columns
from rich.console import Group
from rich.live import Live
from rich.text import Text

from ..diagnosis.dialogue import Ask
from ..diagnosis.watch import Contact, Sight, Watch
from ..web import start_watch_page
from .selftest import arguments, board_for, configuration

__all__ = ["arguments", "run"]
_KEY = "● closed   ✓ has closed   · not yet"


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    loaded = configuration(args)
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
    print(*_summary(watch.sight), sep="\n")
    return 0


@contextmanager
def _terminal(watch: Watch) -> Iterator[Callable[[str], None]]:
    """A grid that redraws itself; or, into a file or a pipe, a line for each change."""
    if not sys.stdout.isatty():
        yield partial(print, flush=True)
        return
    lines: deque[str] = deque(maxlen=6)
    with Live(get_renderable=lambda: grid(watch.sight, list(lines)), refresh_per_second=10):
        yield lines.append


def grid(sight: Sight, lines: Iterable[str]) -> Group:
    cells = Columns(map(_cell, sight.contacts), equal=True, padding=(0, 2))
    problem = Text(sight.problem or "", "bold yellow")
    return Group(cells, Text(_KEY, "dim"), problem, *map(Text, lines))


def _cell(contact: Contact) -> Text:
    mark, style = ("✓", "green") if contact.closings else ("·", "dim")
    if contact.closed:
        mark, style = "●", "bold reverse"
    return Text(f"{mark} {contact.name or '?':<4}", style)


def _summary(sight: Sight) -> Iterator[str]:
    named = [contact for contact in sight.contacts if contact.name]
    yield f"Seen to close: {sum(bool(contact.closings) for contact in named)} of {len(named)}."
    for words, closed in (("Never closed", False), ("Closed all the time", True)):
        if names := [c.name for c in named if not c.closings and c.closed == closed]:
            yield f"{words}: {', '.join(names)}."
    if strays := [contact.wire for contact in sight.contacts if not contact.name]:
        yield f"Closed, but no hole's: {'; '.join(strays)}. `trouble-pi calibrate` learns these."
