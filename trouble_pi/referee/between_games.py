"""Before a game, who is playing and whether a press would start it; and the end of one."""

from collections.abc import Iterator, Sequence

from ..common.bits import each
from ..game import dice, starts
from ..game.events import Begun, PegLost
from ..game.game import Game, Phase
from ..game.settings import Choice, Settings, choices_on
from ..view import Cue, CueKind, Offer, OfferKind, View
from . import offers
from .cues import Cues
from .offers import Offers
from .reeds import Reeds, Shape

_ASK_AFTER_MS = 3000
_BARE_WIN_MS = 7000
"""How long the end lasts when it leaves no peg to clear away, as when a winner has tidied up."""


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
        counts = (self._short.get(seat, board.pegs) if seat in seats else 0 for seat in board.seats)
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

    @property
    def _lost(self) -> tuple[int, ...]:
        pegs = self._settings.board.pegs
        return tuple(seat for seat, left in sorted(self._short.items()) for _ in range(left, pegs))

    def lost_pegs(self, reeds: Reeds) -> list[PegLost]:
        return [PegLost(reeds.board.colours[seat]) for seat in self._lost]

    def started(self, reeds: Reeds) -> Begun:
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

    def look(self, reeds: Reeds, settings: Settings) -> View:
        seats = _seats(reeds)
        return View(
            settings=settings,
            phase=Phase.SETUP,
            commitment=self._commitment,
            seats=seats,
            turn=starts.first_to_pop(settings.rules, seats, settings.first) if seats else None,
            cues=self._cues(reeds),
            in_place=self.ready(reeds),
            lost=self._lost,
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


class Over:
    """After a win: the celebration, and then clearing the pegs away."""

    def __init__(self, game: Game, secret: bytes, reeds: Reeds, missing: int | None) -> None:
        self._game = game
        self._secret = secret
        self._missing = missing
        self._field = reeds.field
        self._lasts_until = reeds.now if reeds.field else reeds.now + _BARE_WIN_MS
        self.clearing_up = False
        """Whether the players have touched the track, FINISH or the dome since the win."""

    def observe(self, reeds: Reeds) -> None:
        self.clearing_up |= reeds.field != self._field

    def cleared(self, reeds: Reeds) -> bool:
        return not reeds.field and reeds.settled() and reeds.now >= self._lasts_until

    def offers(self, reeds: Reeds) -> Offers:
        """Reeds stuck closed in the field would otherwise keep the board from setting up."""
        field = reeds.field
        offer = [offers.blaming(reeds, field)] if field else []
        untouched = field == self._field and field.bit_count() > 1
        return Offers(far_fetched=offer) if untouched else Offers(offer)

    def look(self, reeds: Reeds, settings: Settings) -> View:
        game, board = self._game, reeds.board
        homes = tuple(reeds.home_count(seat)[0] for seat in board.seats)
        shape = Shape.cleared(board, homes)
        cues = Cues(reeds, shape if self.clearing_up else shape._replace(field=reeds.field), {})
        for seat in game.book.seats if self.clearing_up else ():
            cues.mark(board.home_holes[seat] & ~reeds.full & ~reeds.faulty, CueKind.HOME, seat)
        return View(
            settings=settings,
            phase=Phase.OVER,
            commitment=game.commitment,
            seats=game.book.seats,
            turn=None,
            cues=cues.correct(),
            in_place=reeds.field == self._field,
            game=game,
            secret=self._secret,
            missing=self._missing,
            lost=game.book.lost,
        )

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        yield self._lasts_until
