"""The only place that knows what is legal. It holds no game: positions go in and come out.

`switches` says which rules a game has, `clauses` has a small function for each, and a `Rulebook`
applies those to a `Position`.
"""

from .position import NOBODY, Move, Position
from .rulebook import Rulebook, rulebook
from .switches import Rules

__all__ = ["NOBODY", "Move", "Position", "Rulebook", "Rules", "rulebook"]
