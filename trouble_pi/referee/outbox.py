"""Where the table leaves what it has to say, until the service collects it."""

from dataclasses import dataclass, field

from .events import Event
from .news import News


@dataclass
class Outbox:
    journal: list[tuple[bytes, Event]] = field(default_factory=list)
    """Each event with its game's secret. A pop is here before its face shows."""
    news: list[News] = field(default_factory=list)
