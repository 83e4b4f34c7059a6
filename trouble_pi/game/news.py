"""An event as the players learn of it, and what hooks are told of it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ..common.bits import each
from ..rules import Move
from . import events
from .events import Event
from .game import Game


class Played(Struct, frozen=True):
    """A pop is news only once its face shows."""

    event: Event
    before: Game
    after: Game

    @property
    def move(self) -> Move | None:
        """If it is a move or a free entry."""
        made = isinstance(self.event, events.Moved | events.Entered)
        return self.after.last_move if made else None

    @property
    def victims(self) -> list[tuple[int, int]]:
        """The seat and the hole of each peg that it sent HOME."""
        holes = each(self.move.victims if self.move else 0)
        return [(self.before.owners[hole], hole) for hole in holes]

    @property
    def gives_a_place(self) -> bool:
        return self.after.position.places != self.before.position.places

    def withdraws(self, standing: Iterable[int]) -> int:
        """Which of the standing moves a withdrawal takes back. Each is given by its peg's seat."""
        assert isinstance(self.event, events.TakenBack)
        whose = None if self.event.colour is None else self.after.board.seat(self.event.colour)
        return max(at for at, seat in enumerate(standing) if whose in (None, seat))

    def for_hooks(self) -> Iterator[Event]:
        event, before, after, board = self.event, self.before, self.after, self.after.board
        begins = isinstance(event, events.Begun | events.Resumed)
        if begins:
            yield events.Started(after.colours, after.rules, isinstance(event, events.Resumed))
        elif isinstance(event, events.Popped | events.Left):
            yield event
        elif move := self.move:
            yield events.Moved(move.colour, move.source, move.target, move.bumps)
            for seat, hole in self.victims:
                yield events.Bumped(board.colours[seat], board.names[hole], move.colour)
        elif isinstance(event, events.TakenBack) and event.colour:
            yield events.Withdrawn(event.colour)
        elif isinstance(event, events.TakenBack) and before.made:
            yield events.Withdrawn(before.made.colour)
        if after.places and not before.places:
            winners = after.colours_of(after.winners)
            yield events.Won(winners[0], winners)
        if after.turn and (begins or after.turn != before.turn):
            yield events.Turn(after.turn)


def replayed(stored: Sequence[Event]) -> Iterator[Played]:
    """A stored game, as it was news."""
    game = Game.replay(stored[:1])
    yield Played(stored[0], game, game)
    for event in stored[1:]:
        before, game = game, game.after(event)
        yield Played(event, before, game)
