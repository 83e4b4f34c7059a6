"""The rules of Trouble: pure, and the only place that knows what is legal."""

from ..boards import HOME, Board
from ..common.errors import RulesError
from . import headache, two_dice  # noqa: F401 (each makes itself known to Engine)
from .editions import EDITIONS, SWITCHES, Rules
from .engine import Engine, engine_for
from .state import NOBODY, State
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
