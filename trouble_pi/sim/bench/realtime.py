"""The simulator in real time, between its own thread and the server's."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from random import Random
from typing import Any, TypeVar

from ...common import workers
from ...service import Controller, clock
from ...service.commands import Command
from ...web.source import Scene
from ..simulator import Simulator
from .tools import Pacing, Tools

T = TypeVar("T")
_FRAME_S = 1 / 60
_IDLE_S = 0.1
_LONGEST_STEP_MS = 250


class Bench:
    def __init__(
        self, simulator: Simulator, now: Callable[[], float] = clock, random: Random | None = None
    ) -> None:
        self.watchers: list[Callable[[], None]] = []
        self._sim = simulator
        self._clock = now
        self._tools = Tools(simulator, random or Random())
        self._pacing = Pacing(simulator, self._tools.act)
        self._jobs: deque[Callable[[], None]] = deque()
        self._wake_up = threading.Event()
        self._serial = 0
        self._described: dict[str, Any] = {}
        self._publish()

    # For the server's thread

    @property
    def controller(self) -> Controller:
        return self._sim.controller

    @property
    def scene(self) -> Scene:
        return self._scene

    def _later(self, job: Callable[[], T]) -> Future[T]:
        def published() -> T:
            try:
                return job()
            finally:
                self._publish()

        future: Future[T] = Future()
        self._jobs.append(lambda: workers.fulfil(future, published))
        self._wake_up.set()
        return future

    def submit(self, command: Command) -> Future[None]:
        return self._later(lambda: self._tools.obey(command))

    def act(self, lines: Sequence[str]) -> Future[None]:
        done: Future[None] = Future()
        self._jobs.append(lambda: self._pacing.begin(lines, done))
        self._wake_up.set()
        return done

    def script(self) -> Future[str]:
        return self._later(lambda: self._tools.recording.script(self._sim.view))

    # In the bench's own thread

    def run(self, stopping: threading.Event) -> None:
        reached = self._clock()
        while not stopping.is_set():
            behind = int(self._clock() - reached)
            reached += behind
            # After a laptop's sleep, the board's clock goes on from where it was.
            self.advance(min(behind, _LONGEST_STEP_MS))
            busy = self.controller.frame.rate > 1 or self._pacing.requests
            if self._wake_up.wait(_FRAME_S if busy else _IDLE_S):
                self._wake_up.clear()

    def advance(self, ms: int) -> None:
        """Let this long pass, and then do what the pages have asked."""
        while ms > 0:
            step = self._tools.hands.act(ms)
            self._sim.wait(step)
            self._tools.recording.wait(step)
            ms -= step
        while self._jobs:
            self._jobs.popleft()()
        self._pacing.go_on(self._publish)
        self._publish()

    def _publish(self) -> None:
        sim, described = self._sim, self._tools.describe()
        sim.draw()
        self._tools.recording.look(sim.view)
        if described != self._described:
            self._serial += 1
            self._described = described
            self._numbered = {"type": "bench", "serial": self._serial, **described}
        controller, seen = sim.controller, sim.electronics
        self._scene = Scene(
            sim.view,
            controller.log,
            controller.warning,
            seen.pixels,
            seen.tone,
            sim.time_ms,
            sim.powered,
            self._numbered,
            controller.frame,
            controller.publisher.recent,
        )
        for watcher in tuple(self.watchers):
            watcher()
