"""What a game is waiting for the pegs to do, and what the reeds show of that."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from ..common.bits import each, mask
from ..rules import HOME, Move
from .events import Popped, Withdrawn
from .game import Game
from .outcomes import Outcome, further_moves, origins, outcomes
from .reeds import Reeds, Shape


@dataclass(frozen=True, eq=False)
class Awaited:
    """A value, so what it works out never goes stale: any change makes a new one."""

    game: Game
    change_mind: bool
    returning: bool = False
    """Whether the pegs of an undone move have yet to be put back."""
    choice: Move | None = None
    """The move that a computer seat has chosen."""
    rolling: Popped | None = None
    """A pop whose face is not yet shown."""

    @cached_property
    def position(self) -> Shape:
        return Shape.of(self.game)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Of a computer seat's moves, only the one that it chose."""
        game = self.game
        if self.rolling:
            return ()
        if game.to_move and game.is_computer(game.state.turn) and len(game.moves) > 1:
            return (self.choice,) if self.choice else ()
        return game.moves

    @cached_property
    def owed(self) -> tuple[Move, ...]:
        """The moves that play cannot go on without one of. A person may decline a free entry."""
        game = self.game
        return tuple(move for move in self.moves if game.to_move or game.is_computer(move.seat))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        if self.rolling:
            return []
        game = self.game
        found = outcomes(game, self.moves, self.change_mind)
        if self.returning and game.last_move:
            undone = game.apply(game.event_for(game.last_move)).state.pegs
            return [one for one in found if one.after.state.pegs != undone]
        return found

    @cached_property
    def unseen_swaps(self) -> int:
        """Holes whose peg can be swapped with the track still looking as it was.

        An entry that bumps does that, and so does a bump that is being taken back.
        """
        field = self.position.field
        alike = (one for one in self.outcomes if one.withdraws or one.shape.field == field)
        return mask(hole for outcome in alike for hole in each(outcome.swaps))

    @property
    def pop_is_due(self) -> bool:
        return not (self.rolling or self.game.over or self.game.to_move or self.owed)

    @property
    def can_undo(self) -> bool:
        return bool(self.change_mind and self.game.before and not (self.rolling or self.returning))

    def misplaced(self, reeds: Reeds) -> int:
        """After an undone bump, the hole that still holds the bumper's peg."""
        move = self.game.last_move
        if not self.returning or move is None or move.target not in self.game.owners:
            return 0
        hole = 1 << move.target & ~reeds.faulty
        if reeds.looked_at > reeds.changed[move.target]:
            # It may have been put right in the dark, and then the other pegs are back too.
            mover_out = move.source != HOME and not move.carries & (reeds.full | reeds.faulty)
            if not mover_out and reeds.surplus(self.position, self.game.owners[move.target]) <= 0:
                return 0
        return hole & ~reeds.sighted(hole)

    def in_place(self, reeds: Reeds) -> bool:
        return not reeds.amiss(self.position) and not self.misplaced(reeds)

    def in_hand(self, reeds: Reeds) -> int:
        """The hole of a peg that whoever pops next seems to have picked up already."""
        game, hole = self.game, reeds.amiss(self.position)
        if game.over or game.to_move or hole.bit_count() != 1 or game.is_computer(game.state.turn):
            return 0
        if self.counting_on(hole) or reeds.crowded(self.position):
            return 0
        if any(entry.lands & hole for entry in self.moves):
            return 0
        return hole & sum(
            game.state.pegs[n] for n in game.engine.movers(game.state, game.state.turn)
        )

    def counting_on(self, amiss: int) -> bool:
        """Whether the peg that has just moved is out again, and had somewhere else to go."""
        made = self.game.made
        return bool(made and amiss >> made.target & 1 and further_moves(self.game))

    def lets_pop(self, reeds: Reeds) -> bool:
        return self.in_place(reeds) or bool(self.in_hand(reeds))

    def as_it_seems(self, reeds: Reeds) -> tuple["Awaited", Reeds]:
        """What to light. Hands can be a move ahead of what has counted, or still counting one."""
        game, amiss = self.game, reeds.amiss(self.position)
        if not amiss or self.returning or self.rolling:
            return self, reeds
        if game.before and game.made and self.counting_on(amiss):
            # A peg that came from HOME left it before the tap.
            were = reeds.homes_were | origins(game.board, game.made) & ~game.board.field
            return Awaited(game.before, self.change_mind), reeds._replace(homes_were=were)
        for first in self.outcomes if len(game.dice_left) == 2 else ():
            made, rest = first.after.made, reeds.amiss(first.shape)
            if made and first.after.to_move and not first.withdraws and not first.unsighted(reeds):
                lifted = [m for m in first.after.moves if m.carries & rest & ~(1 << made.target)]
                if any(not rest & ~(m.carries | m.lands) for m in lifted):
                    return Awaited(first.after, self.change_mind), reeds
        return self, reeds

    def entering(self, reeds: Reeds) -> bool:
        """Whether a free entry may have been made that the reeds do not show."""
        if self.game.to_move or not self.moves:
            return False
        return bool(reeds.faulty) or not reeds.homes_fit(self.position)

    def _on_the_track(self, reeds: Reeds, in_doubt: bool) -> list[Outcome]:
        return [
            outcome
            for outcome in self.outcomes
            if not reeds.amiss(outcome.shape) and outcome.in_doubt(reeds, self.position) == in_doubt
        ]

    def made(self, reeds: Reeds) -> Outcome | None:
        """The one outcome that the holes show beyond doubt."""
        if not (fitting := self._on_the_track(reeds, in_doubt=False)):
            return None
        return _likeliest(reeds, (o for o in fitting if not o.unsighted(reeds) and o.proved(reeds)))

    def made_but_for_home(self, reeds: Reeds) -> Outcome | None:
        """A bump that a press would count, though its victim may be in somebody's fist."""

        def bumps(outcome: Outcome) -> bool:
            # After a gap, with no HOME to bear it out, the mover's peg may only be in the hand.
            if not outcome.swaps or outcome.unsighted(reeds) or reeds.after_gap:
                return False
            # If the entry could be declined, the press may be a plain pop, so HOME must show it.
            entered = all(
                reeds.surplus(outcome.shape, seat) <= 0 and (self.owed or reeds.gained(seat) < 0)
                for seat, gain in enumerate(outcome.gains)
                if gain < 0
            )
            return entered and not outcome.stirs and not isinstance(outcome.events[-1], Withdrawn)

        return _likeliest(reeds, filter(bumps, self._on_the_track(reeds, in_doubt=False)))

    def to_lift(self, reeds: Reeds) -> int:
        """Where a bump is all made but for a sighting: the swap may have been too quick to see."""
        proved = [o for o in self._on_the_track(reeds, False) if o.proofs and o.proved(reeds)]
        # A peg from a fistful shows in no HOME of its own, but its victim's then has one too many.
        crowded = reeds.crowded(self.position)
        if not (fitting := [one for one in proved if crowded or not one.home_misfit(reeds)]):
            return 0
        outcome = _likeliest(reeds, fitting)
        unseen = [one.unsighted(reeds) for one in fitting if outcome and one.shape == outcome.shape]
        return reduce(or_, unseen, 0) if all(unseen) else 0

    def to_confirm(self, reeds: Reeds) -> Outcome | None:
        """The move that a press would confirm, because a faulty reed hides its end."""
        if not reeds.faulty:
            return None

        def seems_made(outcome: Outcome) -> bool:
            if outcome.unsighted(reeds) and not outcome.sources & reeds.faulty:
                return False
            if outcome.untouched_victims(reeds):
                return False
            if reeds.amiss(self.position):
                # A peg that is put back on a faulty reed looks just like one in the hand.
                return outcome.events != (Withdrawn(),)
            # The track shows nothing of it, so HOME must. Otherwise it takes a hold.
            seen = any(gain * reeds.gained(seat) > 0 for seat, gain in enumerate(outcome.gains))
            return seen and not outcome.withdraws and not outcome.home_misfit(reeds)

        return _likeliest(reeds, filter(seems_made, self._on_the_track(reeds, in_doubt=True)))


def _likeliest(reeds: Reeds, candidates: Iterable[Outcome]) -> Outcome | None:
    """The one that best explains the HOMEs, with the fewest events. A tie gives none.

    Between twins it is the one whose victim was touched last.
    """

    def cost(outcome: Outcome) -> tuple[int, int, int]:
        unexplained = sum(abs(gain - reeds.gained(n)) for n, gain in enumerate(outcome.gains))
        return unexplained, -outcome.swaps.bit_count(), len(outcome.events)

    if len(ranked := list(candidates)) < 2:
        return ranked[0] if ranked else None
    ranked.sort(key=lambda one: (cost(one), -reeds.quiet_since(one.swaps)))
    tied = {one.shape for one in ranked if cost(one) == cost(ranked[0])}
    return ranked[0] if len(tied) == 1 else None
