"""Reading the words of a script, and holding an `expect` against the snapshot."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Any

from ..boards import HOME, Board, names_in
from ..common.errors import Impossible
from ..game.game import Phase
from ..rules.switches import EVERY_SYMBOL
from ..view import CueKind, OfferKind

LONGEST_WAIT_MS = 3_600_000
_FLAGS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
FIELDS = (
    *("phase", "turn", "die", "pegs", "cue", "faulty", "places", "lost", "offer", "shield"),
    *("dice", "dice_left", "tries", "captured", "moves"),
)


class Unexpected(AssertionError):
    """An `expect` that does not hold."""


Said = str | float | Iterable[str | float] | None
"""What a script's words may be given as, from Python."""


def spelt(*said: Said) -> str:
    """As a script would have it."""
    words = []
    for one in said:
        if isinstance(one, Iterable) and not isinstance(one, str):
            words.append(spelt(*one))
        else:
            words.append(str(one).lower())
    return " ".join(words)


def quoted(word: str) -> str:
    return ascii(word[:30])


def items(*said: Said) -> list[str]:
    """A list with commas or spaces between; `none` for an empty one."""
    return [item for item in names_in(spelt(*said)) if item != "none"]


def pairs(text: str) -> dict[str, str]:
    """`red=T3, T4 green= turn=red`: each value runs up to the next key."""
    head, *rest = re.split(r"(?<![\w-])([\w-]+) ?=", text)
    keys = [key.replace("color", "colour") for key in rest[::2]]
    if head.strip():
        raise Impossible(f"expected name=value, found {quoted(head.strip())}")
    if len(set(keys)) < len(keys):
        raise Impossible(f"{quoted(Counter(keys).most_common(1)[0][0])} is given twice")
    return {key: value.strip(" ,") for key, value in zip(keys, rest[1::2], strict=True)}


def number(said: Said, what: str, most: float = LONGEST_WAIT_MS) -> float:
    word = spelt(said)
    digits = word.removesuffix("ms")
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,20})?", digits) or float(digits) > most:
        raise Impossible(f"expected {what} from 0 to {most:.0f}, found {quoted(word)}")
    return float(digits)


def percentage(word: Said) -> int:
    return int(number(word, "a percentage", 100))


def one_of(said: Said, choices: Sequence[str]) -> str:
    if (word := spelt(said)) not in choices:
        raise Impossible(f"expected {' or '.join(choices)}, found {quoted(word)}")
    return word


def flag(said: Said) -> bool:
    return _FLAGS[spelt(said) if spelt(said) in _FLAGS else one_of(said, ("on", "off"))]


def roll(word: str) -> tuple[int, str]:
    die, _, symbol = word.partition("+")
    return int(one_of(die, list("123456"))), one_of(symbol or "blank", EVERY_SYMBOL)


def check_move(board: Board, pegs: Container[int], source: str, target: str) -> None:
    """Before anything is lifted, so that a move that is refused changes nothing."""
    ends = board.holes_meant(target)
    if all(hole in pegs for hole in ends) and not {*ends} & {*board.holes_meant(source)}:
        raise Impossible(f"{target.upper()} already has a peg in it; lift that first")


def check(words: list[str], state: dict[str, Any], board: Board) -> None:
    naming = 2 if words[:1] in (["pegs"], ["cue"]) else 1
    field, rest = " ".join(words[:naming]), words[naming:]
    if not rest:
        raise Impossible("expected a field and a value, as in `expect pegs red T6` or `none`")
    one_of(words[0], FIELDS)
    wanted, found = _compare(field, items(re.sub(" ?- ?", "-", " ".join(rest))), state, board)
    if wanted != found:
        expected, got = (",".join(values) or "none" for values in (wanted, found))
        raise Unexpected(f"expected {field} {expected}, found {got}")


def _compare(
    field: str, words: list[str], state: dict[str, Any], board: Board
) -> tuple[list[str], list[str]]:
    kind, _, which = field.partition(" ")
    if kind in ("pegs", "cue", "faulty", "shield"):
        found = _holes_found(kind, which, state, board)
        wanted: list[str] = []
        for word in words:
            meant = [board.names[hole] for hole in board.holes_meant(word)]
            wanted += [name for name in meant if name in found] or [word.upper()]
        return sorted(set(wanted)), sorted(found)
    if kind in ("places", "lost", "captured"):
        return [board.colours[board.seat(word)] for word in words], state[kind]
    if kind == "moves":
        legal = (f"{move['from']}-{move['to']}" for move in state[kind])
        return sorted({_move(word, board) for word in words}), sorted(legal)
    if kind in ("dice", "dice_left"):
        return [one_of(word, list("123456")) for word in words], list(map(str, state[kind]))
    choices: dict[str, Sequence[str]] = {
        "phase": list(Phase),
        "turn": board.colours,
        "die": list("123456"),
        "tries": list("123"),
        "offer": list(OfferKind),
    }
    wanted = [one_of(word, choices[kind]) for word in words if word != "null"]
    return wanted, [] if state[kind] is None else [str(state[kind])]


def _move(word: str, board: Board) -> str:
    source, dash, target = word.partition("-")
    if not dash:
        raise Impossible(f"expected a move such as T2-T8 or RH-T0, found {quoted(word)}")
    first, *_ = board.holes_meant(source)
    origin = board.name(HOME, board.home_of[first]) if first in board.home_of else source.upper()
    return f"{origin}-{board.names[board.hole(target)]}"


def _holes_found(kind: str, which: str, state: dict[str, Any], board: Board) -> list[str]:
    if kind == "pegs":
        pegs = state["pegs"].get(board.colours[board.seat(which)], [])
        return [name for name in pegs if not name.endswith("H")]
    if kind == "cue":
        one_of(which, list(CueKind))
        return [name for name, cue in state["cues"].items() if cue == which]
    if kind == "shield":
        return [state["shield"]] if state["shield"] else []
    return list(state["faulty"])
