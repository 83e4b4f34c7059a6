"""Testing the pixels, with the maker's eyes."""

from collections.abc import Sequence

from ..devices.findings import Code, Finding
from ..show.canvas import WHITE
from .dialogue import BLUE, FAINT, GREEN, RED, RUN_MS, Ask, Dialogue

_WALK_MS = 50
_BLINK_MS = 400
YES_NO = "Press the dome for yes; hold it for no."
MEND_PIXEL = "Check its 5 V and ground joints, or replace it."


def place_of(dialogue: Dialogue, pixel: int) -> str:
    """A place in the chain, and where that is on the board."""
    if pixel not in dialogue.config.wiring.pixels:
        return f"pixel {pixel}"
    index, holes = dialogue.config.wiring.pixels.index(pixel), len(dialogue.names)
    if index < holes:
        return f"pixel {pixel} (at {dialogue.names[index]})"
    return f"pixel {pixel} ({dialogue.config.die.describe(index - holes)})"


def _confirm_in_white(dialogue: Dialogue, asking: Ask, question: str) -> bool:
    """The unused pixels light too, or a chain in another order would seem to have dark ones."""
    white = dict.fromkeys(range(dialogue.config.wiring.length), WHITE)
    return dialogue.confirm(asking, f"{question} {YES_NO}", lambda _: white)


def walk(dialogue: Dialogue) -> None:
    dialogue.say("Watch one light run along the chain.")
    for n, pixel in enumerate(dialogue.chain):
        dialogue.show(dict.fromkeys(dialogue.chain[:n], FAINT) | {pixel: WHITE})
        dialogue.wait(_WALK_MS)


def learn_order(dialogue: Dialogue) -> str | Finding:
    """The pixels' true colour order, by which the dialogue then corrects its colours."""
    seen = _colours_seen(dialogue)
    if seen is None and (other := dialogue.swap_pixels()):
        dialogue.say(f"Some pixels need other timing, so this is now the library {other}.")
        if seen := _colours_seen(dialogue):
            dialogue.better_library = other
        else:
            dialogue.swap_pixels()
    if seen is None:
        return _no_one_colour(dialogue)
    dialogue.shown_as = seen
    return dialogue.config.hardware.strip.order.translate(str.maketrans("RGB", seen))


def _colours_seen(dialogue: Dialogue) -> str | None:
    """What red, green and blue look like; None if they are no one colour."""
    seen = ""
    words = (
        "What colour are the pixels? Press the dome once for red, twice for green, three times "
        "for blue. Hold it if they are dark, white or of mixed colours."
    )
    while len(seen) < 3:
        dialogue.show(dict.fromkeys(dialogue.chain, (RED, GREEN, BLUE)[len(seen)]))
        presses = dialogue.count(Ask.COLOUR, words, 3)
        if presses is None:
            return None
        seen, words = seen + "RGB"[presses - 1], "And now?"
        if len(set(seen)) < len(seen):
            dialogue.play("mistake")
            seen, words = "", "That colour has come twice. From the first again: what is it?"
    return seen


def _no_one_colour(dialogue: Dialogue) -> Finding:
    if not _confirm_in_white(dialogue, Ask.ANY_LIT, "Is any pixel lit?"):
        return Finding(
            Code.PIXELS,
            f"The chain breaks before {place_of(dialogue, dialogue.chain[0])}: nothing lights",
            "Check the pixels' 5 V, fuse and ground, the level shifter, and that the data wire "
            "goes to the first pixel's DIN.",
        )
    order = dialogue.config.hardware.strip.order.lower()
    other = order.removesuffix("w") if "w" in order else order + "w"
    timing = "run `trouble-pi doctor`"
    if dialogue.config.hardware.build == "pico":
        timing = "set timing_ns there from the pixels' data sheet, and run `trouble-pi flash`"
    return Finding(
        Code.COLOUR_ORDER,
        f"The pixels show mixed colours, so they are probably not {order.upper()}",
        f'Set order = "{other}" under [pixels]. If that is no better, the timing is wrong: '
        f"{timing}.",
    )


def find_break(dialogue: Dialogue) -> tuple[int, Finding | None]:
    """How many pixels the data reaches, and what is wrong if any is dark."""
    count, every = len(dialogue.chain), dialogue.config.wiring.length
    words = "Is every pixel lit, at every hole and in the dome?"
    if _confirm_in_white(dialogue, Ask.ALL_LIT, words):
        return every, None
    last_lit, first_dark = 0, count
    words = f"Is any pixel blinking? {YES_NO}"
    while first_dark - last_lit > 1:
        middle = (last_lit + first_dark) // 2
        if _blinks_from(dialogue, middle, words):
            last_lit = middle
        else:
            first_dark = middle
        words = "And now?"
    if first_dark == count:
        what = "A pixel is dark, though the chain goes on past it"
        return every, Finding(Code.PIXELS, what, MEND_PIXEL)
    last_lit, first_dark = dialogue.chain[last_lit], dialogue.chain[first_dark]
    return first_dark, Finding(
        Code.PIXELS,
        f"The chain breaks between {place_of(dialogue, last_lit)} and "
        f"{place_of(dialogue, first_dark)}",
        "Check the second one's power and direction, and the way to its DIN from the first one's "
        "DOUT, through any unused pixel. If all that is sound, replace the second.",
        (dialogue.config.wiring.pixels.index(last_lit),),
    )


def die_in_order(dialogue: Dialogue, ordered: Sequence[int]) -> bool:
    """Whether these places in the chain are the die's pixels, in its own order."""
    first = dialogue.config.board.colours[0]
    words = (
        f"Seen from {first}'s corner, does the light follow {dialogue.config.die.order}? {YES_NO}"
    )
    rest = dict.fromkeys(ordered, FAINT)
    return dialogue.confirm(
        Ask.DOME_IN_ORDER,
        words,
        lambda ms: rest | {ordered[int(ms / RUN_MS) % len(ordered)]: WHITE},
    )


def _blinks_from(dialogue: Dialogue, first: int, words: str) -> bool:
    off = dict.fromkeys(dialogue.chain[:first], FAINT)
    on = off | dict.fromkeys(dialogue.chain[first:], WHITE)
    return dialogue.confirm(Ask.BLINKING, words, lambda ms: off if ms // _BLINK_MS % 2 else on)
