"""Before a game: who is playing, and choosing settings with a peg and the dome."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from ..rules import EDITIONS
from ..rules.board import HOME_HOLES, PEGS, SEATS, finish
from .cues import Cue, Cues
from .events import Started
from .game import from_red
from .reeds import Reeds, Shape
from .settings import PLAYERS, Settings
from .timer import Timer

T = TypeVar("T")
Topic = Literal["first", "player", "edition", "brightness", "sound", "hints"]
BRIGHTNESS_STEPS = (20, 40, 60, 80, 100)


class Choice(NamedTuple):
    """What a peg in one of the FINISH holes chooses."""

    topic: Topic
    seat: int


_INNERMOST: tuple[Topic, ...] = ("edition", "brightness", "sound", "hints")
CHOICES = {
    **{finish(seat, 1): Choice("first", seat) for seat in SEATS},
    **{finish(seat, 2): Choice("player", seat) for seat in SEATS},
    **{finish(seat, 4): Choice(topic, seat) for seat, topic in enumerate(_INNERMOST)},
}


def _after(current: T, values: Sequence[T]) -> T:
    return values[(values.index(current) + 1) % len(values)]


def stepped(settings: Settings, choice: Choice) -> Settings:
    """The settings after one press of the dome with a peg on that choice."""
    seat = choice.seat
    match choice.topic:
        case "first":
            return replace(settings, first=None if settings.first == seat else seat)
        case "player":
            players = list(settings.players)
            players[seat] = _after(players[seat], PLAYERS)
            return replace(settings, players=tuple(players))
        case "edition":
            return replace(settings, edition=_after(settings.rules.edition, list(EDITIONS)))
        case "brightness":
            brighter = [step for step in BRIGHTNESS_STEPS if step > settings.brightness]
            return replace(settings, brightness=(brighter or BRIGHTNESS_STEPS)[0])
        case "sound":
            return replace(settings, mute=not settings.mute)
        case "hints":
            return replace(settings, hints=not settings.hints)


def first_player(settings: Settings, seats: Sequence[int]) -> tuple[int, bool]:
    """Who pops first, and whether that is only to open a roll-off."""
    rules = settings.rules
    chosen = settings.first if settings.first in seats else None
    seat = from_red(rules.board, seats)[0] if chosen is None else chosen
    return seat % 2 if rules.two_colours else seat, chosen is None and rules.first == "roll-off"


class SettingUp:
    def __init__(self, reeds: Reeds, timer: Timer) -> None:
        self._reeds = reeds
        self._timer = timer
        # A peg left in FINISH from last week must not turn a press into a change of settings.
        self._cleared = False

    def observe(self) -> None:
        self._cleared = self._cleared or not self._reeds.field

    @property
    def seats(self) -> tuple[int, ...]:
        """The colours with a peg in HOME, believing faulty reeds only when most agree."""
        reeds = self._reeds
        return tuple(
            seat
            for seat in SEATS
            if reeds.home_count(seat)[0] or (reeds.full & HOME_HOLES[seat]).bit_count() >= 3
        )

    @property
    def choice(self) -> Choice | None:
        field = self._reeds.field
        if self._cleared and field.bit_count() == 1:
            return CHOICES.get(field.bit_length() - 1)
        return None

    def shape(self, settings: Settings) -> Shape:
        """Full HOMEs for those who are playing; for everyone while too few are."""
        seats = self.seats
        enough = len(seats) >= (4 if settings.rules.two_colours else 2)
        return Shape(0, tuple(PEGS if seat in seats or not enough else 0 for seat in SEATS))

    @property
    def nearest_shape(self) -> Shape:
        """Each HOME full or empty, whichever it is nearer."""
        full = [seat for seat in self.seats if self._reeds.home_count(seat)[1] > 1]
        return Shape(0, tuple(PEGS if seat in full else 0 for seat in SEATS))

    def ready(self, settings: Settings) -> bool:
        return len(self.seats) >= 2 and self._reeds.fits(self.shape(settings))

    def started(self, settings: Settings, commitment: str) -> Started:
        first, roll_off = first_player(settings, self.seats)
        rules = settings.rules if roll_off else replace(settings.rules, first="chosen")
        return Started(rules, self.seats, None if roll_off else first, commitment)

    def cues(self, settings: Settings) -> dict[int, Cue]:
        reeds = self._reeds
        cues = Cues(reeds, self._timer, self.shape(settings), {})
        if self.choice:
            short = [seat for seat in self.seats if reeds.home_count(seat)[1] == PEGS - 1]
            cues.excuse(reeds.field, short[0] if short else None)
            for seat in short[:1]:
                cues.mark(HOME_HOLES[seat] & ~reeds.full & ~reeds.faulty, "home", seat)
        return cues.correct()
