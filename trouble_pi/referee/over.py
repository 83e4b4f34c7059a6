"""After a win: the celebration, and then clearing the pegs away."""

from collections.abc import Iterator

from .cues import CueKind, Cues
from .game import Game, Phase
from .offers import Offer, OfferKind
from .reeds import Reeds, Shape
from .view import Progress


class Over:
    def __init__(self, game: Game, secret: bytes) -> None:
        self._game = game
        self._secret = secret
        self._position = Shape.of(game)
        self.clearing_up = False
        """Whether the players have touched anything since the win."""

    def observe(self, reeds: Reeds) -> None:
        self.clearing_up |= not reeds.fits(self._position)

    def offer(self, reeds: Reeds) -> Offer | None:
        # One reed stuck closed in the field would otherwise keep the board from setting up.
        lone = reeds.field.bit_count() == 1
        return Offer(OfferKind.PEGS_ARE_RIGHT, reeds.field) if lone else None

    def progress(self, reeds: Reeds) -> Progress:
        game, board = self._game, reeds.board
        if self.clearing_up:
            cues = Cues(reeds, Shape(0, tuple(reeds.home_count(n)[0] for n in board.seats)), {})
            for seat in game.engine.seats:
                cues.mark(board.home_holes[seat] & ~reeds.full & ~reeds.faulty, CueKind.HOME, seat)
        else:
            cues = Cues(reeds, self._position, game.owners)
        return Progress(
            Phase.OVER,
            game.commitment,
            game.engine.seats,
            None,
            cues.correct(),
            reeds.fits(self._position),
            game,
            secret=self._secret,
        )

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        return reeds.wake_times(reeds.field)
