"""What a journal keeps. A game is nothing but these, replayed in order by `Game.apply`.

Each event is declared here alone: its `tag` and its fields are also its JSON.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, ClassVar, NamedTuple, get_args

from ..boards import is_one_line
from ..rules import Rules, RulesError
from ..rules.traits import EVERY_SYMBOL

PERSON = "person"
NAME_LIMIT = 24
PLAYER_LIMIT = 120


class Form(Enum):
    """What a field holds, where its JSON has the board's names in place of numbers."""

    SEAT = auto()
    HOLE = auto()
    SOURCE = auto()
    """A hole, or the HOME of the event's `seat`."""
    HOLES = auto()
    BY_SEAT = auto()


class Json(NamedTuple):
    form: Form
    key: str | None = None
    """If it is not the field's own name."""
    absent: str = ""
    """For BY_SEAT, what a seat that is left out has."""


Seat = Annotated[int, Json(Form.SEAT, "colour")]
Source = Annotated[int, Json(Form.SOURCE, "from")]
Target = Annotated[int, Json(Form.HOLE, "to")]
Holes = Annotated[tuple[int, ...], Json(Form.HOLES)]


@dataclass(frozen=True)
class Event:
    """One stored fact about a game."""

    tag: ClassVar[str]
    kinds: ClassVar[dict[str, type["Event"]]] = {}
    """Every kind of event, by its tag."""

    def __init_subclass__(cls, tag: str) -> None:
        cls.tag, Event.kinds[tag] = tag, cls


@dataclass(frozen=True)
class Started(Event, tag="start"):
    """It brings the board whose names the others use, so the store writes this one by hand."""

    rules: Rules
    seats: tuple[int, ...]
    first: int | None
    """None when a roll-off decides."""
    commitment: str
    pegs: tuple[int, ...] = ()
    """For each seat, its pegs outside HOME: a head start, or what the simulator set up."""

    @property
    def set_up(self) -> bool:
        """Whether they are not where the rules put them."""
        held = dict(enumerate(self.pegs))
        return any(held.get(seat, 0) != self.rules.head_starts[seat] for seat in self.seats)


@dataclass(frozen=True)
class Seated(Event, tag="seats"):
    """Who sits in each seat, from now on."""

    names: Annotated[tuple[str, ...], Json(Form.BY_SEAT)]
    players: Annotated[tuple[str, ...], Json(Form.BY_SEAT, absent=PERSON)]
    """PERSON, or a computer player's name. It is only text, and may be unknown to this program."""

    def __post_init__(self) -> None:
        for words, limit in ((self.names, NAME_LIMIT), (self.players, PLAYER_LIMIT)):
            if any(len(word) > limit for word in words):
                raise RulesError(f"a name can have at most {limit} characters")
            if not all(map(is_one_line, words)):
                raise RulesError("a name cannot hold line breaks or other control characters")


@dataclass(frozen=True)
class Popped(Event, tag="pop"):
    """A roll, which is stored before its face shows."""

    player: Annotated[int, Json(Form.SEAT)]
    die: int
    symbol: str | None = None
    loaded: bool = False
    second: int | None = None
    """The other die, where there are two."""

    def __post_init__(self) -> None:
        if not all(1 <= die <= 6 for die in self.dice) or self.symbol not in (None, *EVERY_SYMBOL):
            raise RulesError(
                f"a pop has a die from 1 to 6, and a symbol of {', '.join(EVERY_SYMBOL)}"
            )

    @property
    def dice(self) -> tuple[int, ...]:
        return (self.die,) if self.second is None else (self.die, self.second)


@dataclass(frozen=True)
class Moved(Event, tag="move"):
    """The move that a roll was spent on."""

    seat: Seat
    source: Source
    target: Target
    bumps: Holes = ()


@dataclass(frozen=True)
class Entered(Event, tag="entry"):
    """A free entry."""

    seat: Seat
    bumps: Holes = ()


@dataclass(frozen=True)
class Withdrawn(Event, tag="withdraw"):
    """The last move is taken back."""

    undo: bool = False
    """Asked for on the companion, so the pegs were not yet back."""
    seat: Annotated[int | None, Json(Form.SEAT, "colour")] = None
    """If it is this colour's free entry that is taken back."""


@dataclass(frozen=True)
class Hinted(Event, tag="hint"):
    """The move that a hint pointed at."""

    seat: Seat
    source: Source
    target: Target


@dataclass(frozen=True)
class DroppedOut(Event, tag="drop-out"):
    """The game goes on without this colour's player.

    In a game from an earlier release it may leave one side, which then takes the next place.
    """

    seat: Seat


@dataclass(frozen=True)
class Joined(Event, tag="join"):
    """This colour plays from now on, starting in HOME."""

    seat: Seat


@dataclass(frozen=True)
class PegLost(Event, tag="lost-peg"):
    """This colour gives up one of the pegs in its HOME, and no longer needs it to win."""

    seat: Seat


@dataclass(frozen=True)
class PegMissing(Event, tag="missing-peg"):
    """This colour's entry is skipped, since there is no peg to make it with."""

    seat: Seat


class Ended(Event, tag="end"):
    """Nobody is left to race against, so the game ends with the places that were earned."""


Regrouping = DroppedOut | Joined | PegLost
REGROUPINGS: tuple[type[Regrouping], ...] = get_args(Regrouping)


class Left(Event, tag="leave"):
    """The players went back to setting up."""


class Resumed(Event, tag="resume"):
    """A game that was left is taken up again."""


class Gap(Event, tag="gap"):
    """Saving failed about here: events were stored late, or lost to a damaged store."""
