"""The starter: a breadboard, two layers of card and eight bottle caps."""

from . import bom, pictures, sheet

__all__ = ["bom", "pictures", "sheet"]
