"""Prompting a real maker, on the terminal and in real time."""

import time
from collections.abc import Callable

from ..service import clock
from .dialogue import Ask


class TerminalPrompter:
    def __init__(self, each_pass: Callable[[], None] = lambda: None) -> None:
        self._each_pass = each_pass

    def now(self) -> float:
        return clock()

    def sleep(self, ms: float) -> None:
        self._each_pass()
        time.sleep(ms / 1000)

    def say(self, words: str, asking: Ask | None = None) -> None:
        if words or not asking:
            print(words, flush=True)
