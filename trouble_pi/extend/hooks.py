"""Telling of events: to the live feed, and to hooks, from which lights and tunes come back."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..boards import Board
from ..events import Event
from ..game.game import Game
from .process import Failed, Heard, NewRunner, ProcessEnded, Runner

BACKLOG = 100
"""How many pops and moves may wait for a slow hook, and no more touches. The oldest are dropped."""
SLOW_S = 30
RESTARTS = 3
KEPT = 64
_LOAD_S = 5
_PATIENCE_S = 0.5
_LAST_WORDS_S = 1
# They go on rising when the simulator's power is cut, as its pages stay connected.
_numbers = count(1)


class Hooks:
    """One file of them. Only `catch_up` waits. `hear` is called in other threads."""

    def __init__(
        self,
        path: Path,
        board: Board,
        simulated: bool,
        runner: NewRunner,
        hear: Callable[[Heard], None],
    ) -> None:
        self._name = path.name
        self._runner = runner
        self._hear = hear
        self._load = ("load_hooks", path, board, simulated)
        self._waiting: deque[tuple[list[Event], Game | None]] = deque(maxlen=2 * BACKLOG)
        self._changed = threading.Condition()
        self._process: Runner | None = None
        self._busy, self._ended = True, False
        self.loaded = False
        threading.Thread(target=self._run, name="hooks", daemon=True).start()

    @property
    def lateness(self) -> str:
        late = f"{self._name} has been busy for {SLOW_S} seconds, and its events are waiting."
        return f"{late} Do long jobs in a thread."

    def tell(self, events: list[Event], game: Game | None) -> None:
        with self._changed:
            if game or len(self._waiting) < BACKLOG:
                self._waiting.append((events, game))
            self._changed.notify_all()

    def catch_up(self, seconds: float) -> bool:
        """Whether it dealt with every event in that time."""
        with self._changed:
            return self._changed.wait_for(
                lambda: self._ended or not (self._busy or self._waiting), seconds
            )

    def close(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()
            if self._process:
                self._process.kill()

    def _run(self) -> None:
        for restarts_left in range(RESTARTS, -1, -1):
            try:
                self._serve()
                break
            except ProcessEnded as ended:
                if self._ended:
                    break
                then = "It is started again." if restarts_left else "The board goes on without it."
                self._hear(Failed(f"{self._name} {ended}. {then}"))
        self.close()

    def _serve(self) -> None:
        self.loaded, self._failed = False, False
        process = self._process = self._runner(self._pass_on)
        if not self._ended:
            self._ask(process, *self._load)
        self.loaded = not self._failed
        while self.loaded:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._waiting or self._ended)
                if self._ended:
                    return
                self._busy, (events, game) = True, self._waiting.popleft()
            self._ask(process, "tell", events, game)

    def _ask(self, process: Runner, *message: object) -> None:
        process.send(*message)
        if not process.wait(SLOW_S):
            self._hear(Failed(self.lateness))
            process.wait(None)

    def _pass_on(self, message: Heard) -> None:
        if isinstance(message, Failed):
            self._failed = True
            what = f"A hook in {self._name} failed" if self.loaded else f"{self._name} did not load"
            message = Failed(f"{what}: {message.why}.")
        self._hear(message)


class Published(NamedTuple):
    number: int
    event: Event


class Publisher:
    def __init__(
        self, files: Sequence[Path], board: Board, simulated: bool, runner: NewRunner
    ) -> None:
        self.recent: tuple[Published, ...] = ()
        self.heard: deque[Heard] = deque(maxlen=512)
        """What the hooks have said, for the loop to take."""
        self._ignoring = False
        self._hooks = [Hooks(path, board, simulated, runner, self.heard.append) for path in files]
        self._prompt = list(self._hooks)

    def publish(self, told: Iterable[Event], game: Game | None = None) -> None:
        """With the game as they leave it, unless they are only the doing of hands."""
        if (events := list(told)) and (game or not self._ignoring):
            new = (Published(next(_numbers), event) for event in events)
            self.recent = (*self.recent, *new)[-KEPT:]
            for hooks in self._hooks:
                hooks.tell(events, game)

    @contextmanager
    def ignoring_hands(self) -> Iterator[None]:
        """While the simulator puts the pegs in place."""
        self._ignoring = True
        try:
            yield
        finally:
            self._ignoring = False

    def catch_up(self, insist: bool) -> None:
        """For a virtual clock, which would outrun the hooks. A slow one is waited for only once."""
        for one in self._prompt if insist else ():
            if not one.catch_up(SLOW_S):
                self._prompt.remove(one)
                raise TimeoutError(one.lateness)
        self._prompt = [
            one for one in self._prompt if one.catch_up(_PATIENCE_S if one.loaded else _LOAD_S)
        ]

    def close(self, tidily: bool) -> None:
        for hooks in self._hooks:
            hooks.catch_up(_LAST_WORDS_S * tidily)
            hooks.close()
