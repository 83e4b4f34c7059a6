"""Every shape that the holes may rightly take next, and what each would mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..bits import mask
from ..rules import HOME, Board, Move
from .events import Entered, Event, Withdrawn
from .game import Game
from .reeds import Reeds, Shape


@dataclass(frozen=True)
class Outcome:
    """The events that a shape of the holes would mean."""

    events: tuple[Event, ...]
    after: Game
    shape: Shape
    swaps: int = 0
    """Holes that are full before and after, with another peg: each must be seen empty."""
    needs: int = 0
    """Holes that a peg ends on or is bumped from: a faulty one calls for a confirming press."""
    sources: int = 0
    """Holes that a moving peg may have come from."""
    returns_home: int | None = None
    """The seat whose peg goes back to HOME, when an entry is withdrawn."""
    stirs: int = 0
    """Seats whose HOME count must be seen to change, since nothing else tells this apart."""

    def unsighted(self, reeds: Reeds) -> int:
        if reeds.after_gap and not isinstance(self.events[0], Entered):
            return 0
        return self.swaps & ~reeds.faulty & ~reeds.sighted(self.swaps)

    def shown(self, reeds: Reeds) -> bool:
        """Whether the trusted reeds agree that this has happened."""
        if not reeds.fits(self.shape) or self.stirs & ~reeds.stirred:
            return False
        # A peg from a faulty reed makes the holes seem at rest, which wipes out the sighting.
        return bool(self.sources & reeds.faulty) or not self.unsighted(reeds)

    def in_doubt(self, reeds: Reeds, position: Shape) -> bool:
        """Whether a faulty reed hides enough of it that a player must confirm it."""
        if self.needs & reeds.faulty or self.unsighted(reeds):
            return True
        if reeds.fits(position) and not self.stirs:
            return True
        seat = self.returns_home
        return seat is not None and reeds.home_count(seat)[0] < self.shape.homes[seat]


def origins(board: Board, move: Move) -> int:
    """The hole that a move starts from, or those in HOME that it could."""
    return board.home_holes[move.seat] if move.source == HOME else move.carries


def outcomes(game: Game, moves: Iterable[Move], change_mind: bool) -> list[Outcome]:
    """Making one of these moves or any run of these free entries; or changing your mind."""
    if game.to_move:
        return [
            _outcome(game, [game.event_for(move)], move.lands, game.bumps(move)) for move in moves
        ]
    if game.before and change_mind:
        return list(_second_thoughts(game, game.before))
    return _free_entries(game)


def _outcome(game: Game, events: list[Event], needs: int, swaps: Iterable[int]) -> Outcome:
    after, sources = game, 0
    for event in events:
        after = after.apply(event)
        if not isinstance(event, Withdrawn) and after.last_move:
            sources |= origins(game.board, after.last_move)
    shape = Shape.of(after)
    swapped = mask(swaps) & shape.field & Shape.of(game).field
    needs &= shape.field | mask(swaps)
    return Outcome(tuple(events), after, shape, swapped, needs, sources)


def _second_thoughts(game: Game, before: Game) -> Iterator[Outcome]:
    made = game.last_move
    assert made is not None
    bumped = before.bumps(made)
    back = _outcome(game, [Withdrawn()], made.carries | made.lands, bumped)
    yield replace(back, returns_home=made.seat if made.source == HOME else None)
    if before.is_computer(made.seat):
        return
    # Hands may begin the other move before the first is all put back.
    for move in before.moves:
        if move is not made:
            events: list[Event] = [Withdrawn(), before.event_for(move)]
            other = _outcome(game, events, back.needs | move.lands, bumped + before.bumps(move))
            yield replace(other, returns_home=made.seat if made.source == HOME else None)


def _free_entries(game: Game) -> list[Outcome]:
    """Each different end that some run of entries reaches, the shortest runs first."""
    found: list[Outcome] = []
    seen = {(game.state.pegs, game.state.entries)}
    entered_for = {Shape.of(game): 0}
    runs: list[tuple[Game, list[Event], int, tuple[int, ...], int]] = [(game, [], 0, (), 0)]
    for here, events, lands, bumps, seats in runs:
        for entry in here.moves:
            event = here.event_for(entry)
            after = here.apply(event)
            if (after.state.pegs, after.state.entries) in seen:
                continue
            seen.add((after.state.pegs, after.state.entries))
            run = (after, [*events, event], lands | entry.lands, bumps + event.bumps)
            entered = seats | 1 << entry.seat
            runs.append((*run, entered))
            outcome = _outcome(game, *run[1:])
            found.append(
                replace(outcome, stirs=entered & ~entered_for.setdefault(outcome.shape, entered))
            )
    return found
