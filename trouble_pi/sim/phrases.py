"""Reading the words of a script: holes, lists, numbers and `key=value` pairs."""

import re
from collections import Counter
from collections.abc import Sequence

from ..bits import each
from ..errors import Problem
from ..rules import Board
from ..rules.traits import EVERY_SYMBOL

LONGEST_WAIT_MS = 3_600_000
_FLAGS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def quoted(word: str) -> str:
    return ascii(word[:30])


def items(text: str) -> list[str]:
    """A list with commas or spaces between; `none` for an empty one."""
    return [item for item in text.replace(",", " ").split() if item != "none"]


def pairs(text: str) -> dict[str, str]:
    """`red=T3, T4 green= turn=red`: each value runs up to the next key."""
    head, *rest = re.split(r"(?<![\w-])([\w-]+) ?=", text)
    keys = [key.replace("color", "colour") for key in rest[::2]]
    if head.strip():
        raise Problem(f"expected name=value, found {quoted(head.strip())}")
    if len(set(keys)) < len(keys):
        raise Problem(f"{quoted(Counter(keys).most_common(1)[0][0])} is given twice")
    return {key: value.strip(" ,") for key, value in zip(keys, rest[1::2], strict=True)}


def number(word: str, what: str, most: float = LONGEST_WAIT_MS) -> float:
    digits = word.removesuffix("ms")
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,20})?", digits) or float(digits) > most:
        raise Problem(f"expected {what} from 0 to {most:.0f}, found {quoted(word)}")
    return float(digits)


def one_of(word: str, choices: Sequence[str]) -> str:
    if word not in choices:
        raise Problem(f"expected {' or '.join(choices)}, found {quoted(word)}")
    return word


def flag(word: str) -> bool:
    return _FLAGS[word if word in _FLAGS else one_of(word, ("on", "off"))]


def roll(word: str) -> tuple[int, str]:
    die, _, symbol = word.partition("+")
    return int(one_of(die, list("123456"))), one_of(symbol or "blank", EVERY_SYMBOL)


def holes_meant(board: Board, word: str) -> list[int]:
    """One hole; or for `RH` and the like, all that it could be."""
    if len(word) == 2 and word[1] == "h" and f"{word}1".upper() in board.names:
        first = board.hole(f"{word}1")
        return next(list(each(home)) for home in board.home_holes if home >> first & 1)
    return [board.hole(word)]
