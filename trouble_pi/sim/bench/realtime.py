"""The simulator in real time, between its own thread and the server's."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from math import inf
from random import Random
from typing import Any, TypeVar

from ...common import workers
from ...common.errors import Problem
from ...game.game import Phase
from ...service import Controller, clock
from ...service.commands import Command
from ...service.scene import Scene
from ...show.speech import Utterance
from ...show.status import waiting_for
from ...view import Signal
from ...web.wording import passage
from ...words import worded
from .. import phrases
from ..simulator import Simulator
from .own_hand import GESTURES, LIFT_MS
from .tools import LONGEST_MS, Tools

T = TypeVar("T")
_FRAME_S = 1 / 60
_IDLE_S = 0.1
_LONGEST_STEP_MS = 250
_PRESS_MS, _RELEASE_MS = 80, 60
_POLL_MS = 10
_ROLL_POLLS = 1000


class Pacing:
    """A request's lines in real time, each no quicker than the board can see a hand."""

    def __init__(self, simulator: Simulator, tools: Tools) -> None:
        self._sim = simulator
        self._tools = tools
        self._do = tools.act
        self._refusals = 0
        self.requests: list[tuple[float, Iterator[float], Future[None]]] = []
        """Each with when it can go on, and the pauses that it has yet to make."""
        simulator.listeners.append(self._hear)

    def _hear(self, news: object) -> None:
        self._refusals += news is Signal.REFUSED

    def begin(self, lines: Sequence[str], done: Future[None]) -> None:
        if done.set_running_or_notify_cancel():
            self.requests.append((-inf, self._pauses(lines), done))

    def go_on(self, before_replying: Callable[[], None]) -> None:
        requests, self.requests = self.requests, []
        for due, pauses, done in requests:
            failure = None
            try:
                if self._sim.now >= due:
                    due = next((self._sim.now + ms for ms in pauses if ms > 0), inf)
            except Exception as error:
                due, failure = inf, error
            if due < inf:
                self.requests.append((due, pauses, done))
                continue
            before_replying()
            if failure:
                done.set_exception(failure)
            else:
                done.set_result(None)

    def _pauses(self, lines: Iterable[str]) -> Iterator[float]:
        waited = 0.0
        for line in lines:
            typed = line.partition("#")[0].split()
            match [word.lower() for word in typed]:
                case ["wait", ms]:
                    pause = phrases.number(ms, "milliseconds", LONGEST_MS - waited)
                    waited += pause
                    yield pause
                case [gesture, *place] if gesture in GESTURES:
                    self._tools.hands.look_again()
                    yield from self._pauses(self._tools.own_hand.lines(gesture, place))
                case ["move", source, target]:
                    tabletop = self._sim.tabletop
                    phrases.check_move(tabletop.board, tabletop.pegs, source, target)
                    self._do(["lift", typed[1]])
                    colour = self._sim.view.board.colours[self._sim.tabletop.hand[-1]]
                    yield 300
                    self._do(["place", typed[2], colour])
                    yield 500
                case ["pop"]:
                    yield from self._pop()
                case ["press"]:
                    yield from self._press()
                case ["release"]:
                    yield from self._release()
                case ["place", hole, *_]:
                    holes = self._sim.view.board.holes_meant(hole)
                    yield max(self._until(one, LIFT_MS) for one in holes)
                    self._do(["place", *typed[1:]])
                case words:
                    self._do([*words[:1], *typed[1:]])

    def _until(self, contact: int, ms: float) -> float:
        """How long until a contact has been as it is for this long, and has stopped bouncing."""
        tabletop = self._sim.tabletop
        return tabletop.changed_at.get(contact, -inf) + ms + tabletop.bounce_ms - tabletop.now

    def _press(self) -> Iterator[float]:
        tabletop = self._sim.tabletop
        if not tabletop.pressed:
            yield self._until(tabletop.dome, _RELEASE_MS)
        if tabletop.pressed:
            raise Problem("the dome is already down; release it first")
        self._do(["press"])

    def _release(self) -> Iterator[float]:
        tabletop = self._sim.tabletop
        if tabletop.pressed:
            yield self._until(tabletop.dome, _PRESS_MS)
            self._do(["release"])
            yield self._until(tabletop.dome, _RELEASE_MS)

    def _pop(self) -> Iterator[float]:
        yield from self._landing()
        sim, refusals = self._sim, self._refusals
        if not sim.powered or sim.view.blind or sim.view.dome_fault:
            raise Problem(
                worded(waiting_for(sim.view)) if sim.powered else "the board is switched off"
            )
        yield from self._press()
        yield from self._release()
        yield from self._landing()
        if self._refusals > refusals:
            raise Problem(f"the board refused that press. {worded(waiting_for(sim.view))}")

    def _landing(self) -> Iterator[float]:
        for _ in range(_ROLL_POLLS):
            if self._sim.powered and self._sim.view.phase == Phase.ROLLING:
                yield _POLL_MS


class Bench:
    def __init__(
        self, simulator: Simulator, now: Callable[[], float] = clock, random: Random | None = None
    ) -> None:
        self.watchers: list[Callable[[], None]] = []
        self._sim = simulator
        self._clock = now
        self._tools = Tools(simulator, random or Random())
        self._pacing = Pacing(simulator, self._tools)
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
            plain = described["remark"] and passage([described["remark"]], holes=False)
            self._numbered = {"type": "bench", "serial": self._serial, "plain": plain, **described}
        speech = sim.controller.speech if sim.powered else Utterance(0, ())
        self._scene = sim.scene._replace(speech=speech, extra=self._numbered)
        for watcher in tuple(self.watchers):
            watcher()
