"""Where work that can block is done: in a thread on a real board, at once on the virtual clock."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def fulfil(future: Future[T], job: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)


class Inline(Executor):
    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        fulfil(future, lambda: fn(*args, **kwargs))
        return future


def thread(name: str) -> Executor:
    return ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)


def aside(told: Future[T], job: Callable[[], T]) -> Future[T]:
    """Do a long job in a thread of its own, which does not hold up the board's stopping."""
    threading.Thread(target=fulfil, args=(told, job), name="upkeep", daemon=True).start()
    return told
