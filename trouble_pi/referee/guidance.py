"""The cues during a game, with the help of a guess at whose peg is where.

A reed cannot tell colours, so several stories of who put what where are kept, each with a cost for
how unlikely it is. A later placing can make another of them the best. It never refuses a move.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from math import inf
from operator import is_
from typing import NamedTuple

from ..common.bits import each, listed, mask
from ..game.game import Game
from ..rules import Move
from ..view import Cue, CueKind
from .cues import Cues
from .outcomes import Awaited, Outcome
from .reeds import Reeds

DOUBT_MS = 10_000
"""How long holes swell that seem to hold the wrong colours."""
_PAUSE_MS = 2000
_KEPT = 24
_EACH_LATER_LIFT = 0.1
_WRONG_HOLE = 1.0
_HELD_FOR_LONG = 1.5
_AGAINST_THE_GAME = 1.6
_WRONG_HOME = 3.0
_FROM_NOWHERE = 6.0
_EMPTY = -1


class _Story(NamedTuple):
    holes: tuple[int, ...]
    """The seat of the peg in each."""
    hand: tuple[tuple[int, float], ...]
    """Each lifted peg, the latest last, with the cost of supposing that it is put down."""


class Guess:
    def __init__(self, game: Game, reeds: Reeds) -> None:
        self.stories: dict[_Story, float] = {}
        """Each with its cost, the best first. It is replaced, and never changed."""
        self._seen = 0
        self.in_doubt = False
        """Whether a peg has moved since the game was last believed."""
        self.believe(game, reeds)

    def believe(self, game: Game, reeds: Reeds, besides: Mapping[int, int] | None = None) -> None:
        """Take each peg that is where the game has one to be the game's, `besides` these."""
        board, self._seen = game.board, reeds.full & ~reeds.faulty
        colours = {**board.home_of, **game.owners, **(besides or {})}
        holes = [
            colours.get(h, _EMPTY) if self._seen >> h & 1 else _EMPTY
            for h in range(board.hole_count)
        ]
        hand = [
            (seat, _HELD_FOR_LONG)
            for seat in game.book.seats
            for _ in range(game.book.pegs[seat] - holes.count(seat))
        ]
        self.stories = {_Story(tuple(holes), tuple(hand)): 0}
        self.in_doubt = bool(besides)

    def follow(self, reeds: Reeds, rightful: Callable[[], Mapping[int, Set[int]]]) -> None:
        """`rightful` gives the seats whose pegs could rightly be in each hole."""
        seen, now = self._seen, reeds.full & ~reeds.faulty
        self._seen = now
        for hole in each(seen & ~now):
            self._keep((_lifted(story, hole), cost) for story, cost in self.stories.items())
        for hole in each(now & ~seen):
            wrong = _WRONG_HOLE if reeds.board.field >> hole & 1 else _WRONG_HOME
            own = rightful().get(hole, set())
            self._keep(
                (after, cost + extra + wrong * (after.holes[hole] not in own))
                for story, cost in self.stories.items()
                for after, extra in _placed(story, hole, own)
            )

    def weigh(self, owners: Mapping[int, int]) -> None:
        """A move has counted, which makes the stories that bear it out likelier."""

        def against(story: _Story) -> int:
            return sum(story.holes[hole] not in (seat, _EMPTY) for hole, seat in owners.items())

        self._keep(
            (one, cost + _AGAINST_THE_GAME * against(one)) for one, cost in self.stories.items()
        )

    def wrong(self, rightful: Mapping[int, Set[int]]) -> int:
        """The holes that seem to hold a peg that could not rightly be there."""
        holes = next(iter(self.stories)).holes
        full = [hole for hole in listed(self._seen) if holes[hole] != _EMPTY and hole in rightful]
        return mask([hole for hole in full if holes[hole] not in rightful[hole]])

    def just_lifted(self) -> set[int]:
        """The seats that seem to have a peg in the hand, lifted since the pop."""
        return {seat for seat, cost in next(iter(self.stories)).hand if not cost}

    def _keep(self, stories: Iterator[tuple[_Story, float]]) -> None:
        best: dict[_Story, float] = {}
        for story, cost in sorted(stories, key=lambda pair: pair[1]):
            if len(best) < _KEPT:
                best.setdefault(story, cost)
        self.stories, self.in_doubt = best, True


def _with(story: _Story, hole: int, seat: int) -> tuple[int, ...]:
    return (*story.holes[:hole], seat, *story.holes[hole + 1 :])


def _lifted(story: _Story, hole: int) -> _Story:
    seat = story.holes[hole]
    hand = story.hand if seat == _EMPTY else (*story.hand, (seat, 0.0))
    return _Story(_with(story, hole, _EMPTY), hand)


def _placed(story: _Story, hole: int, rightful: Set[int]) -> Iterator[tuple[_Story, float]]:
    hand, tried = story.hand, set()
    for later, n in enumerate(reversed(range(len(hand)))):
        seat, cost = hand[n]
        if seat not in tried:
            tried.add(seat)
            after = _Story(_with(story, hole, seat), hand[:n] + hand[n + 1 :])
            yield after, cost + later * _EACH_LATER_LIFT
    for seat in sorted(rightful - tried) or [_EMPTY]:
        yield _Story(_with(story, hole, seat), hand), _FROM_NOWHERE


