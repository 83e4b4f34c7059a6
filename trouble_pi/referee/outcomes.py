"""Every shape that the holes may rightly take next, and which of those the reeds show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ..boards import HOME
from ..common.bits import each, mask
from ..game.events import Entered, Event, Popped, TakenBack
from ..game.game import Game
from ..rules import Move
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
        return isinstance(self.events[0], TakenBack)

    def unsighted(self, reeds: Reeds) -> int:
        if reeds.after_gap and not (self.has_twin or isinstance(self.events[0], Entered)):
            return 0
        unsighted = self.swaps & ~reeds.faulty & ~reeds.sighted(self.swaps)
        # Only the victim's arrival in HOME tells a quick swap from a knock on the table.
        if any(reeds.gained(seat) < self.gains[seat] for seat in self.proofs):
            return unsighted
        proving = ((seat, hole) for seat, hole in self.victims if seat in self.proofs)
        knocked = mask(hole for seat, hole in proving if not reeds.came_home_from(seat, hole))
        return unsighted & ~reeds.opened_since_lifting(self.swaps & ~knocked, self.sources)

    def unopened_sources(self, reeds: Reeds) -> int:
        """With two dice, one peg may take another's place. These holes were not seen to open."""
        refilled = self.sources & self.shape.field
        return refilled & ~reeds.sighted(refilled)

    def untouched_victims(self, reeds: Reeds) -> int:
        """The holes of those that have been seen neither to leave nor to reach HOME."""

        def touched(seat: int, hole: int) -> bool:
            came_out_again = seat in self.stirs and reeds.stirred >> seat & 1
            left = reeds.sighted(1 << hole & ~reeds.faulty)
            return bool(left or reeds.gained(seat) > 0 or came_out_again)

        return mask(hole for seat, hole in self.victims if not touched(seat, hole))

    def doubtful_entries(self, reeds: Reeds) -> list[Move]:
        """Those whose own HOME has not been seen to lose a peg."""
        entries = (move for move in self.moves if move.from_hole == HOME)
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

        if (self.swaps or self.unopened_sources(reeds)) and any(map(still_home, reeds.board.seats)):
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

    def in_doubt(self, reeds: Reeds, was: Shape) -> bool:
        """Whether a faulty reed hides enough of it that a player must confirm it."""
        # A peg from a faulty reed makes the holes seem at rest, which wipes out the sighting.
        if self.needs & reeds.faulty or (self.sources & reeds.faulty and self.unsighted(reeds)):
            return True
        return self.shape.field != was.field and not reeds.amiss(was)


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
            game=self.game.after(event),
            events=(*self.events, event),
            needs=self.needs | move.lands,
            sources=self.sources | move.origins(self.game.board),
            made=(*self.made, move),
        )

    def withdrawing(self, move: Move) -> "_Run":
        return self._replace(
            game=self.game.after(TakenBack()),
            events=(*self.events, TakenBack()),
            needs=self.needs | move.leaves | move.lands,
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
    by_hand = not game.popped_by_computer
    runs, seen = [_Run(game)], {game.position.pegs}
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
            if one.game.position.pegs not in seen:
                seen.add(one.game.position.pegs)
                runs.append(one)
                yield one


def further_moves(game: Game) -> list[Move]:
    """Other moves for the peg just moved. A tap on the way to one can pass for the move made."""
    made, before = game.made, game.before
    if not (made and before) or made.victims or before.is_computer(before.position.turn):
        return []
    same_peg = (m for m in before.moves if (m.seat, m.from_hole) == (made.seat, made.from_hole))
    return [move for move in same_peg if move != made]


def _free_entries(game: Game) -> list[_Run]:
    """Each different end that some run of entries reaches, the shortest runs first."""
    runs, seen = [_Run(game)], {(game.position.pegs, game.position.entries)}
    for run in runs:
        for one in map(run.making, run.game.moves):
            if (end := (one.game.position.pegs, one.game.position.entries)) not in seen:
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
        theirs = [owners.get(hole, after.position.places[-1]) for hole in each(swept)]
        shape = shape._replace(homes=tuple(n - theirs.count(s) for s, n in enumerate(shape.homes)))
    swapped = mask(hole for hole, seat in after.owners.items() if owners.get(hole, seat) != seat)
    gains = tuple(new - old for old, new in zip(was.homes, shape.homes, strict=True))
    going_home = {owners[hole] for hole in each(swapped)} | {move.seat for move in run.withdrawn}
    entries = run.made if isinstance(run.events[0], Entered) else ()
    stirs = (e.seat for e in entries for h in each(e.victims) if gains[owners.get(h, e.seat)] <= 0)
    bumped = [hole for move in run.made for hole in each(move.victims)]
    # A move that is withdrawn and made another way may bump a peg that is already HOME.
    own = {move.to_hole for move in run.withdrawn}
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


@dataclass(frozen=True, eq=False)
class Awaited:
    """A value, so what it works out never goes stale: any change makes a new one."""

    game: Game
    change_mind: bool
    returning: bool = False
    """Whether the pegs of an undone move have yet to be put back."""
    choice: Move | None = None
    """The move that a computer, or a seat on a phone, has chosen."""
    rolling: Popped | None = None
    """A pop whose face is not yet shown."""

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.game)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Only the `choice`, if there is one. A computer's moves wait for that."""
        game = self.game
        if self.rolling:
            return ()
        if self.choice:
            return (self.choice,)
        thinking = game.to_move and game.is_computer(game.position.turn) and len(game.moves) > 1
        return () if thinking else game.moves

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
            undone = game.making(game.last_move).position.pegs
            return [one for one in found if one.after.position.pegs != undone]
        return found

    @cached_property
    def unseen_swaps(self) -> int:
        """Holes whose peg can be swapped with the track still looking as it was.

        An entry that bumps does that, and so does a bump that is being taken back.
        """
        field = self.shape.field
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
        if not self.returning or move is None or move.to_hole not in self.game.owners:
            return 0
        hole = 1 << move.to_hole & ~reeds.faulty
        if reeds.looked_at > reeds.changed[move.to_hole]:
            # It may have been put right in the dark, and then the other pegs are back too.
            mover_out = move.from_hole != HOME and not move.leaves & (reeds.full | reeds.faulty)
            if not mover_out and reeds.surplus(self.shape, self.game.owners[move.to_hole]) <= 0:
                return 0
        return hole & ~reeds.sighted(hole)

    def in_place(self, reeds: Reeds) -> bool:
        return not reeds.amiss(self.shape) and not self.misplaced(reeds)

    def in_hand(self, reeds: Reeds) -> int:
        """The hole of a peg that whoever pops next seems to have picked up already."""
        game, hole = self.game, reeds.amiss(self.shape)
        if (
            game.over
            or game.to_move
            or hole.bit_count() != 1
            or game.is_computer(game.position.turn)
        ):
            return 0
        if self.counting_on(hole) or reeds.crowded(self.shape):
            return 0
        if any(entry.lands & hole for entry in self.moves):
            return 0
        return hole & sum(game.position.pegs[n] for n in game.book.movers(game.position))

    def counting_on(self, amiss: int) -> bool:
        """Whether the peg that has just moved is out again, and had somewhere else to go."""
        made = self.game.made
        return bool(made and amiss >> made.to_hole & 1 and further_moves(self.game))

    def lets_pop(self, reeds: Reeds) -> bool:
        return self.in_place(reeds) or bool(self.in_hand(reeds))

    def as_it_seems(self, reeds: Reeds) -> tuple["Awaited", Reeds]:
        """What to light. Hands can be a move ahead of what has counted, or still counting one."""
        game, amiss = self.game, reeds.amiss(self.shape)
        if not amiss or self.returning or self.rolling:
            return self, reeds
        if game.before and game.made and self.counting_on(amiss):
            # A peg that came from HOME left it before the tap.
            were = reeds.homes_were | game.made.origins(game.board) & ~game.board.field
            return Awaited(game.before, self.change_mind), reeds._replace(homes_were=were)
        for first in self.outcomes if len(game.position.dice) == 2 else ():
            made, rest = first.after.made, reeds.amiss(first.shape)
            if made and first.after.to_move and not first.withdraws and not first.unsighted(reeds):
                lifted = [m for m in first.after.moves if m.leaves & rest & ~(1 << made.to_hole)]
                if any(not rest & ~(m.leaves | m.lands) for m in lifted):
                    return Awaited(first.after, self.change_mind), reeds
        return self, reeds

    def entering(self, reeds: Reeds) -> bool:
        """Whether a free entry may have been made that the reeds do not show."""
        if self.game.to_move or not self.moves:
            return False
        return bool(reeds.faulty) or not reeds.homes_fit(self.shape)

    def _on_the_track(self, reeds: Reeds, in_doubt: bool) -> list[Outcome]:
        return [
            outcome
            for outcome in self.outcomes
            if not reeds.amiss(outcome.shape) and outcome.in_doubt(reeds, self.shape) == in_doubt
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
            return entered and not outcome.stirs and not isinstance(outcome.events[-1], TakenBack)

        return _likeliest(reeds, filter(bumps, self._on_the_track(reeds, in_doubt=False)))

    def to_lift(self, reeds: Reeds) -> int:
        """Where a bump is all made but for a sighting: the swap may have been too quick to see."""
        proved = [o for o in self._on_the_track(reeds, False) if o.proofs and o.proved(reeds)]
        # A peg from a fistful shows in no HOME of its own, but its victim's then has one too many.
        crowded = reeds.crowded(self.shape)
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
            if reeds.amiss(self.shape):
                # A peg that is put back on a faulty reed looks just like one in the hand.
                return outcome.events != (TakenBack(),)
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
