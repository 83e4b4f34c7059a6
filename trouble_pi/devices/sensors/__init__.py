"""The ways in which reeds can be wired to pins."""

from .expanders import Expanders
from .kind import SensorKind
from .matrix import Matrix
from .own_pins import OwnPins

__all__ = ["SENSORS", "SensorKind"]

SENSORS: dict[str, type[SensorKind]] = {"matrix": Matrix, "pins": OwnPins, "mcp23017": Expanders}
"""By `[sensors] kind`. The first is the default."""
