"""The progress bar of the long-running commands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


@contextmanager
def games_bar(doing: str, games: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to tell of finished games. The bar shows only on a terminal."""
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        # Only what is bound for the terminal is to be printed above the bar.
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as bar:
        yield partial(bar.advance, bar.add_task(doing, total=games))
