"""What a switch is, and reading one however it was typed."""

from collections.abc import Mapping
from typing import NamedTuple

from ..boards import HOLE_LIMIT, Board
from ..common.errors import RulesError

Value = str | bool
_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_COUNTS = [str(count) for count in range(1, HOLE_LIMIT // 4)]


class Switch(NamedTuple):
    """What the configuration, the scripts, the store and the pages need to know of a switch."""

    label: str
    help: str
    choices: Mapping[str, str] = {}
    """Each value with its label. A switch with none is on or off."""
    colours: int = 2
    """How many colours the board must have for it to be changed."""
    counts: bool = False
    """Whether any number of pegs is a value too."""
    handicap: bool = False
    """Whether it can be set for one colour, as `red.goal`."""

    @property
    def values(self) -> tuple[Value, ...]:
        return tuple(self.choices) or (False, True)

    def fits(self, board: Board) -> bool:
        return len(board.colours) >= self.colours

    def read(self, name: str, typed: object) -> Value:
        word = str(typed).strip().lower().replace("_", "-")
        value = _TRUTHS.get(word, word)
        if value not in self.values and not (self.counts and value in _COUNTS):
            allowed = " or ".join(str(choice).lower() for choice in self.values)
            if self.counts:
                allowed = f"{self.values[0]}, or a number of pegs from 1 to {_COUNTS[-1]}"
            raise RulesError(f"{name} cannot be {word[:20]!r}; use {allowed}")
        return value


def written(name: str, value: Value) -> str:
    return f"{name}={str(value).lower()}"
