"""Whose peg is probably in each hole. It guides the lights, and never refuses a move.

A reed cannot tell colours, so several stories of who put what where are kept, each with a cost for
how unlikely it is. A later placing can make another of them the best.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from typing import NamedTuple

from ..common.bits import each, listed, mask
from .game import Game
from .reeds import Reeds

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
            for seat in game.seats
            for _ in range(game.engine.pegs[seat] - holes.count(seat))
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
    return _Story(_with(story, hole, _EMPTY), story.hand + ((seat, 0.0),) * (seat != _EMPTY))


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
