"""What the pages are served from: a running controller, or something that stands round one."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..extend.hooks import Published
from ..service import Controller
from ..service.commands import Command
from ..service.log import LogLine, Said
from ..show import Frame
from ..show.snapshot import snapshot
from ..show.speech import Utterance
from ..view import View
from ..words import worded


class Scene(NamedTuple):
    """One moment, safe to read in any thread."""

    view: View
    log: tuple[LogLine, ...]
    warning: Said
    writes: int
    pixels: bytes
    tone: int
    speech: Utterance
    spoken: str
    frame: Frame
    """As the controller drew it, which `pixels` may lag behind."""
    events: tuple[Published, ...]
    time_ms: float
    powered: bool = True
    extra: Mapping[str, Any] | None = None
    """One more message, with its `type`, for the feeds that carry it."""

    @classmethod
    def of(cls, it: Controller, time_ms: float) -> "Scene":
        frame, events = it.frame, it.publisher.recent
        told = (it.view, it.log, it.warning, it.writes)
        return cls(*told, frame.pixels, frame.tone, it.speech, it.spoken, frame, events, time_ms)

    @property
    def without_code(self) -> bytes:
        frame = self.frame
        return frame.without_code or frame.pixels if self.powered else bytes(len(self.pixels))

    def state(self, pixels: bytes) -> dict[str, Any]:
        """It is for programs, so its language is the board's whoever asks."""
        warning = worded(self.warning, self.view.settings.language) or None
        rest = {"tone": self.tone, "speech": self.spoken, "power": self.powered, "warning": warning}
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
        return Scene.of(self.controller, self.controller.now - self._began)

    def submit(self, command: Command) -> Future[None]:
        return self.controller.submit(command)
