"""A Raspberry Pi controller and simulator for a sensor Trouble board. See docs/extending.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .extend.running_board import RunningBoard
    from .game.game import Game
    from .rules import Move

__version__ = "0.1.0"
__all__ = ["Game", "Move", "RunningBoard"]


def __getattr__(name: str) -> object:
    """Imported on demand, since every command starts here and a Pi Zero is slow."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".extend.running_board" if name == "RunningBoard" else ".game.game"
    return getattr(import_module(module, __name__), name)
