"""What a hold of the dome offers. Children lean on it, so a hold alone changes nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from ..boards import HOME
from ..common.bits import each, mask
from ..game.events import DroppedOut, Event, Joined, Moved, PegMissing
from ..game.game import Game
from ..view import STALE_MS, Offer, OfferKind
from .outcomes import Awaited, outcomes
from .reeds import Reeds, Shape

_FOR_A_PRESS_MS = 5000
_FOR_A_PEG_MS = 10_000
_REST_MS = 400
"""How long a peg must stay in the lit hole to say yes. One that brushes it says nothing."""


class Offers(NamedTuple):
    """All that fit, the likeliest first."""

    likely: Sequence[Offer] = ()
    far_fetched: Sequence[Offer] = ()
    """A first hold never shows these, so that a child who only leans does not meet them."""

    def fits(self, offer: Offer) -> bool:
        return offer in self.likely or offer in self.far_fetched

    def first(self, now: float) -> Offer | None:
        return next(iter(_in_turn(self.likely, now)), None)

    @property
    def after_a_pop(self) -> Offer | None:
        """The hold began with a press that popped, which anyone who leaves or joins must risk."""
        return next(
            (one for one in self.likely if one.kind in (OfferKind.DROP_OUT, OfferKind.JOIN)), None
        )

    def after(self, shown: Offer | None, now: float) -> Offer | None:
        """For a hold that follows one which showed this, or nothing."""
        far_fetched = self.far_fetched
        if shown and shown.answers:
            # Whoever holds again wants another hole, and not to wait for what nothing suggests.
            far_fetched = [offer for offer in far_fetched if now >= offer.ripe_at]
        every = _in_turn([*self.likely, *far_fetched], now)
        following = every[every.index(shown) + 1 :] if shown in every else []
        return next(iter(following or every), None)


def _in_turn(offers: Sequence[Offer], now: float) -> list[Offer]:
    """Those that are ripe, and then the likeliest that is not."""
    unripe = [offer for offer in offers if now < offer.ripe_at]
    return [offer for offer in offers if now >= offer.ripe_at] + unripe[:1]


def blaming(reeds: Reeds, suspects: int) -> Offer:
    """One reed is blamed at once, and several once they have all been silent for a while."""
    ripe_at = reeds.stale_at(suspects) if suspects.bit_count() > 1 else -inf
    return Offer(OfferKind.PEGS_ARE_RIGHT, suspects, ripe_at=ripe_at)


def on_waking(reeds: Reeds, shape: Shape) -> Offer | None:
    """For a stored game whose pegs were cleared away in the dark. Two may be a bump in mid-air."""
    gone = reeds.amiss(shape).bit_count()
    cleared = gone and not reeds.field & shape.watched
    return Offer(OfferKind.LEAVE) if cleared and (gone > 2 or _put_away(reeds, shape)) else None


def _put_away(reeds: Reeds, shape: Shape) -> bool:
    """Whether most of the pegs that were out are in HOME, or the board has no peg at all."""
    back = sum(max(reeds.surplus(shape, seat), 0) for seat in reeds.board.seats)
    return 2 * back > reeds.amiss(shape).bit_count() or _bare(reeds, shape)


def _bare(reeds: Reeds, shape: Shape) -> bool:
    return not reeds.full & shape.watched & ~reeds.faulty


def _leaving(reeds: Reeds, shape: Shape) -> list[Offer]:
    amiss = reeds.amiss(shape)
    if reeds.field & shape.watched or (not amiss and reeds.homes_fit(shape)):
        return []
    odd = amiss | sum(reeds.odd_holes(shape, seat) for seat in reeds.board.seats)
    ripe_at = -inf if _put_away(reeds, shape) else reeds.stale_at(odd)
    return [Offer(OfferKind.LEAVE, ripe_at=ripe_at)]


def during_a_game(reeds: Reeds, awaited: Awaited, popped_at: float) -> Offers:
    game, shape = awaited.game, awaited.shape
    (gone, perhaps_gone), (come, perhaps_come) = _leavers(reeds, game), _joiners(reeds, game)
    one_reed, several, far_fetched = _repairs(reeds, awaited, popped_at)
    leave = _leaving(reeds, shape)
    if not reeds.amiss(shape):
        leave, far_fetched = [], leave + far_fetched
    elif not _put_away(reeds, shape):
        leave, several = [], several + leave
    if _bare(reeds, shape):
        # With every peg off the board, the game has been packed away.
        gone, leave, perhaps_gone = leave, [], gone + perhaps_gone
    lost = _lost_pegs(reeds, awaited, popped_at)
    return Offers(
        [*gone, *lost, *one_reed, *leave, *come, *several, *_passing(reeds, awaited)],
        [*far_fetched, *perhaps_gone, *perhaps_come],
    )


def _passing(reeds: Reeds, awaited: Awaited) -> Iterator[Offer]:
    """Not to someone who has picked a peg up, nor for a seat that chooses elsewhere."""
    game = awaited.game
    entering = any(move.from_hole == HOME and reeds.gained(move.seat) < 0 for move in game.moves)
    elsewhere = game.popped_by_computer or awaited.choice
    if game.passing and awaited.in_place(reeds) and not (entering or elsewhere):
        yield Offer(OfferKind.PASS, events=(game.passing,))


def _for_a_peg(
    reeds: Reeds, game: Game, kind: OfferKind, seat: int, *events: Event
) -> Iterator[Offer]:
    """The offer, if the board has a hole in which a peg can mean nothing but yes."""
    board = game.board
    taken = reeds.full | reeds.faulty | mask(map(board.start, board.seats))
    for one in (game, *(outcome.after for outcome in outcomes(game, game.moves, True))):
        taken |= mask(one.owners)
        if one.to_move:
            taken |= mask(hole for move in one.moves for hole in one.book.way(one.position, move))
    own = board.finish_holes[seat]
    if free := sorted(each(board.field & ~taken), key=lambda h: (own >> h & 1, h), reverse=True):
        yield Offer(kind, events=events, seat=seat, answers=tuple(free))


def _leavers(reeds: Reeds, game: Game) -> tuple[list[Offer], list[Offer]]:
    """Those with every peg off the board, and those who would be but for faulty reeds."""
    board, sure, unsure = game.board, list[Offer](), list[Offer]()
    if len(set(map(game.book.rules.side, game.racing))) < 3:
        return sure, unsure
    for seat in game.racing:
        holes = game.position.pegs[seat] | board.home_holes[seat]
        if not holes & reeds.full & ~reeds.faulty:
            # A player with just one peg has it off the board whenever they move it.
            moving = game.to_move and seat == game.position.turn and game.book.pegs[seat] == 1
            found = unsure if holes & reeds.faulty or moving else sure
            found += _for_a_peg(
                reeds, game, OfferKind.DROP_OUT, seat, DroppedOut(board.colours[seat])
            )
    return sure, unsure


def _joiners(reeds: Reeds, game: Game) -> tuple[list[Offer], list[Offer]]:
    """Those with a full HOME, and those whose HOME would be if its faulty reeds had pegs."""
    sure, unsure = list[Offer](), list[Offer]()
    for seat in game.board.seats:
        fewest, most = reeds.home_count(seat)
        if seat not in game.book.seats and most >= game.book.pegs[seat]:
            found = sure if fewest else unsure
            found += _for_a_peg(reeds, game, OfferKind.JOIN, seat, Joined(game.board.colours[seat]))
    return sure, unsure


def _lost_pegs(reeds: Reeds, awaited: Awaited, popped_at: float) -> Iterator[Offer]:
    game, owed = awaited.game, awaited.owed
    if any(move.from_hole != HOME for move in owed):
        return
    for seat in sorted({move.seat for move in owed}):
        home = game.board.home_holes[seat]
        untouched = reeds.quiet_since(home) <= max(popped_at, reeds.looked_at)
        if untouched and not reeds.home_count(seat)[0]:
            events = skipping_entry(game, seat)
            yield from _for_a_peg(reeds, game, OfferKind.LOST_PEG, seat, *events)


def skipping_entry(game: Game, seat: int) -> list[Event]:
    """Where pegs are captured, a colour that misses its last one has dropped out."""
    missing = PegMissing(game.board.colours[seat])
    if game.needs_its_entry(seat):
        return [missing, game.after(missing).event_when_asked(DroppedOut(missing.colour))]
    return [missing]


def _repairs(
    reeds: Reeds, awaited: Awaited, popped_at: float
) -> tuple[list[Offer], list[Offer], list[Offer]]:
    """Ways for the pegs to be right and the reeds wrong, the fewest reeds first.

    They are parted into those that blame one reed at most, those that blame more for something that
    is amiss, and those for which the holes show nothing at all.
    """
    amiss = reeds.amiss(awaited.shape)
    found: list[tuple[int, bool, Offer]] = []
    for outcome in awaited.outcomes:
        # A victim's reed that is stuck closed agrees with the result, but never opened.
        unopened = 0 if outcome.sources & reeds.faulty else outcome.unsighted(reeds) & reeds.full
        suspects = reeds.amiss(outcome.shape) | unopened
        if outcome.withdraws and not (amiss and outcome.needs & reeds.faulty and not suspects):
            continue
        shows = outcome.needs | outcome.sources
        unborne = outcome.doubtful_entries(reeds)
        misfit = max(outcome.home_misfit(reeds), len(unborne))
        offer = replace(blaming(reeds, suspects), events=outcome.events, shows=shows)
        cost = (suspects | outcome.unopened_sources(reeds) & reeds.field).bit_count() + misfit
        if outcome.untouched_victims(reeds) or (cost > 1 and (unborne or not outcome.victims)):
            # Reeds under pegs that nobody has touched are always silent, so time it from the pop.
            since = max(popped_at, reeds.quiet_since(shows))
            offer = replace(offer, ripe_at=max(offer.ripe_at, since + STALE_MS))
        found.append((cost, bool(misfit), offer))
    if amiss := amiss | awaited.misplaced(reeds):
        found.append((amiss.bit_count(), False, blaming(reeds, amiss)))
    groups: tuple[list[Offer], list[Offer], list[Offer]] = [], [], []
    # Between equals, blame the reeds that have been silent for longest.
    found.sort(key=lambda one: (one[0], not one[2].events, reeds.quiet_since(one[2].suspects)))
    for cost, against_home, offer in found:
        plain = cost <= 1 and (amiss or not against_home)
        groups[0 if plain else 1 if amiss else 2].append(offer)
    # A peg in the hand that has two ways to go looks just like one on either of two dead reeds.
    firsts = [offer.events[0] for offer in groups[0] if offer.suspects and offer.events]
    ways = Counter(move.source for move in awaited.moves)
    has_a_choice = any(ways[one.source] > 1 for one in firsts if isinstance(one, Moved))
    if has_a_choice or awaited.counting_on(amiss):
        return [], [], [offer for group in groups for offer in group]
    return groups


class Offering:
    """The offer that is open under the dome, from its hold until it is taken or lapses."""

    def __init__(self) -> None:
        self.open: Offer | None = None
        self.waiting: Offer | None = None
        """What the last hold would have offered, had it been ripe. It takes another hold."""
        self._ends = -inf
        self._holding_again = False
        self._rounds: Counter[Offer] = Counter()
        """How often each has come up in this run of holds."""

    def press_begins(self, now: float) -> None:
        self._holding_again = bool(self.open or self.waiting) or now < self._ends
        if not self._holding_again:
            self._rounds.clear()

    def next_of(self, now: float, offers: Offers, after_a_pop: bool) -> Offer | None:
        if after_a_pop:
            return offers.after_a_pop
        if not self._holding_again:
            return offers.first(now)
        if self.waiting and now >= self.waiting.ripe_at:
            return self.waiting
        return offers.after(self.open or self.waiting, now)

    def make(self, now: float, offer: Offer | None) -> None:
        """A hold that offers nothing still counts as one, for the next to follow."""
        self.open, self.waiting, self._ends = offer, None, now + _FOR_A_PRESS_MS
        if offer and now < offer.ripe_at:
            self.open, self.waiting = None, offer
        elif offer and offer.answers:
            # The reed in the hole that it lit last time may be dead.
            tried = self._rounds[offer] % len(offer.answers)
            self._rounds[offer] += 1
            self.open = replace(offer, answers=offer.answers[tried:])
            self._ends = now + _FOR_A_PEG_MS

    def take(self) -> Offer | None:
        offer, self.open, self.waiting, self._ends = self.open, None, None, -inf
        return offer

    def answered_at(self, reeds: Reeds) -> float:
        """When a peg that came to the lit hole in time will have rested there."""
        hole = self.open.lit & reeds.field if self.open and self.open.answers else 0
        came = reeds.quiet_since(hole) if hole else inf
        return came + _REST_MS if came < self._ends else inf

    def review(self, reeds: Reeds, pressed: bool, fits: Callable[[Offer], bool]) -> None:
        """It lapses when it no longer fits; and with time, unless an answer has begun."""
        if self.waiting and not fits(self.waiting):
            self.waiting = None
        if self.open:
            in_time = pressed or reeds.now < self._ends or self.answered_at(reeds) < inf
            self.open = self.open if in_time and fits(self.open) else None

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        if self.open:
            yield from (self._ends, self.answered_at(reeds))
        if self.waiting:
            yield self.waiting.ripe_at
