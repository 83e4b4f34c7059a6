"""What the referee announces as it happens, for the lights, the buzzer and the log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct

from .events import Event
from .game import Game
from .gestures import DomeFault


class Played(Struct, frozen=True):
    """An event, as the players learn of it: a pop is news only once its face shows."""

    event: Event
    before: Game
    after: Game


def replayed(events: Sequence[Event]) -> Iterator[Played]:
    """A stored game, as it was news."""
    game = Game.replay(events[:1])
    yield Played(events[0], game, game)
    for event in events[1:]:
        before, game = game, game.apply(event)
        yield Played(event, before, game)


class ReedJudged(Struct, frozen=True):
    hole: int
    faulty: bool
    """Whether it is ignored from now on, or believed again."""


class DomeJudged(Struct, frozen=True):
    fault: DomeFault | None


class Signal(StrEnum):
    """Something that does not change the game."""

    LIFT = "lift"
    ROLLING = "rolling"
    REFUSED = "refused"
    MISTAKE = "mistake"
    OFFER = "offer"
    REMINDER = "reminder"
    SETTING = "setting"
    SHUT_DOWN = "shut-down"


News = Played | ReedJudged | DomeJudged | Signal


@dataclass
class Outbox:
    """Where the referee leaves what it has to say, until the controller collects it."""

    journal: list[tuple[bytes, Event]] = field(default_factory=list)
    """Each event with its game's secret. A pop is here before its face shows."""
    news: list[News] = field(default_factory=list)
