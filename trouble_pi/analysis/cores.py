"""Spreads a match's games over the machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from ..errors import Problem
from .match import Match, Tally, tally

BATCH = 100
"""Games that a core takes at a time, few enough that Ctrl-C does not wait long."""
MOST_JOBS = 61
"""Windows cannot wait on more processes."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_JOBS)


def run_match(
    match: Match, games: int, seed: int, jobs: int, advance: Callable[[int], None]
) -> Tally:
    """Play a match in `jobs` processes, telling `advance` of the games as they are finished."""
    batches = [range(first, min(first + BATCH, games)) for first in range(0, games, BATCH)]
    total = Tally(len(match.kinds))
    with _tallies(partial(tally, match, seed), batches, min(jobs, len(batches))) as parts:
        for part in parts:
            total.add(part)
            advance(part.games)
    return total


@contextmanager
def _tallies(
    work: Callable[[range], Tally], batches: list[range], jobs: int
) -> Iterator[Iterator[Tally]]:
    if jobs == 1:
        yield map(work, batches)
        return
    # Windows and macOS can only spawn, and forking is unsafe beside the progress bar's thread.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        yield _a_few_at_a_time(pool, work, batches, 4 * jobs)
    except BrokenExecutor:
        raise Problem("a process that was playing games was killed; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _a_few_at_a_time(
    pool: Executor, work: Callable[[range], Tally], batches: list[range], ahead: int
) -> Iterator[Tally]:
    """`Executor.map` would queue every batch at once, and be seconds slow to cancel them."""
    queued: deque[Future[Tally]] = deque()
    for batch in batches:
        with _interrupts_held():
            queued.append(pool.submit(work, batch))
        if len(queued) == ahead:
            yield queued.popleft().result()
    yield from (future.result() for future in queued)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so a Ctrl-C while they start cannot make them print tracebacks."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it: a pool's workers would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
