"""What a hold of the dome offers. Children lean on it, so only a further press accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ..rules import HOME
from .awaited import Awaited
from .events import DroppedOut, Event, Joined, Moved, PegLost
from .game import Game
from .reeds import Reeds


class OfferKind(StrEnum):
    LEAVE = "leave"
    PEGS_ARE_RIGHT = "pegs-are-right"
    SHUT_DOWN = "shut-down"
    DROP_OUT = "drop-out"
    JOIN = "join"
    LOST_PEG = "lost-peg"


@dataclass(frozen=True)
class Offer:
    """What one more press would agree to."""

    kind: OfferKind
    suspects: int = 0
    """The reeds to mark faulty."""
    events: tuple[Event, ...] = ()
    seat: int | None = None
    """The colour that it is about, if it is about one."""
    shows: int = 0
    """The holes to light, besides the suspects."""


class Offers(NamedTuple):
    """All that fit, the likeliest first."""

    likely: Sequence[Offer] = ()
    far_fetched: Sequence[Offer] = ()
    """A first hold never shows these, so that a child who only leans does not meet them."""

    def fits(self, offer: Offer) -> bool:
        return offer in self.likely or offer in self.far_fetched

    @property
    def first(self) -> Offer | None:
        return next(iter(self.likely), None)

    @property
    def after_a_pop(self) -> Offer | None:
        """The hold began with a press that popped, which anyone who leaves or joins must risk."""
        return next(
            (one for one in self.likely if one.kind in (OfferKind.DROP_OUT, OfferKind.JOIN)), None
        )

    def after(self, shown: Offer | None) -> Offer | None:
        """For a hold that follows one which showed this, or nothing."""
        every = [*self.likely, *self.far_fetched]
        following = every[every.index(shown) + 1 :] if shown in every else every
        return following[0] if following else self.first


def may_blame(reeds: Reeds, suspects: int) -> bool:
    return suspects.bit_count() <= 1 or reeds.stale(suspects)


def for_cleared_board(reeds: Reeds, awaited: Awaited) -> Offer | None:
    position = awaited.position
    cleared = reeds.amiss(position) and not reeds.field & position.watched
    return Offer(OfferKind.LEAVE) if cleared else None


def during_a_game(reeds: Reeds, awaited: Awaited, popped_at: float) -> Offers:
    game, position = awaited.game, awaited.position
    (gone, perhaps_gone), (come, perhaps_come) = _leavers(reeds, game), _joiners(reeds, game)
    one_reed, several, far_fetched = _repairs(reeds, awaited)
    leave = [offer for offer in [for_cleared_board(reeds, awaited)] if offer]
    if not (leave or reeds.field & position.watched or reeds.homes_fit(position)):
        far_fetched.insert(0, Offer(OfferKind.LEAVE))
    if not reeds.full & position.watched & ~reeds.faulty:
        # With every peg off the board, the game has been packed away.
        gone, leave, perhaps_gone = leave, [], gone + perhaps_gone
    lost = _lost_pegs(reeds, awaited, popped_at)
    return Offers(
        [*gone, *lost, *one_reed, *leave, *come, *several],
        [*far_fetched, *perhaps_gone, *perhaps_come],
    )


def _leavers(reeds: Reeds, game: Game) -> tuple[list[Offer], list[Offer]]:
    """Those with every peg off the board, and those who would be but for faulty reeds."""
    board, sure, unsure = game.board, list[Offer](), list[Offer]()
    for player in sorted({game.engine.player(seat) for seat in game.racing}):
        seats = game.engine.seats_of[player]
        holes = sum(game.state.pegs[seat] | board.home_holes[seat] for seat in seats)
        if not holes & reeds.full & ~reeds.faulty:
            shows = sum(board.home_holes[seat] | board.finish_holes[seat] for seat in seats)
            offer = Offer(OfferKind.DROP_OUT, 0, (DroppedOut(player),), player, shows)
            # A player with just one peg has it off the board whenever they move it.
            moving = game.to_move and player == game.state.turn and game.engine.pegs[player] == 1
            (unsure if holes & reeds.faulty or moving else sure).append(offer)
    return sure, unsure


def _joiners(reeds: Reeds, game: Game) -> tuple[list[Offer], list[Offer]]:
    """Those with a full HOME, and those whose HOME would be if its faulty reeds had pegs."""
    board, sure, unsure = game.board, list[Offer](), list[Offer]()
    for seat in board.seats:
        fewest, most = reeds.home_count(seat)
        if seat not in game.seats and most >= game.engine.pegs[seat]:
            shows = board.home_holes[seat] | 1 << board.start(seat)
            offer = Offer(OfferKind.JOIN, 0, (Joined(seat),), seat, shows)
            (sure if fewest else unsure).append(offer)
    return sure, unsure


def _lost_pegs(reeds: Reeds, awaited: Awaited, popped_at: float) -> Iterator[Offer]:
    game, owed = awaited.game, awaited.owed
    if any(move.source != HOME for move in owed):
        return
    for seat in sorted({move.seat for move in owed}):
        home = game.board.home_holes[seat]
        untouched = reeds.quiet_since(home) <= max(popped_at, reeds.looked_at)
        if untouched and not reeds.home_count(seat)[0] and game.allows(PegLost(seat)):
            yield Offer(OfferKind.LOST_PEG, 0, (PegLost(seat),), seat, home)


def _repairs(reeds: Reeds, awaited: Awaited) -> tuple[list[Offer], list[Offer], list[Offer]]:
    """Ways for the pegs to be right and the reeds wrong, the fewest reeds first.

    They are parted into those that blame one reed at most, those that blame more for something that
    is amiss, and those for which the holes show nothing at all.
    """
    amiss = reeds.amiss(awaited.position)
    found: list[tuple[int, bool, Offer]] = []
    for outcome in awaited.outcomes:
        # A victim's reed that is stuck closed agrees with the result, but never opened.
        unopened = 0 if outcome.sources & reeds.faulty else outcome.unsighted(reeds) & reeds.full
        suspects = reeds.amiss(outcome.shape) | unopened
        if not outcome.withdraws or (amiss and outcome.needs & reeds.faulty and not suspects):
            shows = outcome.needs | outcome.sources
            offer = Offer(OfferKind.PEGS_ARE_RIGHT, suspects, outcome.events, shows=shows)
            misfit = outcome.home_misfit(reeds)
            found.append((suspects.bit_count() + misfit, bool(misfit), offer))
    if amiss := amiss | awaited.misplaced(reeds):
        found.append((amiss.bit_count(), False, Offer(OfferKind.PEGS_ARE_RIGHT, amiss)))
    groups: tuple[list[Offer], list[Offer], list[Offer]] = [], [], []
    # Between equals, blame the reeds that have been silent for longest.
    found.sort(key=lambda one: (one[0], not one[2].events, reeds.quiet_since(one[2].suspects)))
    for cost, against_home, offer in found:
        if may_blame(reeds, offer.suspects):
            plain = cost <= 1 and (amiss or not against_home)
            groups[0 if plain else 1 if amiss else 2].append(offer)
    # A peg in the hand that has two ways to go looks just like one on either of two dead reeds.
    firsts = [offer.events[0] for offer in groups[0] if offer.suspects and offer.events]
    pegs = [(one.seat, one.source) for one in firsts if isinstance(one, Moved)]
    if len(set(pegs)) < len(pegs) or awaited.counting_on(amiss):
        return [], [], [offer for group in groups for offer in group]
    return groups
