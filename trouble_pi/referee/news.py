"""What the table announces as it happens, for the lights, the buzzer and the log."""

from dataclasses import dataclass
from typing import Literal

from .events import Event
from .game import Game


@dataclass(frozen=True)
class Played:
    """An event, as the players learn of it: a pop is news only once its face shows."""

    event: Event
    before: Game
    after: Game


@dataclass(frozen=True)
class Notice:
    """Something that does not change the game."""

    kind: Literal[
        "lift",
        "rolling",
        "refused",
        "mistake",
        "offer",
        "setting",
        "faulty",
        "trusted",
        "shut-down",
    ]
    hole: int | None = None


News = Played | Notice
