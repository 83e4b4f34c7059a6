"""A switch on each pin, for the simulator."""

from collections.abc import Sequence

from ...simulation import Circuit, Contacts


class Switches(Circuit):
    def __init__(self, contacts: Contacts, count: int) -> None:
        self._contacts = contacts
        self._every = (1 << count) - 1
        self._inverted = 0
        self.faults = {"inverted": []}

    @property
    def active(self) -> int:  # type: ignore[override]
        return self._contacts.closed ^ self._inverted

    def plant(self, fault: str, values: Sequence[int]) -> None:
        self._inverted = self._every
