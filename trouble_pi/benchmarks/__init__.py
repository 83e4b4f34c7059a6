"""Benchmarks. Each part gives rows of a measure, its figure and its target."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def met(self) -> bool:
        too_high = self.most is not None and self.value > self.most
        return not too_high and not (self.least is not None and self.value < self.least)
