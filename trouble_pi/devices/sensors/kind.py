"""What a kind of sensor provides: its settings, its scan, its simulation and its self-test."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self

from ...keys import Key, Keys, Values, number
from ..pins import PinUse
from ..simulation import Circuit, Contacts
from .reed_test import ReedTest


class Pins(Protocol):
    """A Pi's pins, real or simulated. Each is gpiozero's, with a `state` to read or set."""

    def output(self, number: int) -> Any:
        """Driven high until it is set."""

    def input(self, number: int) -> Any:
        """Pulled up."""

    def pause(self, microseconds: int, since: float) -> None:
        """Wait until this long after a reading of `time.perf_counter`."""


class SensorKind(ABC):
    """An instance is one board's settings, and a frozen value. Its inputs are numbered from 0."""

    @classmethod
    @abstractmethod
    def keys(cls, holes: int) -> Keys:
        """Its keys in the configuration, with defaults that suit so many holes."""

    @classmethod
    @abstractmethod
    def configured(cls, values: Values, holes: int) -> Self:
        """Raises Problem, naming the key, if these values cannot serve so many holes."""

    @property
    @abstractmethod
    def inputs(self) -> int: ...

    @property
    @abstractmethod
    def pins(self) -> Sequence[PinUse]: ...

    @abstractmethod
    def scanner(self, pins: Pins) -> Callable[[], int]:
        """Claim the pins, and give what reads the closed inputs once. The caller debounces."""

    @abstractmethod
    def circuit(self, contacts: Contacts) -> Circuit:
        """The simulated electronics that `scanner` can be run against."""

    def reed_test(self, reeds: Sequence[int], names: Sequence[str], pegs: int) -> ReedTest:
        return ReedTest(reeds, names, self.describe)

    @property
    def grid(self) -> tuple[int, int]:
        """Its inputs as rows and columns. A wiring made for one grid means nothing on another."""
        return 1, self.inputs

    def reed_key(self) -> Key:
        """How a hole's input is written under `[wiring.reeds]`."""
        return number(0, "Each hole's input.", 0, self.inputs - 1)

    def written(self, reed: int) -> Any:
        return reed

    def reed(self, written: Any) -> int:
        return int(written)

    def describe(self, reed: int) -> str:
        return f"input {reed}"
