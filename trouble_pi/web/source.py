"""What the pages are served from: a running controller, or something that stands round one."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..extend.hooks import Published
from ..service import Controller
from ..service.commands import Command
from ..service.log import LogLine
from ..show import Frame
from ..show.snapshot import snapshot
from ..view import View
from ..words import worded


class Scene(NamedTuple):
    """One moment, safe to read in any thread."""

    view: View
    log: tuple[LogLine, ...]
    warning: str | None
    pixels: bytes
    tone: int
    time_ms: float
    powered: bool = True
    extra: Mapping[str, Any] | None = None
    """One more message, with its `type`, for the feeds that carry it."""
    frame: Frame | None = None
    """As the controller drew it, which `pixels` may lag behind."""
    events: tuple[Published, ...] = ()

    @property
    def without_code(self) -> bytes:
        frame = self.frame if self.powered else None
        return frame.without_code or frame.pixels if frame else bytes(len(self.pixels))

    def state(self, pixels: bytes) -> dict[str, Any]:
        rest = {"tone": self.tone, "power": self.powered, "warning": self.warning}
        return snapshot(self.view, pixels, self.time_ms) | rest


class Launch(NamedTuple):
    """How the program was started, so far as its configuration does not say."""

    data_dir: Path | None = None
    board: str | None = None
    simulated: bool = False


class PageSource(Protocol):
    """Every member may be used from the server's thread, and none of them waits."""

    watchers: list[Callable[[], None]]
    """Called in the controller's own thread when the scene may have changed."""

    @property
    def controller(self) -> Controller: ...

    @property
    def scene(self) -> Scene: ...

    def submit(self, command: Command) -> Future[None]: ...


class ControllerSource:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.watchers = controller.watchers
        self._began = controller.now

    @property
    def scene(self) -> Scene:
        it, frame = self.controller, self.controller.frame
        seen = (
            it.view,
            it.log,
            worded(it.warning) or None,
            frame.pixels,
            frame.tone,
            it.now - self._began,
        )
        return Scene(*seen, frame=frame, events=it.publisher.recent)

    def submit(self, command: Command) -> Future[None]:
        return self.controller.submit(command)
