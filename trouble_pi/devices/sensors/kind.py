"""What a kind of sensor provides: its settings, its scan, its simulation and its self-test."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, choice, number
from ..pins import PinUse
from ..simulation import Circuit, Contacts

if TYPE_CHECKING:
    from ..findings import ReedTest

ACTIVE_KEY = choice(
    "low", "What a sensor's wire does under a peg. A reed to ground is low.", ("low", "high")
)


class OpenDrain(NamedTuple):
    """A pin that is never driven high, so that no fault can short it to a low one."""

    pull_low: Callable[[], object]
    release: Callable[[], object]
    """Leaves it to a weak pull-up, as it is at first."""


class Pins(Protocol):
    """A Pi's pins, real or simulated. An input or output is gpiozero's, with a `state`."""

    def output(self, number: int) -> Any:
        """Driven high until it is set."""

    def input(self, number: int, pull_up: bool = True) -> Any:
        """Pulled up, or else down."""

    def reader(self, number: int) -> Callable[[], int]:
        """The quickest way to read an input that is pulled up."""

    def open_drain(self, number: int) -> OpenDrain: ...

    def pause(self, microseconds: int, since: float) -> None:
        """Wait until this long after a reading of `time.perf_counter`."""

    def load(self, module: str, /) -> Any:
        """Import Blinka's `board`, or a library that is built on it."""


class PartlyRead(Problem):
    """A scan could not read some inputs. It is worth trying again."""

    def __init__(self, why: str, closed: int) -> None:
        super().__init__(why)
        self.closed = closed
        """Of those that it could."""


class PicoScan(NamedTuple):
    """What the Pico's firmware must scan. With no rows, each column is one input."""

    rows: int
    columns: int
    settle_us: int = 0


class SensorKind(ABC):
    """An instance is one board's settings, and a frozen value. Its inputs are numbered from 0."""

    active_high = False
    on_i2c = False
    dome_pin = 3
    """The default that suits it."""

    @classmethod
    @abstractmethod
    def keys(cls, holes: int) -> Keys:
        """Its keys in the configuration, with defaults that suit so many holes."""

    @classmethod
    @abstractmethod
    def configured(cls, values: Values, holes: int) -> Self:
        """Raises Problem, naming the key, if these values cannot serve so many holes.

        The values are those of its own keys, and `board.build`.
        """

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

    def reed_test(self, reeds: Sequence[int], names: Sequence[str], pegs: int) -> "ReedTest":
        from ..findings import ReedTest

        return ReedTest(reeds, names, self.describe)

    @property
    def pico_scan(self) -> PicoScan | None:
        """None if the Pico cannot read it."""
        return None

    @property
    def grid(self) -> tuple[int, int]:
        """Its inputs as rows and columns. A wiring made for one grid means nothing on another."""
        return 1, self.inputs

    @property
    def spares_read_closed(self) -> bool:
        """Whether an input with nothing wired to it does."""
        return False

    def usual_reeds(self, holes: int) -> Sequence[int]:
        """Each hole's input, where no file says."""
        return range(holes)

    def reed_key(self) -> Key:
        """How a hole's input is written under `[wiring.reeds]`."""
        return number(0, "Each hole's input.", 0, self.inputs - 1)

    def written(self, reed: int) -> Any:
        return reed

    def reed(self, written: Any) -> int:
        return int(written)

    def describe(self, reed: int) -> str:
        return f"input {reed}"
