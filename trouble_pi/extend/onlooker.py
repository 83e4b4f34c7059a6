"""What somebody at the table would see happen between one view and the next."""

from collections.abc import Iterator

from ..common.bits import each
from ..events import Event, Lifted, Mended, Mistake, Offered, Placed, Pressed
from ..view import CueKind, View


def touches(before: View, view: View) -> Iterator[Event]:
    """What hands have done. The first reading after a gap is nobody's doing."""
    if before.blind:
        return
    changed, names = (before.full ^ view.full) & ~(before.faulty | view.faulty), view.board.names
    yield from (Lifted(names[hole]) for hole in each(changed & before.full))
    yield from (Placed(names[hole]) for hole in each(changed & view.full))
    if view.held_since not in (None, before.held_since):
        yield Pressed()


class Onlooker:
    """Of what the board makes of those touches."""

    def __init__(self) -> None:
        self._mistaken = False

    def see(self, before: View, view: View) -> Iterator[Event]:
        in_play, new = view.game is not None and not view.game.over, view.strays_since(before)
        # Pegs that an undo or a drop-out has left behind are nobody's mistake.
        if new and in_play and view.game is before.game and not view.returning:
            self._mistaken = True
            yield Mistake(tuple(view.board.names[hole] for hole in new))
        elif self._mistaken and not (in_play and _is_amiss(view)):
            self._mistaken = False
            yield Mended()
        if (offered := _offered(view)) and offered != _offered(before):
            yield offered


def _is_amiss(view: View) -> bool:
    """A peg that is in a hand, or has only just been put down, may yet prove wrong again."""
    return bool(view.cued(CueKind.REMOVE) or view.lifted or not view.in_place)


def _offered(view: View) -> Offered | None:
    if (offer := view.offer) is None:
        return None
    colour = None if offer.seat is None else view.board.colours[offer.seat]
    hole = view.board.names[offer.answers[0]] if offer.answers else None
    return Offered(offer.kind.value, colour, hole)
