"""The rules of Trouble: pure, and the only place that knows what is legal."""

from ..boards import HOME, Board
from ..errors import RulesError
from .editions import EDITIONS, SWITCHES, Rules
from .engine import NOBODY, Engine, State, engine_for
from .steps import Move

__all__ = [
    "EDITIONS",
    "HOME",
    "NOBODY",
    "SWITCHES",
    "Board",
    "Engine",
    "Move",
    "Rules",
    "RulesError",
    "State",
    "engine_for",
]
