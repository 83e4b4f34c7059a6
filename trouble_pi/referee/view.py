"""Everything that the players may know at one moment. The lights and the pages draw from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..rules import Move, Rules
from .cues import Cue
from .events import Popped
from .game import Game
from .offers import Offer
from .setting_up import Choice
from .settings import Settings


@dataclass(frozen=True, eq=False)
class View:
    phase: str
    settings: Settings
    commitment: str
    """In `setup`, the next game's."""
    seats: tuple[int, ...]
    turn: int | None
    full: int
    """The holes whose reeds are closed."""
    faulty: int
    cues: Mapping[int, Cue] = field(default_factory=dict)
    game: Game | None = None
    moves: tuple[Move, ...] = ()
    secret: bytes | None = None
    in_place: bool = False
    """Whether the holes match the position; in `setup`, whether a press would start."""
    can_undo: bool = False
    to_confirm: bool = False
    choice: Choice | None = None
    offer: Offer | None = None
    held_since: float | None = None
    dimmed: bool = False
    blind: bool = False
    """Whether the link to the board is down."""

    @property
    def rules(self) -> Rules:
        return self.game.rules if self.game else self.settings.rules

    @property
    def roll(self) -> Popped | None:
        return self.game.roll if self.game and self.phase != "rolling" else None
