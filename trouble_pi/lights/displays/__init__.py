"""The kinds of pixel display that can sit under the dome."""

from .base import DieDisplay, Piece, Shape
from .counters import Jewel, Ring
from .squares import Matrix5, Matrix8

__all__ = ["DISPLAYS", "DieDisplay", "Piece", "Shape"]

DISPLAYS: dict[str, type[DieDisplay]] = {
    "matrix5": Matrix5,
    "matrix8": Matrix8,
    "jewel": Jewel,
    "ring": Ring,
}
"""By `[die] kind`. The first is the default."""
