"""A request's lines in real time, each no quicker than the board can see a hand."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from math import inf

from ...errors import Problem
from ...referee.game import Phase
from ...referee.news import Signal
from ...referee.words import waiting_for
from .. import phrases
from ..simulator import Simulator

TIMED = ("wait", "move", "pop")
LONGEST_MS = 20_000
"""Of a hold, and of all the waits in one request."""
_PRESS_MS, _RELEASE_MS, _LIFT_MS = 80, 60, 150
_POLL_MS = 10
_ROLL_POLLS = 1000


class Pacing:
    def __init__(self, simulator: Simulator, do: Callable[[list[str]], None]) -> None:
        """`do` carries out the words of a line that takes no time."""
        self._sim = simulator
        self._do = do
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
            done.set_exception(failure) if failure else done.set_result(None)

    def _pauses(self, lines: Sequence[str]) -> Iterator[float]:
        waited = 0.0
        for line in lines:
            typed = line.partition("#")[0].split()
            match [word.lower() for word in typed]:
                case ["wait", ms]:
                    waited += (pause := phrases.number(ms, "milliseconds", LONGEST_MS - waited))
                    yield pause
                case ["move", _, target]:
                    phrases.holes_meant(self._sim.view.board, target)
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
                    holes = phrases.holes_meant(self._sim.view.board, hole)
                    yield max(self._until(one, _LIFT_MS) for one in holes)
                    self._do(["place", *typed[1:]])
                case words:
                    self._do([*words[:1], *typed[1:]])

    def _until(self, contact: int, ms: float) -> float:
        """How long until a contact has been as it is for this long, and has stopped bouncing."""
        tabletop = self._sim.tabletop
        return tabletop.changed_at.get(contact, -inf) + ms + tabletop.bounce_ms - tabletop.now

    def _press(self) -> Iterator[float]:
        tabletop = self._sim.tabletop
        yield 0 if tabletop.pressed else self._until(tabletop.dome, _RELEASE_MS)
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
            raise Problem(waiting_for(sim.view) if sim.powered else "the board is switched off")
        yield from self._press()
        yield from self._release()
        yield from self._landing()
        if self._refusals > refusals:
            raise Problem(f"the board refused that press. {waiting_for(sim.view)}")

    def _landing(self) -> Iterator[float]:
        for _ in range(_ROLL_POLLS):
            if self._sim.powered and self._sim.view.phase == Phase.ROLLING:
                yield _POLL_MS
