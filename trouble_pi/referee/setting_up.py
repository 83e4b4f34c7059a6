"""Before a game: who is playing, and whether a press would start it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .. import dice
from . import offers
from .choices import Choice, choices_on
from .cues import Cue, CueKind, Cues
from .events import Started
from .game import Phase, from_red
from .offers import Offer
from .reeds import Reeds, Shape
from .settings import Settings
from .view import Progress


def _seats(reeds: Reeds) -> tuple[int, ...]:
    """The colours with a peg in HOME, believing faulty reeds only when most agree."""
    board = reeds.board
    return tuple(
        seat
        for seat, home in enumerate(board.home_holes)
        if reeds.full & home & ~reeds.faulty or 2 * (reeds.full & home).bit_count() > board.pegs
    )


def _full_homes(reeds: Reeds, seats: Sequence[int]) -> Shape:
    return Shape(0, tuple(reeds.board.pegs * (seat in seats) for seat in reeds.board.seats))


class SettingUp:
    def __init__(self, settings: Settings, secret: bytes) -> None:
        """`secret` is the next game's."""
        self._settings = settings
        self._commitment = dice.commitment(secret)
        # A peg left in FINISH from last week must not turn a press into a change of settings.
        self._cleared = False

    def configure(self, now: float, settings: Settings) -> None:
        self._settings = settings

    def observe(self, reeds: Reeds) -> None:
        self._cleared |= not reeds.field

    def choice(self, reeds: Reeds) -> Choice | None:
        if self._cleared and reeds.field.bit_count() == 1:
            return choices_on(reeds.board).get(reeds.field.bit_length() - 1)
        return None

    def shape(self, reeds: Reeds) -> Shape:
        """Full HOMEs for those who are playing; for everyone while too few are."""
        seats = _seats(reeds)
        enough = len(seats) >= self._settings.rules.fewest_colours
        return _full_homes(reeds, seats if enough else reeds.board.seats)

    def ready(self, reeds: Reeds) -> bool:
        enough = len(_seats(reeds)) >= self._settings.rules.fewest_colours
        return enough and reeds.fits(self.shape(reeds))

    def started(self, reeds: Reeds) -> Started:
        seats, rules = _seats(reeds), self._settings.rules
        if self._settings.first not in seats and rules.first == "roll-off":
            return Started(rules, seats, None, self._commitment)
        first = self._first_to_pop(seats)
        return Started(replace(rules, first="chosen"), seats, first, self._commitment)

    def _first_to_pop(self, seats: Sequence[int]) -> int:
        chosen, rules = self._settings.first, self._settings.rules
        seat = from_red(rules.board, seats)[0] if chosen is None or chosen not in seats else chosen
        return seat % 2 if rules.two_colours else seat

    def offer(self, reeds: Reeds) -> Offer | None:
        """Each HOME is taken to be full or empty, whichever it is nearer."""
        full = [seat for seat in _seats(reeds) if 2 * reeds.home_count(seat)[1] >= reeds.board.pegs]
        return offers.for_one_reed(reeds, _full_homes(reeds, full))

    def progress(self, reeds: Reeds) -> Progress:
        seats = _seats(reeds)
        return Progress(
            Phase.SETUP,
            self._commitment,
            seats,
            self._first_to_pop(seats) if seats else None,
            self._cues(reeds),
            self.ready(reeds),
            choice=self.choice(reeds),
        )

    def _cues(self, reeds: Reeds) -> dict[int, Cue]:
        board, shape = reeds.board, self.shape(reeds)
        cues = Cues(reeds, shape, {})
        if self.choice(reeds):
            short = [n for n in board.seats if reeds.home_count(n)[1] == shape.homes[n] - 1]
            cues.excuse(reeds.field, short[0] if short else None)
            for seat in short[:1]:
                cues.mark(board.home_holes[seat] & ~reeds.full & ~reeds.faulty, CueKind.HOME, seat)
        return cues.correct()

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        return reeds.wake_times(reeds.unexpected(self.shape(reeds)))
