"""What a journal keeps. A game is nothing but these, replayed in order by `Game.apply`."""

from dataclasses import dataclass

from ..rules import Rules

PERSON = "person"


@dataclass(frozen=True)
class Started:
    rules: Rules
    seats: tuple[int, ...]
    first: int | None
    """None when a roll-off decides."""
    commitment: str
    pegs: tuple[int, ...] = (0, 0, 0, 0)
    """Anything but all in HOME is a position set up in the simulator."""


@dataclass(frozen=True)
class Seated:
    """Who sits in each of the four seats, from now on."""

    names: tuple[str, ...]
    players: tuple[str, ...]
    """PERSON, or a kind of computer player."""


@dataclass(frozen=True)
class Popped:
    player: int
    die: int
    symbol: str | None = None
    loaded: bool = False


@dataclass(frozen=True)
class Moved:
    seat: int
    source: int
    target: int
    bumps: tuple[int, ...] = ()


@dataclass(frozen=True)
class Entered:
    """A free entry."""

    seat: int
    bumps: tuple[int, ...] = ()


@dataclass(frozen=True)
class Withdrawn:
    undo: bool = False
    """Asked for on the companion, so the pegs were not yet back."""


@dataclass(frozen=True)
class Hinted:
    seat: int
    source: int
    target: int


@dataclass(frozen=True)
class Left:
    """The players went back to setting up."""


@dataclass(frozen=True)
class Resumed:
    """A game that was left is taken up again."""


@dataclass(frozen=True)
class Gap:
    """Saving failed about here: events were stored late, or lost to a damaged store."""


Event = Started | Seated | Popped | Moved | Entered | Withdrawn | Hinted | Left | Resumed | Gap
