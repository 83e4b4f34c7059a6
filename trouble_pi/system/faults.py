"""What the board knows to be wrong with itself, and how that reaches `doctor` in another process.

The loop works this out for its status, so nothing here may be slow to import.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..boards import Board
from ..common.bits import each
from ..game.game import Phase
from ..view import CueKind, DomeFault, View
from .service import PLAYING

_SELFTEST = "run `sudo trouble-pi selftest`"
_FIND_IT = "find it now: its magnet can kill if swallowed"
_NEXT_FAULT, _ITS_CURE = " | ", " => "


class Fault(NamedTuple):
    what: str
    cure: str = ""


_DOME = {
    DomeFault.STUCK: Fault(
        "the dome is stuck down",
        "Free it. If it is up, look for a jammed switch or a short in its wires.",
    ),
    DomeFault.CHATTERS: Fault(
        "the dome's switch chatters",
        "Check its wires, and that each switch is firmly in place. Otherwise replace the switch.",
    ),
}


def _named(board: Board, holes: Iterable[int]) -> str:
    return ", ".join(board.names[hole] for hole in sorted(holes))


def of_reeds(board: Board, faulty: int) -> Iterator[Fault]:
    """One for them all, since a broken wire takes a whole row."""
    if faulty:
        reeds = "a faulty reed is" if faulty.bit_count() == 1 else "faulty reeds are"
        yield Fault(
            f"{reeds} ignored at {_named(board, each(faulty))}",
            f"The board winks violet there. To find the cause, {_SELFTEST}. A mended reed is "
            "trusted once it is seen to work: between games, with every HOME full, move a peg "
            "into or out of its hole, and back.",
        )


def _of_pegs(view: View) -> Iterator[Fault]:
    """The board cannot tell a peg that is out of place from a reed that has just failed."""
    board, strays, absent = view.board, [], []
    named_already = 0 if view.missing is None else board.home_holes[view.missing]
    for hole, cue in view.cues.items():
        if cue.kind == CueKind.REMOVE and view.phase != Phase.OVER:
            strays.append(hole)
        elif (
            cue.kind == CueKind.RESTORE and cue.seat in view.seats and not named_already >> hole & 1
        ):
            absent.append(hole)
    if view.choice and not view.cued(CueKind.HOME):
        # No HOME has lent the peg that seems to be choosing a setting.
        strays += each(view.full & board.field & ~view.faulty)
    if strays:
        yield Fault(
            f"a stray peg is felt in {_named(board, strays)}",
            f"Put it where it belongs. If no peg is there, the reed is stuck closed: {_SELFTEST}.",
        )
    if absent:
        yield Fault(
            f"no peg is felt in {_named(board, absent)}, where one should be",
            f"Put it back. If it is lost, or is felt in no hole, {_FIND_IT}. If the hole feels no "
            f"other peg either, its reed is dead: {_SELFTEST}.",
        )


def of_board(view: View, warning: str | None) -> Iterator[Fault]:
    board = view.board
    if warning:
        yield Fault(warning)
    elif view.blind:
        yield Fault("the reeds and the dome have not been read", "Check again in a moment.")
    if view.missing is not None:
        cure = f"{_FIND_IT.capitalize()}. Then put it in its HOME."
        yield Fault(f"a {board.colours[view.missing]} peg is missing", cure)
    if view.lost:
        colours = ", ".join(board.colours[seat] for seat in sorted(set(view.lost)))
        cure = f"{_FIND_IT.capitalize()}. It can play again in the next game."
        yield Fault(f"a peg has been given up as lost by {colours}", cure)
    yield from of_reeds(board, view.faulty)
    if not view.blind:
        if view.dome_fault:
            yield _DOME[view.dome_fault]
        yield from _of_pegs(view)


def as_status(faults: Iterable[Fault]) -> str:
    """One line for systemd, which anyone may read."""
    return _NEXT_FAULT.join([PLAYING, *(_ITS_CURE.join(filter(None, fault)) for fault in faults)])


def from_status(status: str) -> list[Fault] | None:
    """None if it is not the status of a board in play."""
    first, *faults = status.split(_NEXT_FAULT)
    return [Fault(*fault.split(_ITS_CURE, 1)) for fault in faults] if first == PLAYING else None
