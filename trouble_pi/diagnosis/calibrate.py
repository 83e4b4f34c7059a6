"""Learning which reed and which pixel belong to each hole, assuming nothing."""

from ..bits import each
from ..devices import Wiring
from ..devices.findings import Finding
from ..errors import Problem
from ..lights.canvas import WHITE
from . import chain_test, die_order
from .dialogue import FAINT, RUN_MS, Answer, Ask, Dialogue

_MEND = "Mend that, and calibrate again"


def learn(dialogue: Dialogue) -> tuple[Wiring, str]:
    """The wiring and the colour order, once the maker has approved of them."""
    dialogue.show(dict.fromkeys(dialogue.chain, FAINT))
    words = "Take every peg off the board, then press the dome. Hold it to leave."
    if next(filter(None, dialogue.ask(Ask.CLEAR, words))) == Answer.HOLD:
        raise Problem("calibration was left, and nothing is changed.")
    if dialogue.closed:
        raise Problem(
            f"with no pegs in, {_described(dialogue, dialogue.closed)} is closed. Look for a peg, "
            f"a stray magnet or a solder bridge. {_MEND}."
        )
    order = chain_test.learn_order(dialogue)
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


def _described(dialogue: Dialogue, inputs: int) -> str:
    return " and ".join(map(dialogue.config.hardware.sensors.describe, list(each(inputs))[:3]))


def _answer(
    dialogue: Dialogue, asking: Ask, words: str, free: set[int], presses: bool = False
) -> int | Answer:
    """One of the free reeds, or a gesture. Anything else is refused, and the question stands."""
    refused, moments = 0, dialogue.placing(asking, words)
    while True:
        gesture, seen = next(moments)
        if seen.bit_count() == 1 and seen.bit_length() - 1 in free:
            dialogue.play("move")
            return seen.bit_length() - 1
        if gesture == Answer.HOLD or (gesture and presses and not seen):
            return gesture
        if seen and seen != refused:
            why = "is taken" if seen.bit_count() == 1 else "close together: that is cross-talk"
            dialogue.say(f"  Refused: {_described(dialogue, seen)} {why}.")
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
    inputs, die_pixels = dialogue.config.hardware.sensors.inputs, dialogue.config.die.pixel_count
    while (pixel := len(reed_at)) < len(dialogue.chain):
        dialogue.show(dict.fromkeys(range(pixel), FAINT) | {pixel: WHITE})
        in_dome = reed_at.count(None)
        free = (
            set(range(inputs)).difference(reed_at)
            if pixel - in_dome < len(dialogue.names)
            else set()
        )
        match _answer(dialogue, Ask.FIND_PIXEL, f"  pixel {pixel}", free, presses=True):
            case int(reed):
                reed_at.append(reed)
            case Answer.HOLD:
                del reed_at[-1:]
            case _ if in_dome < die_pixels:
                reed_at.append(None)
            case _:
                raise Problem(
                    f"that makes {die_pixels + 1} pixels in the dome, which has {die_pixels}. A "
                    f"reed that missed its peg, or a dark pixel, would do this. {_MEND}."
                )
    return reed_at


def _name(dialogue: Dialogue, pixel_of: dict[int, int]) -> list[int]:
    """For each hole, its reed."""
    first = dialogue.config.board.colours[0]
    dialogue.say(
        f"Now put the peg in every hole in order: clockwise round the track from {first}'s START; "
        "each FINISH from the track inwards; each HOME from left to right, as its player sees it. "
        f"Take the colours clockwise from {first}. Hold the dome to go back one."
    )
    reeds: list[int] = []
    while len(reeds) < len(dialogue.names):
        dialogue.show({pixel_of[reed]: WHITE for reed in reeds})
        free = pixel_of.keys() - reeds
        match _answer(dialogue, Ask.NEXT_HOLE, f"  {dialogue.names[len(reeds)]}", free):
            case int(reed):
                reeds.append(reed)
            case _:
                del reeds[-1:]
    return reeds


def _approve(dialogue: Dialogue, wiring: Wiring) -> None:
    board, colours = dialogue.config.board, dialogue.config.look.colours
    holes = wiring.pixels[: board.hole_count]
    seats = {
        holes[hole]: colours[board.colours[seat]]
        for seat in board.seats
        for hole in (board.start(seat), *each(board.finish_holes[seat] | board.home_holes[seat]))
    }
    words = (
        "Does each colour light its own HOME, START and FINISH, while a white light runs through "
        "the holes in order? Press the dome to save; hold it to discard."
    )
    if not dialogue.confirm(
        Ask.SEATS, words, lambda ms: seats | {holes[int(ms / RUN_MS) % len(holes)]: WHITE}
    ):
        raise Problem("the calibration was discarded, and nothing is changed.")
