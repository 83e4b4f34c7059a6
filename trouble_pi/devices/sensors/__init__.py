"""The ways in which reeds can be wired to pins."""

from .kind import SensorKind
from .matrix import Matrix

__all__ = ["SENSORS", "SensorKind"]

SENSORS: dict[str, type[SensorKind]] = {"matrix": Matrix}
"""By `[sensors] kind`. The first is the default."""
