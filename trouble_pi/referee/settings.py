"""What the players choose, with pegs and dome or on the companion."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..rules import Board, Rules, RulesError
from .events import PERSON, Seated

PLAYERS = (PERSON, "random", "tips", "expert")
NAME_LIMIT = 24


@dataclass(frozen=True)
class Settings:
    """Rules and the first player apply to the next game; the rest at once."""

    board: Board = field(default_factory=Board)
    edition: str = "classic"
    house_rules: Mapping[str, str | bool] = field(default_factory=dict)
    first: int | None = None
    """A seat that starts with no roll-off, or None to follow the rules."""
    players: tuple[str, ...] = (PERSON,) * 4
    names: tuple[str, ...] = ("",) * 4
    hints: bool = False
    change_mind: bool = True
    brightness: int = 60
    mute: bool = False
    idle_minutes: float = 10

    def __post_init__(self) -> None:
        _ = self.rules
        if self.first not in (None, 0, 1, 2, 3):
            raise RulesError("the first player must be one of the four colours")
        if len(self.players) != 4 or not set(self.players) <= set(PLAYERS):
            raise RulesError(f"each seat must be one of {', '.join(PLAYERS)}")
        if not 1 <= self.brightness <= 100:
            raise RulesError("brightness must be from 1 to 100")
        if len(self.names) != 4 or any(len(name) > NAME_LIMIT for name in self.names):
            raise RulesError(f"a name can have at most {NAME_LIMIT} characters")
        if any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in "".join(self.names)):
            raise RulesError("a name cannot hold line breaks or other control characters")

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.edition, self.house_rules, self.board)

    @property
    def seated(self) -> Seated:
        return Seated(self.names, self.players)
