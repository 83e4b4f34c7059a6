"""The public events: kept for the live feed, and told to the maker's hooks."""

from collections import deque
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..boards import Board
from ..events import Event
from ..extend.hooks import Hooks
from ..extend.process import Failed, Light, Play
from ..extend.translate import public_events
from ..referee.news import Played

KEPT = 64
_LOAD_S = 5
_PATIENCE_S = 0.5
_LAST_WORDS_S = 1
# They go on rising when the simulator's power is cut, as its pages stay connected.
_numbers = count(1)


class Published(NamedTuple):
    number: int
    event: Event


class Publisher:
    def __init__(self, files: Sequence[Path], board: Board, simulated: bool) -> None:
        self.recent: tuple[Published, ...] = ()
        self.heard: deque[Light | Play | Failed] = deque(maxlen=512)
        """What the hooks have said, for the loop to take."""
        self._hooks = [Hooks(path, board, simulated, self.heard.append) for path in files]
        self._prompt = list(self._hooks)

    def publish(self, played: Played) -> None:
        if events := list(public_events(played)):
            new = (Published(next(_numbers), event) for event in events)
            self.recent = (*self.recent, *new)[-KEPT:]
            for hooks in self._hooks:
                hooks.tell(events, played.after)

    def catch_up(self) -> None:
        """For a virtual clock, which would outrun the hooks. A slow one is waited for only once."""
        self._prompt = [
            one for one in self._prompt if one.catch_up(_PATIENCE_S if one.loaded else _LOAD_S)
        ]

    def close(self, tidily: bool) -> None:
        for hooks in self._hooks:
            hooks.catch_up(_LAST_WORDS_S * tidily)
            hooks.close()
