"""The cues during a game, with the help of a guess at whose peg is where."""

from collections.abc import Iterable, Iterator
from math import inf
from operator import is_

from ..common.bits import each, listed
from ..rules import Move
from .awaited import Awaited
from .cues import Cue, CueKind, Cues
from .guess import Guess
from .outcomes import Outcome
from .reeds import Reeds

DOUBT_MS = 10_000
"""How long holes swell that seem to hold the wrong colours."""
_PAUSE_MS = 2000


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
            bumper = {move.target: move.seat} if move and awaited.misplaced(reeds) else {}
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
        if not (self._guess.in_doubt and reeds.settled() and reeds.homes_fit(awaited.position)):
            return
        if not self.wrong(awaited, reeds) or reeds.now >= reeds.still_since + DOUBT_MS:
            self._guess.believe(awaited.game, reeds)

    def wrong(self, awaited: Awaited, reeds: Reeds) -> int:
        if not self._guess.in_doubt:
            return 0
        # It is asked several times in a tick, and is the dearest part of one.
        asked = awaited, reeds, self._guess.stories
        if not (self._judged and all(map(is_, asked, self._judged))):
            wrong = self._guess.wrong(_colours_now(awaited, reeds)) & awaited.position.watched
            self._judged = *asked, wrong
        return self._judged[-1]

    def cues(self, awaited: Awaited, reeds: Reeds) -> dict[int, Cue]:
        game, position, wrong = awaited.game, awaited.position, self.wrong(awaited, reeds)
        seems, seen = awaited.as_it_seems(reeds)
        marks = Cues(seen, seems.position, seems.game.owners)
        if not awaited.returning or awaited.in_place(reeds):
            # Free entries are all made at once, and so may the moves of two dice be.
            at_once = 1 if seems.game.state.extra.moved else len(seems.game.dice_left)
            marks.offer(seems.moves, at_once, self._guess.just_lifted())
        for start in each(game.head_starts & reeds.amiss(position)):
            marks.ask_out(game.owners[start])
        if game.swept & reeds.field & reeds.amiss(position):
            marks.ask_home(game.engine.seats_of[game.state.places[-1]])
        if in_hand := awaited.in_hand(reeds):
            marks.excuse(in_hand)
            marks.mark(in_hand, CueKind.RESTORE, game.owners[in_hand.bit_length() - 1], faint=True)
        doubted = 0
        if awaited.in_place(reeds) and not reeds.crowded(position):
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
        if reeds.home_count(seat)[0] < awaited.position.homes[seat] or reeds.stirred >> seat & 1:
            left |= home

    def under_way(outcome: Outcome) -> bool:
        # The lights lead to no change of mind, so half of one is a mistake.
        if outcome.withdraws and reeds.amiss(outcome.shape):
            return False
        return bool(outcome.sources & left or not outcome.sources)

    moves = (move for move in awaited.moves if move.carries & left)
    return _colours(awaited, filter(under_way, awaited.outcomes), moves)


def _owner(awaited: Awaited, hole: int) -> Cue:
    game = awaited.game
    return Cue(CueKind.OWNER, game.owners.get(hole, game.board.home_of.get(hole)))
