"""Before a game: who is playing, and whether a press would start it."""

from collections.abc import Iterator, Sequence

from .. import dice
from ..common.bits import each
from . import offers, starts
from .choices import Choice, choices_on
from .cues import Cue, CueKind, Cues
from .events import PegLost, Started
from .game import Phase
from .offers import Offer, OfferKind, Offers
from .reeds import Reeds, Shape
from .settings import Settings
from .view import Progress

_ASK_AFTER_MS = 3000


def _seats(reeds: Reeds) -> tuple[int, ...]:
    """The colours with a peg in HOME, believing faulty reeds only when most agree or all are so."""
    board = reeds.board
    return tuple(
        seat
        for seat, home in enumerate(board.home_holes)
        if reeds.full & home & ~reeds.faulty
        or 2 * (reeds.full & home).bit_count() > board.pegs
        or not home & ~reeds.faulty
    )


def _half_full(reeds: Reeds) -> list[int]:
    return [seat for seat in _seats(reeds) if 2 * reeds.home_count(seat)[1] >= reeds.board.pegs]


class SettingUp:
    def __init__(self, settings: Settings, secret: bytes) -> None:
        """`secret` is the next game's."""
        self._settings = settings
        self._commitment = dice.commitment(secret)
        # A peg left in FINISH from last week must not turn a press into a change of settings.
        self._cleared = False
        self._untried = sum(settings.board.home_holes)
        """HOME holes that have been empty ever since their HOME was short, and so may be dead."""
        self._short: dict[int, int] = {}
        """How many pegs each colour that has lost some will play with."""

    def configure(self, settings: Settings) -> None:
        self._settings = settings

    def as_seen(self, reeds: Reeds) -> Reeds:
        """A peg that is already on START for its head start counts as in the hole that it left."""
        board, full = reeds.board, reeds.full
        for start, home in zip(self._settings.rules.head_starts, board.home_holes, strict=True):
            empty = home & ~full & ~reeds.faulty
            if start & reeds.field and empty and (home & full or board.pegs == 1):
                full ^= start | 1 << max(each(empty), key=reeds.changed.__getitem__)
        return reeds if full == reeds.full else reeds._replace(full=full)

    def observe(self, reeds: Reeds) -> None:
        self._cleared |= not reeds.field
        for seat, home in enumerate(reeds.board.home_holes):
            fewest, most = reeds.home_count(seat)
            if fewest and most < reeds.board.pegs:
                self._untried &= ~(home & (reeds.full | reeds.faulty))
            else:
                self._untried |= home
                self._short.pop(seat, None)

    def play_short(self, reeds: Reeds, seat: int) -> None:
        self._short[seat] = reeds.home_count(seat)[1]

    def choice(self, reeds: Reeds) -> Choice | None:
        if self._cleared and reeds.field.bit_count() == 1:
            return choices_on(reeds.board).get(reeds.field.bit_length() - 1)
        return None

    def _homes(self, reeds: Reeds, seats: Sequence[int]) -> Shape:
        board = reeds.board
        counts = (self._short.get(seat, board.pegs) * (seat in seats) for seat in board.seats)
        return Shape.cleared(board, tuple(counts))

    def shape(self, reeds: Reeds) -> Shape:
        """Full HOMEs for those who are playing; for everyone while too few are."""
        seats = _seats(reeds)
        enough = len(seats) >= self._settings.rules.fewest_colours
        return self._homes(reeds, seats if enough else reeds.board.seats)

    def ready(self, reeds: Reeds) -> bool:
        enough = len(_seats(reeds)) >= self._settings.rules.fewest_colours
        return enough and self.in_place(reeds)

    def in_place(self, reeds: Reeds) -> bool:
        return not reeds.field and reeds.homes_fit(self.shape(reeds))

    def lost_pegs(self, reeds: Reeds) -> list[PegLost]:
        pegs = reeds.board.pegs
        return [
            PegLost(seat) for seat, left in sorted(self._short.items()) for _ in range(left, pegs)
        ]

    def started(self, reeds: Reeds) -> Started:
        """Nobody needs more pegs to win than the colour that has fewest."""
        fewest = min(self._short.values(), default=reeds.board.pegs)
        rules = self._settings.rules.with_goals_at_most(fewest)
        return starts.new(rules, _seats(reeds), self._settings.first, self._commitment)

    def _still_short(self, reeds: Reeds) -> list[int]:
        shape = self.shape(reeds)
        return [seat for seat in _half_full(reeds) if reeds.surplus(shape, seat) < 0]

    def offers(self, reeds: Reeds) -> Offers:
        """Each HOME is taken to be full or empty, whichever it is nearer; or else to be full."""
        board, homes = reeds.board, reeds.board.home_holes
        likely = [
            Offer(OfferKind.LOST_PEG, seat=seat, shows=homes[seat])
            for seat in self._still_short(reeds)
            if not homes[seat] & self._untried and not reeds.field
        ]
        full = _half_full(reeds)
        shape, suspects = self._homes(reeds, [*full, *self._short]), reeds.field
        for seat in board.seats:
            suspects |= reeds.odd_holes(shape, seat)
        if suspects:
            likely.append(offers.blaming(reeds, suspects))
        dead = (homes[n] & ~reeds.full & ~reeds.faulty for n in board.seats if n not in full)
        return Offers(likely, [offers.blaming(reeds, holes) for holes in dead if holes])

    def progress(self, reeds: Reeds) -> Progress:
        seats = _seats(reeds)
        return Progress(
            Phase.SETUP,
            self._commitment,
            seats,
            starts.first_to_pop(self._settings.rules, seats, self._settings.first)
            if seats
            else None,
            self._cues(reeds),
            self.ready(reeds),
            choice=self.choice(reeds),
            short=tuple(self._still_short(reeds)) if self._asking(reeds) else (),
        )

    def _asking(self, reeds: Reeds) -> bool:
        """Whether a short HOME has been left alone for so long that its peg may be lost."""
        return not reeds.field and reeds.now >= reeds.still_since + _ASK_AFTER_MS

    def _cues(self, reeds: Reeds) -> dict[int, Cue]:
        board, shape = reeds.board, self.shape(reeds)
        cues = Cues(reeds, shape, {})
        if self.choice(reeds):
            short = [n for n in board.seats if reeds.home_count(n)[1] == shape.homes[n] - 1]
            cues.excuse(reeds.field, short[0] if short else None)
            for seat in short[:1]:
                cues.mark(board.home_holes[seat] & ~reeds.full & ~reeds.faulty, CueKind.HOME, seat)
        for seat in self._still_short(reeds) if self._asking(reeds) else ():
            if (home := board.home_holes[seat]) & self._untried:
                pegs = home & reeds.full & ~reeds.faulty
                cues.mark(pegs & -pegs, CueKind.SOURCE, seat)
        return cues.correct()

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        if self._still_short(reeds):
            yield reeds.still_since + _ASK_AFTER_MS
