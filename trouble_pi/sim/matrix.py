"""The 8×8 diode matrix: which columns are pulled low when some rows are."""

from ..devices import Wiring
from .faults import MatrixFaults
from .tabletop import Tabletop

RISE_US = 20
"""How long a released column stays low, on the Pi's weak internal pull-ups."""


class Matrix:
    def __init__(self, tabletop: Tabletop, wiring: Wiring) -> None:
        self._tabletop = tabletop
        self._wiring = wiring
        self._contacts = self._closed = 0
        self._low_rows = 0
        self._pulled = self._rising = 0
        self._risen_us = 0
        self._changed_at = 0.0
        self.faults: MatrixFaults | None = None
        self.low_columns = 0
        """The columns that read low, one bit each."""

    @property
    def closed(self) -> int:
        """The closed reeds, as bit `8 * row + column`."""
        contacts = self._tabletop.contacts()
        if contacts != self._contacts:
            self._contacts, self._closed = contacts, self._wiring.matrix(contacts)
        return self._closed

    @property
    def dome_closed(self) -> bool:
        return bool(self._tabletop.contacts() >> self._tabletop.dome)

    def drive_row(self, row: int, low: bool) -> None:
        now = self._tabletop.now
        if now >= self._changed_at + 1:
            self._rising = 0
        self._changed_at = now
        self._low_rows = self._low_rows & ~(1 << row) | low << row
        pulled = self._pull()
        if released := self._pulled & ~pulled:
            self._rising, self._risen_us = self._rising | released, 0
        self._pulled, self.low_columns = pulled, pulled | self._rising

    def _pull(self) -> int:
        """The diodes let a low row pull only the columns of its own closed reeds."""
        if self.faults:
            return self.faults.low_columns(self.closed, self._low_rows)
        rows, columns = self._low_rows, 0
        while rows:
            row = rows.bit_length() - 1
            rows ^= 1 << row
            columns |= self.closed >> 8 * row & 0xFF
        return columns

    def pause(self, microseconds: int) -> None:
        """Time too short for the clock to show passes within a scan."""
        self._risen_us += microseconds
        if self._risen_us >= RISE_US:
            self._rising, self.low_columns = 0, self._pulled
