"""Everything that the players may know: the view of one moment, and the news of what happens.

The referee makes these. The lights, the sounds, the words, the pages and the scripts read them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from typing import NamedTuple

from msgspec import Struct

from .boards import Board
from .common.bits import mask
from .game.events import Event, Popped
from .game.game import Game, Phase
from .game.news import Played
from .game.settings import Choice, Settings
from .rules import Move, Rules

ROLL_MS = 700
HOLD_MS = 3000
LONG_HOLD_MS = 8000
STALE_MS = 60_000
"""A reed that has been silent for this long may be dead."""


class CueKind(StrEnum):
    SOURCE = "source"
    DESTINATION = "destination"
    BUMP = "bump"
    HOME = "home"
    REMOVE = "remove"
    RESTORE = "restore"
    FAULT = "fault"
    WARP = "warp"
    OWNER = "owner"


class Cue(NamedTuple):
    kind: CueKind
    seat: int | None = None
    """Whose peg it is about."""
    faint: bool = False
    """It is only advice, and holds up nobody."""


class OfferKind(StrEnum):
    LEAVE = "leave"
    PEGS_ARE_RIGHT = "pegs-are-right"
    SHUT_DOWN = "shut-down"
    DROP_OUT = "drop-out"
    JOIN = "join"
    LOST_PEG = "lost-peg"
    PASS = "pass"


@dataclass(frozen=True)
class Offer:
    """What a press would agree to; or if it has `answers`, a peg."""

    kind: OfferKind
    suspects: int = 0
    """The reeds to mark faulty."""
    events: tuple[Event, ...] = ()
    seat: int | None = None
    """The colour that it is about, if it is about one."""
    shows: int = 0
    """The holes to light, besides the suspects."""
    ripe_at: float = -inf
    """Until then it cannot be made, since hands that are still busy would look just the same."""
    answers: tuple[int, ...] = field(default=(), compare=False)
    """The holes in which a peg could say yes. The first is the one that does."""

    @property
    def lit(self) -> int:
        return 1 << self.answers[0] if self.answers else self.suspects | self.shows


class Lesson(StrEnum):
    """One sentence, given the first time that it fits."""

    RACE = "race"
    SIX = "six"
    NO_MOVE = "no_move"
    BUMP = "bump"
    FINISH = "finish"
    MISTAKE = "mistake"
    OFFER = "offer"


class DomeFault(StrEnum):
    CHATTERS = "chatters"
    STUCK = "stuck"


class View(Struct, frozen=True, kw_only=True):
    """There is a new one only when something in it has changed. Any thread may read it."""

    # What the referee's stage knows
    settings: Settings
    phase: Phase
    commitment: str
    """In `setup`, the next game's."""
    seats: tuple[int, ...]
    turn: int | None
    cues: Mapping[int, Cue]
    in_place: bool
    """Whether the pegs would let a pop go ahead; in `setup`, whether a press would start."""
    game: Game | None = None
    moves: tuple[Move, ...] = ()
    asking: str | None = None
    """The computer player that must choose a move, for its own seat or as a hint."""
    seat_stamp: str = ""
    """Names the moment that a wish from a seat on a phone is for."""
    chosen: Move | None = None
    """The move that such a seat has chosen."""
    secret: bytes | None = None
    can_undo: bool = False
    paused: bool = False
    """Whether computers wait for a press before they pop."""
    returning: bool = False
    """Whether the pegs of an undone move have yet to be put back."""
    to_confirm: bool = False
    """Whether a press would count a move that a faulty reed hides."""
    victim_in_hand: bool = False
    """Whether a press would count a bump, though its victim is not in HOME."""
    to_lift: int = 0
    """Holes that must be seen empty before a bump that seems made can count."""
    held_back: tuple[int, str] | None = None
    """A player who has lifted a peg that cannot move, and the name of the rule that says so."""
    missing: int | None = None
    """The seat whose peg has been said to be missing, until every HOME is right again."""
    lost: tuple[int, ...] = ()
    """A seat for each peg that this game is played without; in `setup`, the next one."""
    choice: Choice | None = None
    short: tuple[int, ...] = ()
    """In `setup`, the colours that may have lost a peg."""

    # What the referee knows at every stage
    full: int = 0
    """The holes whose reeds are closed."""
    faulty: int = 0
    offer: Offer | None = None
    waiting: Offer | None = None
    """What a hold will offer once the pegs have been left alone for long enough."""
    waited: bool = False
    """Whether they have been."""
    held_since: float | None = None
    dome_fault: DomeFault | None = None
    dimmed: bool = False
    asleep: bool = False
    """Dark and silent. A board that is asleep is also dimmed."""
    blind: bool = False
    """Whether the sensors cannot be read just now."""
    lessons: tuple[Lesson, ...] = ()
    """Those that are being given now."""
    taught: frozenset[Lesson] = frozenset()

    @property
    def rules(self) -> Rules:
        return self.game.book.rules if self.game else self.settings.rules

    @property
    def board(self) -> Board:
        return self.rules.board

    @property
    def roll(self) -> Popped | None:
        return self.game.roll if self.game and self.phase != Phase.ROLLING else None

    @property
    def lifted(self) -> list[Move]:
        """The open moves whose peg is in somebody's hand."""
        left = mask(self.cued(CueKind.SOURCE)) & ~self.full & ~self.faulty
        return [move for move in self.moves if move.origins(self.board) & left]

    def cued(self, kind: CueKind) -> list[int]:
        """The holes that have this cue, unless it is only advice."""
        return sorted(hole for hole, cue in self.cues.items() if cue.kind == kind and not cue.faint)

    def strays_since(self, before: "View") -> list[int]:
        """The holes whose pegs have only now been told to go."""
        return sorted(set(self.cued(CueKind.REMOVE)) - set(before.cued(CueKind.REMOVE)))


class ReedJudged(Struct, frozen=True):
    hole: int
    faulty: bool
    """Whether it is ignored from now on, or believed again."""


class DomeJudged(Struct, frozen=True):
    fault: DomeFault | None


class Signal(StrEnum):
    """Something that does not change the game."""

    ROLLING = "rolling"
    REFUSED = "refused"
    MISTAKE = "mistake"
    OFFER = "offer"
    REMINDER = "reminder"
    SETTING = "setting"
    SHUT_DOWN = "shut-down"


News = Played | ReedJudged | DomeJudged | Signal
