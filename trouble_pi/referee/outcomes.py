"""Every shape that the holes may rightly take next, and what each would mean."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..common.bits import each, mask
from ..rules import HOME, Board, Move
from .events import Entered, Event, Moved, Withdrawn
from .game import Game
from .reeds import Reeds, Shape


@dataclass(frozen=True)
class Outcome:
    """The events that a shape of the holes would mean."""

    events: tuple[Event, ...]
    after: Game
    shape: Shape
    swaps: int
    """Holes that are full before and after, with another peg: each must be seen empty."""
    needs: int
    """Holes that a peg ends on or is bumped from: a faulty one calls for a confirming press."""
    sources: int
    """Holes that a moving peg may have come from."""
    gains: tuple[int, ...]
    """How many pegs each HOME would gain."""
    proofs: tuple[int, ...]
    """The seats whose HOME must be seen to gain them, or a peg may only be in the hand."""
    stirs: tuple[int, ...]
    """The seats whose HOME must be seen to change, where a victim enters too and so gains none."""
    victims: tuple[tuple[int, int], ...]
    """The seat and hole of each peg that it sends HOME."""
    moves: tuple[Move, ...]
    has_twin: bool = False
    """Whether another has the same shape, as when one peg can bump either of two."""

    @property
    def withdraws(self) -> bool:
        return isinstance(self.events[0], Withdrawn)

    def unsighted(self, reeds: Reeds) -> int:
        if reeds.after_gap and not (self.has_twin or isinstance(self.events[0], Entered)):
            return 0
        unsighted = self.swaps & ~reeds.faulty & ~reeds.sighted(self.swaps)
        # Only the victim's arrival in HOME tells a quick swap from a knock on the table.
        if any(reeds.gained(seat) < self.gains[seat] for seat in self.proofs):
            return unsighted
        return unsighted & ~reeds.opened_since_lifting(self.swaps, self.sources)

    def untouched_victims(self, reeds: Reeds) -> int:
        """The holes of those that have been seen neither to leave nor to reach HOME."""

        def touched(seat: int, hole: int) -> bool:
            came_out_again = seat in self.stirs and reeds.stirred >> seat & 1
            left = reeds.sighted(1 << hole & ~reeds.faulty)
            return bool(left or reeds.gained(seat) > 0 or came_out_again)

        return mask(hole for seat, hole in self.victims if not touched(seat, hole))

    def doubtful_entries(self, reeds: Reeds) -> list[Move]:
        """Those whose own HOME has not been seen to lose a peg."""
        entries = (move for move in self.moves if move.source == HOME)
        return [move for move in entries if self.gains[move.seat] < 0 <= reeds.gained(move.seat)]

    def proved(self, reeds: Reeds) -> bool:
        """Whether the HOMEs have changed as they should, where nothing else tells this apart."""

        def gained(seat: int) -> bool:
            enough = reeds.gained(seat) >= self.gains[seat]
            return enough and reeds.settled(reeds.board.home_holes[seat])

        def still_home(seat: int) -> bool:
            return (
                self.gains[seat] < 0 <= reeds.gained(seat) and reeds.surplus(self.shape, seat) > 0
            )

        if self.swaps and any(map(still_home, reeds.board.seats)):
            return False
        stirred = all(reeds.stirred >> seat & 1 or reeds.gained(seat) for seat in self.stirs)
        return stirred and all(map(gained, self.proofs))

    def home_misfit(self, reeds: Reeds) -> int:
        """How many of the HOMEs that it changes show nothing of that."""
        return sum(
            gain * reeds.gained(seat) <= 0 and reeds.surplus(self.shape, seat) != 0
            for seat, gain in enumerate(self.gains)
            if gain
        )

    def in_doubt(self, reeds: Reeds, position: Shape) -> bool:
        """Whether a faulty reed hides enough of it that a player must confirm it."""
        # A peg from a faulty reed makes the holes seem at rest, which wipes out the sighting.
        if self.needs & reeds.faulty or (self.sources & reeds.faulty and self.unsighted(reeds)):
            return True
        return self.shape.field != position.field and not reeds.amiss(position)


def origins(board: Board, move: Move) -> int:
    """The hole that a move starts from, or those in HOME that it could."""
    return board.home_holes[move.seat] if move.source == HOME else move.carries


class _Run(NamedTuple):
    """Some events in a row, and where they lead."""

    game: Game
    events: tuple[Event, ...] = ()
    needs: int = 0
    sources: int = 0
    made: tuple[Move, ...] = ()
    withdrawn: tuple[Move, ...] = ()

    def making(self, move: Move) -> "_Run":
        event = self.game.event_for(move)
        return self._replace(
            game=self.game.apply(event),
            events=(*self.events, event),
            needs=self.needs | move.lands,
            sources=self.sources | origins(self.game.board, move),
            made=(*self.made, move),
        )

    def withdrawing(self, move: Move) -> "_Run":
        return self._replace(
            game=self.game.apply(Withdrawn()),
            events=(*self.events, Withdrawn()),
            needs=self.needs | move.carries | move.lands,
            withdrawn=(*self.withdrawn, move),
        )


def outcomes(game: Game, moves: Sequence[Move], change_mind: bool) -> list[Outcome]:
    """Making these moves or any run of these free entries; or changing your mind."""
    runs = _moves(game, moves, change_mind) if game.to_move or game.before else _free_entries(game)
    was = Shape.of(game)
    found = [_outcome(game, was, run) for run in runs]
    shapes = Counter(one.shape for one in found)
    return [
        replace(one, has_twin=True) if shapes[one.shape] > 1 else one
        for one in found
        if not (one.withdraws and one.shape == was)
    ]


def _moves(game: Game, moves: Sequence[Move], change_mind: bool) -> Iterator[_Run]:
    """Each other position that this pop can lead to, by the fewest events.

    Hands may begin the second die's move before the first is made, and another move before the
    last is all put back.
    """
    by_hand = not (game.roll and game.is_computer(game.roll.player))
    runs, seen = [_Run(game)], {game.state.pegs}
    for run in runs:
        here = run.game
        following = here.moves if by_hand and here.to_move else ()
        onward = [run.making(move) for move in (following if run.events else moves)]
        if here.before and here.made and len(run.withdrawn) == len(run.events):
            back = run.withdrawing(here.made)
            if change_mind:
                onward.append(back)
            elif not run.events:
                onward += map(back.making, further_moves(game))
        for one in onward:
            if one.game.state.pegs not in seen:
                seen.add(one.game.state.pegs)
                runs.append(one)
                yield one


def further_moves(game: Game) -> list[Move]:
    """Other moves for the peg just moved. A tap on the way to one can pass for the move made."""
    made, before = game.made, game.before
    if not (made and before) or before.bumps(made) or before.is_computer(before.state.turn):
        return []
    same_peg = (m for m in before.moves if (m.seat, m.source) == (made.seat, made.source))
    return [move for move in same_peg if move is not made]


def _free_entries(game: Game) -> list[_Run]:
    """Each different end that some run of entries reaches, the shortest runs first."""
    runs, seen = [_Run(game)], {(game.state.pegs, game.state.entries)}
    for run in runs:
        for one in map(run.making, run.game.moves):
            if (end := (one.game.state.pegs, one.game.state.entries)) not in seen:
                seen.add(end)
                runs.append(one)
    return runs[1:]


def _outcome(game: Game, was: Shape, run: _Run) -> Outcome:
    after, owners = run.game, game.owners
    # A winning move must be seen in its lane, though the lane is ignored from then on. Any pegs
    # that it sweeps off the track are asked for afterwards.
    swept = after.swept & ~game.swept
    shape = Shape.of(after)._replace(watched=was.watched & ~swept)
    if swept:
        theirs = [owners.get(hole, after.state.places[-1]) for hole in each(swept)]
        shape = shape._replace(homes=tuple(n - theirs.count(s) for s, n in enumerate(shape.homes)))
    swapped = mask(hole for hole, seat in after.owners.items() if owners.get(hole, seat) != seat)
    gains = tuple(new - old for old, new in zip(was.homes, shape.homes, strict=True))
    going_home = {owners[hole] for hole in each(swapped)} | {move.seat for move in run.withdrawn}
    entries = [event for event in run.events if isinstance(event, Entered)]
    stirs = (e.seat for e in entries for h in e.bumps if gains[owners.get(h, e.seat)] <= 0)
    bumped = [h for event in run.events if isinstance(event, Moved | Entered) for h in event.bumps]
    # A move that is withdrawn and made another way may bump a peg that is already HOME.
    own = {move.target for move in run.withdrawn}
    return Outcome(
        run.events,
        after,
        shape,
        swapped,
        run.needs & (shape.field | mask(bumped)),
        run.sources,
        gains,
        tuple(seat for seat in sorted(going_home) if gains[seat] > 0),
        tuple(stirs),
        tuple((owners[hole], hole) for hole in bumped if hole in owners and hole not in own),
        run.made,
    )
