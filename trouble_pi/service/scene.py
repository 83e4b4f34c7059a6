"""All that a controller shows at one moment, for pages and scripts to read."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..extend.hooks import Published
from ..show import Frame
from ..show.snapshot import snapshot
from ..show.speech import Utterance
from ..view import View
from ..words import worded
from .controller import Controller
from .log import LogLine, Said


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