class Guidance:
    def __init__(self, awaited: Awaited, reeds: Reeds) -> None:
        self._guess = Guess(awaited.game, reeds)
        self._sight = (-inf, 0)
        self._doubted, self._doubted_at = 0, -inf
        """Holes that were still in doubt at the last pop, and when that was."""
        self._judged: tuple[Awaited, Reeds, object, int] | None = None

    def follow(self, awaited: Awaited, reeds: Reeds) -> None:
        # The story is broken by a gap, and by a reed that is believed or doubted afresh.
        if (sight := (reeds.looked_at, reeds.faulty)) != self._sight:
            self._sight, move = sight, awaited.game.last_move
            bumper = {move.to_hole: move.seat} if move and awaited.misplaced(reeds) else {}
            self._guess.believe(awaited.game, reeds, bumper)
        self._guess.follow(reeds, lambda: _colours(awaited, awaited.outcomes, awaited.moves))

    def moved(self, awaited: Awaited) -> None:
        # The pegs of an undone move bear out nothing until they are back.
        self._guess.weigh({} if awaited.returning else awaited.game.owners)

    def popped(self, awaited: Awaited, reeds: Reeds) -> None:
        """The players are content, so the guess gives way. Its doubts show a little longer."""
        if wrong := self.wrong(awaited, reeds):
            self._doubted, self._doubted_at = wrong, reeds.now
        self._guess.believe(awaited.game, reeds)

    def at_rest(self, awaited: Awaited, reeds: Reeds) -> None:
        self.follow(awaited, reeds)
        if not (self._guess.in_doubt and reeds.settled() and reeds.homes_fit(awaited.shape)):
            return
        if not self.wrong(awaited, reeds) or reeds.now >= reeds.still_since + DOUBT_MS:
            self._guess.believe(awaited.game, reeds)

    def wrong(self, awaited: Awaited, reeds: Reeds) -> int:
        if not self._guess.in_doubt:
            return 0
        # It is asked several times in a tick, and is the dearest part of one.
        asked = awaited, reeds, self._guess.stories
        if not (self._judged and all(map(is_, asked, self._judged))):
            wrong = self._guess.wrong(_colours_now(awaited, reeds)) & awaited.shape.watched
            self._judged = *asked, wrong
        return self._judged[-1]

    def cues(self, awaited: Awaited, reeds: Reeds) -> dict[int, Cue]:
        game, shape, wrong = awaited.game, awaited.shape, self.wrong(awaited, reeds)
        seems, seen = awaited.as_it_seems(reeds)
        marks = Cues(seen, seems.shape, seems.game.owners)
        if not awaited.returning or awaited.in_place(reeds):
            # Free entries are all made at once, and so may the moves of two dice be.
            at_once = 1 if seems.game.position.moved else len(seems.game.position.dice)
            marks.offer(seems.moves, at_once, self._guess.just_lifted())
        for start in each(game.head_starts & reeds.amiss(shape)):
            marks.ask_out(game.owners[start])
        if game.swept & reeds.field & reeds.amiss(shape):
            marks.ask_home(game.book.rules.seats_of(game.position.places[-1]))
        if in_hand := awaited.in_hand(reeds):
            marks.excuse(in_hand)
            marks.mark(in_hand, CueKind.RESTORE, game.owners[in_hand.bit_length() - 1], faint=True)
        doubted = 0
        if awaited.in_place(reeds) and not reeds.crowded(shape):
            doubted, wrong = wrong, 0
        # A swap too quick to see looks like a peg in the wrong HOME, so that waits for a pause.
        paused = reeds.now >= reeds.still_since + _PAUSE_MS and not awaited.to_lift(reeds)
        intruders = wrong & ~game.board.field if paused else 0
        found = marks.correct(True, wrong | awaited.misplaced(reeds), intruders)
        if game.moves and awaited.to_confirm(reeds):
            found = {hole: cue for hole, cue in found.items() if cue.kind != CueKind.REMOVE}
        if reeds.now < self._doubted_at + DOUBT_MS:
            lingering = each(self._doubted & reeds.full)
            untouched = (hole for hole in lingering if reeds.changed[hole] < self._doubted_at)
            found = {hole: _owner(awaited, hole) for hole in untouched} | found
        return found | {hole: _owner(awaited, hole) for hole in each(doubted)}

    def wake_times(self, awaited: Awaited, reeds: Reeds) -> Iterator[float]:
        yield self._doubted_at + DOUBT_MS
        if self.wrong(awaited, reeds):
            yield from (reeds.still_since + _PAUSE_MS, reeds.still_since + DOUBT_MS)


def _colours(
    awaited: Awaited, outcomes: Iterable[Outcome], moves: Iterable[Move]
) -> dict[int, set[int]]:
    """The seats whose pegs could rightly be in each hole, now or on the way to these."""
    game = awaited.game
    found = {hole: {seat} for seat in game.racing for hole in listed(game.board.home_holes[seat])}
    for one in (game, *(outcome.after for outcome in outcomes)):
        for hole, seat in one.owners.items():
            found.setdefault(hole, set()).add(seat)
    for move in moves:
        if move.via is not None and not awaited.returning:
            found.setdefault(move.via, set()).add(move.seat)
    return found


def _colours_now(awaited: Awaited, reeds: Reeds) -> dict[int, set[int]]:
    """Counting only the moves whose own peg has set out."""
    left = reeds.board.field & (~reeds.full | reeds.faulty)
    for seat, home in enumerate(reeds.board.home_holes):
        if reeds.home_count(seat)[0] < awaited.shape.homes[seat] or reeds.stirred >> seat & 1:
            left |= home

    def under_way(outcome: Outcome) -> bool:
        # The lights lead to no change of mind, so half of one is a mistake.
        if outcome.withdraws and reeds.amiss(outcome.shape):
            return False
        return bool(outcome.sources & left or not outcome.sources)

    moves = (move for move in awaited.moves if move.leaves & left)
    return _colours(awaited, filter(under_way, awaited.outcomes), moves)


def _owner(awaited: Awaited, hole: int) -> Cue:
    game = awaited.game
    return Cue(CueKind.OWNER, game.owners.get(hole, game.board.home_of.get(hole)))
