"""What happens in a game. Colours and holes are given by name, as "red" and "T3".

A game is nothing but its stored events, in order. Hooks are told of some of those, and of a few
more that follow from them.
"""

from dataclasses import dataclass, field

from ..boards import is_one_line
from ..common.errors import RulesError
from ..rules import Rules
from ..rules.switches import EVERY_SYMBOL
from ..words import Message

PERSON = "person"
NAME_LIMIT = 24
PLAYER_LIMIT = 120


@dataclass(frozen=True)
class Event:
    @property
    def kind(self) -> str:
        """Such as "popped", for the hook `when_popped`."""
        return type(self).__name__.lower()


# Stored, and told to hooks


@dataclass(frozen=True)
class Popped(Event):
    """A roll. It is stored as the dome goes down, and told of once its face shows."""

    colour: str
    die: int
    second: int | None = None
    """The other die, where there are two."""
    symbol: str | None = None
    """The power die's face, or Headache's dot."""
    loaded: bool = field(default=False, compare=False, repr=False)
    """Whether the simulator set it."""

    def __post_init__(self) -> None:
        for die in self.dice:
            if type(die) is not int or not 1 <= die <= 6:
                raise RulesError(f"a die shows a whole number from 1 to 6, not {die!r:.20}")
        if self.symbol not in (None, *EVERY_SYMBOL):
            raise RulesError(
                f"a symbol is one of {', '.join(EVERY_SYMBOL)}, not {self.symbol!r:.20}"
            )

    @property
    def dice(self) -> tuple[int, ...]:
        return (self.die,) if self.second is None else (self.die, self.second)


@dataclass(frozen=True)
class Moved(Event):
    """A move has counted. To a hook, a free entry is a move too."""

    colour: str
    source: str
    target: str
    bumps: tuple[str, ...] = ()
    """The holes whose pegs it sent HOME."""


class Left(Event):
    """An unfinished game was put aside."""


# Only stored


@dataclass(frozen=True)
class Begun(Event):
    """It brings the board whose names the others use."""

    rules: Rules
    seats: tuple[int, ...]
    first: int | None
    """None when a roll-off decides."""
    commitment: str
    pegs: tuple[int, ...]
    """For each seat, its pegs outside HOME: a head start, or what the simulator set up."""
    continues: str | None = None
    """The commitment of a game that this goes on from, because that one's secret is not here."""
    inherited: int = 0
    """How many of its events, this one included, are that game's."""

    @property
    def set_up(self) -> bool:
        """Whether they are not where the rules put them."""
        return any(self.pegs[seat] != self.rules.head_starts[seat] for seat in self.seats)


@dataclass(frozen=True)
class Seated(Event):
    """Who plays each colour, from now on."""

    names: dict[str, str]
    players: dict[str, str]
    """PERSON, or a computer player's name. It is only text, and may be unknown to this program."""

    def __post_init__(self) -> None:
        for words, limit in ((self.names, NAME_LIMIT), (self.players, PLAYER_LIMIT)):
            if any(len(word) > limit for word in words.values()):
                raise RulesError(Message("refusal.long_name", limit=limit))
            if not all(map(is_one_line, words.values())):
                raise RulesError(Message("refusal.odd_name"))


@dataclass(frozen=True)
class Entered(Event):
    """A free entry."""

    colour: str
    bumps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passed(Event):
    """The player makes none of the pop's moves."""

    colour: str


@dataclass(frozen=True)
class TakenBack(Event):
    """The last move is withdrawn; or with a `colour`, that colour's free entry."""

    undo: bool = False
    """Asked for on the companion, so the pegs were not yet back."""
    colour: str | None = None


@dataclass(frozen=True)
class Hinted(Event):
    """The move that a hint pointed at."""

    colour: str
    source: str
    target: str


@dataclass(frozen=True)
class Regrouped(Event):
    """A change in who plays, or in the pegs that they have."""

    colour: str


class DroppedOut(Regrouped):
    """In a game from an earlier release it may leave one side, which then takes the next place."""


class Joined(Regrouped):
    """This colour plays from now on, starting in HOME."""


class PegLost(Regrouped):
    """This colour gives up one of the pegs in its HOME, and no longer needs it to win."""


class PegMissing(Regrouped):
    """This colour's entry is skipped, since there is no peg to make it with."""


class Ended(Event):
    """Nobody is left to race against, so the game ends with the places that were earned."""


class Resumed(Event):
    """A game that was left is taken up again."""


class Gap(Event):
    """Saving failed about here: events were stored late, or lost to a damaged store."""


STORED: dict[str, type[Event]] = {
    "start": Begun,
    "seats": Seated,
    "pop": Popped,
    "move": Moved,
    "entry": Entered,
    "pass": Passed,
    "withdraw": TakenBack,
    "hint": Hinted,
    "drop-out": DroppedOut,
    "join": Joined,
    "lost-peg": PegLost,
    "missing-peg": PegMissing,
    "end": Ended,
    "leave": Left,
    "resume": Resumed,
    "gap": Gap,
}
"""By the `type` that each has as JSON."""
REGROUPINGS = {"drop-out": DroppedOut, "join": Joined, "lost-peg": PegLost}
"""Those that can be asked for on the companion."""


# Only told to hooks


@dataclass(frozen=True)
class Started(Event):
    """A game begins, or an unfinished one is taken up again."""

    colours: tuple[str, ...]
    rules: str
    resumed: bool


@dataclass(frozen=True)
class Turn(Event):
    """The turn has passed to this colour."""

    colour: str


@dataclass(frozen=True)
class Bumped(Event):
    """A peg of this colour was sent HOME. It follows the move that did it."""

    colour: str
    hole: str
    by: str


@dataclass(frozen=True)
class Withdrawn(Event):
    """This colour's last move was taken back, with any bump."""

    colour: str


@dataclass(frozen=True)
class Won(Event):
    """The game has its winner, though the others may play on for places."""

    colour: str
    colours: tuple[str, ...]
    """With any partner's."""


# Told to hooks, though they change nothing in the game


@dataclass(frozen=True)
class Lifted(Event):
    """A peg has left this hole."""

    hole: str


@dataclass(frozen=True)
class Placed(Event):
    """A peg has entered this hole, rightly or not."""

    hole: str


class Pressed(Event):
    """The dome has gone down, whatever comes of it."""


@dataclass(frozen=True)
class Mistake(Event):
    """In play, pegs have been left in these holes, where they do not belong."""

    holes: tuple[str, ...]


class Mended(Event):
    """Every mistake has been put right, or the game is no longer in play."""


@dataclass(frozen=True)
class Offered(Event):
    """The board has made an offer, such as "drop-out"."""

    offer: str
    colour: str | None
    """If it is about one."""
    hole: str | None
    """Where a peg says yes. With none, a press does."""
