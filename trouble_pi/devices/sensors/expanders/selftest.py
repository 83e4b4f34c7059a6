"""The expanders' part of the self-test."""

from collections.abc import Iterator

from ...findings import Finding
from ..reed_test import LevelTest


class ExpanderTest(LevelTest):
    def stuck(self, closed: int) -> Iterator[Finding]:
        """Spare inputs are pulled up, which for active-high sensors is closed."""
        used = self.inputs(range(len(self.reeds)))
        return super().stuck(closed & used if self.active_high else closed)
