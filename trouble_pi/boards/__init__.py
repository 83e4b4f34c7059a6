"""The board as a value. `file` reads one from a file, and the shipped files lie beside it."""

from .board import COLOURS, HOLE_LIMIT, HOME, SYMBOLS, Board

__all__ = ["COLOURS", "HOLE_LIMIT", "HOME", "SYMBOLS", "Board"]
