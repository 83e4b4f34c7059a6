"""Learning which reed and which pixel belong to each hole, assuming nothing."""

from ..devices import Wiring
from ..errors import Problem
from ..layout import DOME, PIXEL_COUNT
from ..lights.canvas import WHITE
from ..rules.board import FINISH_HOLES, HOLE_COUNT, HOME_HOLES, SEATS, each, start
from . import die_order, pixels
from .dialogue import FAINT, RUN_MS, Ask, Dialogue
from .findings import Finding

_MEND = "Mend that, and calibrate again"


def learn(dialogue: Dialogue) -> tuple[Wiring, str]:
    """The wiring and the colour order, once the maker has approved of them."""
    dialogue.show(dict.fromkeys(range(PIXEL_COUNT), FAINT))
    words = "Take every peg off the board, then press the dome. Hold it to leave."
    if next(filter(None, dialogue.ask(Ask.CLEAR, words))) == "hold":
        raise Problem("calibration was left, and nothing is changed.")
    if dialogue.matrix:
        raise Problem(
            f"with no pegs in, {_lines(dialogue.matrix)} is closed. Look for a peg, a stray magnet "
            f"or a solder bridge. {_MEND}."
        )
    order = pixels.learn_order(dialogue)
    if isinstance(order, Finding):
        raise Problem(f"{order.what}. {order.cure}")
    reed_at = _pair(dialogue)
    pixel_of = {reed: pixel for pixel, reed in enumerate(reed_at) if reed is not None}
    reeds = _name(dialogue, pixel_of)
    in_dome = die_order.learn(
        dialogue, [pixel for pixel, reed in enumerate(reed_at) if reed is None]
    )
    wiring = Wiring(tuple(reeds), (*(pixel_of[reed] for reed in reeds), *in_dome))
    _approve(dialogue, wiring)
    return wiring, order


def _lines(matrix: int) -> str:
    return " and ".join("row {}, column {}".format(*divmod(r, 8)) for r in list(each(matrix))[:3])


def _answer(
    dialogue: Dialogue, asking: Ask, words: str, free: set[int], presses: bool = False
) -> int | str:
    """One of the free reeds, or a gesture. Anything else is refused, and the question stands."""
    refused, moments = 0, dialogue.placing(asking, words)
    while True:
        gesture, seen = next(moments)
        if seen.bit_count() == 1 and seen.bit_length() - 1 in free:
            dialogue.play("move")
            return seen.bit_length() - 1
        if gesture == "hold" or (gesture and presses and not seen):
            return gesture
        if seen and seen != refused:
            why = "is taken" if seen.bit_count() == 1 else "close together: that is cross-talk"
            dialogue.say(f"  Refused: {_lines(seen)} {why}.")
        if gesture or (seen and seen != refused):
            dialogue.play("mistake")
        refused = seen


def _pair(dialogue: Dialogue) -> list[int | None]:
    """For each pixel in the chain, the reed of its hole, or None if it is in the dome."""
    dialogue.say(
        "One pixel at a time turns white. If it is at a hole, put one peg there; if it is in the "
        "dome, press the dome. Hold the dome to go back one."
    )
    reed_at: list[int | None] = []
    while (pixel := len(reed_at)) < PIXEL_COUNT:
        dialogue.show(dict.fromkeys(range(pixel), FAINT) | {pixel: WHITE})
        in_dome = reed_at.count(None)
        free = set(range(64)).difference(reed_at) if pixel - in_dome < HOLE_COUNT else set()
        match _answer(dialogue, Ask.FIND_PIXEL, f"  pixel {pixel}", free, presses=True):
            case int(reed):
                reed_at.append(reed)
            case "hold":
                del reed_at[-1:]
            case _ if in_dome < len(DOME):
                reed_at.append(None)
            case _:
                raise Problem(
                    f"that makes {len(DOME) + 1} pixels in the dome, which has {len(DOME)}. A "
                    f"reed that missed its peg, or a dark pixel, would do this. {_MEND}."
                )
    return reed_at


def _name(dialogue: Dialogue, pixel_of: dict[int, int]) -> list[int]:
    """For each hole, its reed."""
    first = dialogue.config.settings.board.colours[0]
    dialogue.say(
        f"Now put the peg in every hole in order: clockwise round the track from {first}'s START; "
        "each FINISH from the track inwards; each HOME from left to right, as its player sees it. "
        f"Take the colours clockwise from {first}. Hold the dome to go back one."
    )
    reeds: list[int] = []
    while len(reeds) < HOLE_COUNT:
        dialogue.show({pixel_of[reed]: WHITE for reed in reeds})
        free = pixel_of.keys() - reeds
        match _answer(dialogue, Ask.NEXT_HOLE, f"  {dialogue.names[len(reeds)]}", free):
            case int(reed):
                reeds.append(reed)
            case _:
                del reeds[-1:]
    return reeds


def _approve(dialogue: Dialogue, wiring: Wiring) -> None:
    config = dialogue.config
    seats = {
        wiring.pixels[hole]: config.look.colours[config.settings.board.colours[seat]]
        for seat in SEATS
        for hole in (start(seat), *each(FINISH_HOLES[seat] | HOME_HOLES[seat]))
    }
    words = (
        "Does each colour light its own HOME, START and FINISH, while a white light runs through "
        "the holes in order? Press the dome to save; hold it to discard."
    )
    if not dialogue.confirm(
        Ask.SEATS, words, lambda ms: seats | {wiring.pixels[int(ms / RUN_MS) % HOLE_COUNT]: WHITE}
    ):
        raise Problem("the calibration was discarded, and nothing is changed.")
