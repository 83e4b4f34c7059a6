"""What the pages are served from: a real board, or the simulator's bench."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from ..errors import Problem
from ..referee.settings import Settings
from ..referee.view import View
from ..service import Controller
from ..service.controller import LogLine
from ..store.records import Record

T = TypeVar("T")


class Rolling(Problem):
    """Putting a game aside now would let its history show the roll before the dome does."""


class Scene(NamedTuple):
    """One moment, safe to read in any thread."""

    view: View
    log: tuple[LogLine, ...]
    warning: str | None
    pixels: bytes
    tone: int
    time_ms: float
    powered: bool = True
    bench: dict[str, Any] | None = None


def refuse_while_rolling(view: View) -> None:
    if view.phase == "rolling":
        raise Rolling("the die is still rolling; try again when it has landed")


class PageSource:
    """Every method may be called from the server's thread, and none of them waits."""

    watchers: list[Callable[[], None]]
    """Called in the board's own thread when the scene may have changed."""

    @property
    def controller(self) -> Controller:
        raise NotImplementedError

    @property
    def scene(self) -> Scene:
        raise NotImplementedError

    def submit(self, job: Callable[[Controller], T]) -> Future[T]:
        raise NotImplementedError

    def configure(self, change: Callable[[Settings], Settings]) -> Future[None]:
        return self.submit(lambda board: board.table.configure(change(board.table.settings)))

    def undo(self) -> Future[None]:
        return self.submit(lambda board: board.table.undo())

    def leave(self) -> Future[None]:
        def job(board: Controller) -> None:
            refuse_while_rolling(board.view)
            board.table.leave()

        return self.submit(job)

    def resume(self, record: Record) -> Future[None]:
        def job(board: Controller) -> None:
            refuse_while_rolling(board.view)
            board.resume(record)

        return self.submit(job)


class ControllerSource(PageSource):
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._began = controller.now
        self.watchers = controller.watchers

    @property
    def controller(self) -> Controller:
        return self._controller

    @property
    def scene(self) -> Scene:
        board, frame = self._controller, self._controller.frame
        elapsed = board.now - self._began
        return Scene(board.view, board.log, board.warning, frame.pixels, frame.tone, elapsed)

    def submit(self, job: Callable[[Controller], T]) -> Future[T]:
        # The view catches up between commands, and a caller's next look must find it done.
        done = self._controller.submit(job)
        seen = self._controller.submit(lambda _: done.result())
        seen.add_done_callback(lambda _: done.cancel())
        return seen
