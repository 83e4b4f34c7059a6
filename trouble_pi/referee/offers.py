"""What a hold of the dome offers. Children lean on it, so only a further press accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from .events import Event, Withdrawn
from .outcomes import Outcome
from .reeds import Reeds, Shape

OFFER_MS = 5000


class OfferKind(StrEnum):
    LEAVE = "leave"
    PEGS_ARE_RIGHT = "pegs-are-right"
    SHUT_DOWN = "shut-down"


@dataclass(frozen=True)
class Offer:
    """What one more press would agree to."""

    kind: OfferKind
    suspects: int = 0
    """The reeds to mark faulty: one, or in HOME each that could be the one."""
    events: tuple[Event, ...] = ()


def during_a_game(reeds: Reeds, position: Shape, outcomes: Sequence[Outcome]) -> Offer | None:
    if reeds.fits(position):
        return None
    near = []
    for outcome in outcomes:
        if not isinstance(outcome.events[0], Withdrawn) and not outcome.stirs:
            wrong = reeds.disagreements(outcome.shape)
            # A victim's reed that is stuck closed agrees with the result, but never opened.
            unsighted = outcome.unsighted(reeds) & reeds.full
            if len(wrong) + unsighted.bit_count() == 1:
                near.append(Offer(OfferKind.PEGS_ARE_RIGHT, unsighted or wrong[0], outcome.events))
    if near:
        return near[0] if len(near) == 1 else None
    return for_one_reed(reeds, position) or for_cleared_board(reeds, position)


def for_one_reed(reeds: Reeds, shape: Shape) -> Offer | None:
    wrong = reeds.disagreements(shape)
    return Offer(OfferKind.PEGS_ARE_RIGHT, wrong[0]) if len(wrong) == 1 else None


def for_cleared_board(reeds: Reeds, position: Shape) -> Offer | None:
    return None if reeds.field or reeds.fits(position) else Offer(OfferKind.LEAVE)
