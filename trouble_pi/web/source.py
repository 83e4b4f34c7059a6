"""What the pages are served from: a running controller, or something that stands round one."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple, Protocol

from ..service import Controller
from ..service.commands import Command
from ..service.scene import Scene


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
