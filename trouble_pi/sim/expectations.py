"""The `expect` command."""

import re
from collections.abc import Sequence
from typing import Any

from ..errors import Problem
from ..referee.cues import CueKind
from ..referee.game import Phase
from ..referee.offers import OfferKind
from ..rules import HOME, Board
from . import phrases

FIELDS: tuple[str, ...] = (
    "phase",
    "turn",
    "die",
    "pegs",
    "cue",
    "faulty",
    "places",
    "lost",
    "offer",
    "shield",
)
FIELDS += ("dice", "dice_left", "tries", "captured", "moves")


class Unexpected(Exception):
    """An `expect` that does not hold."""


def check(words: list[str], state: dict[str, Any], board: Board) -> None:
    if len(words) < 2 + (words[:1] in (["pegs"], ["cue"])):
        raise Problem("expected a field and a value, as in `expect pegs red T6` or `none`")
    field, rest = phrases.one_of(words[0], FIELDS), words[1:]
    if field in ("pegs", "cue"):
        field, rest = f"{field} {rest[0]}", rest[1:]
    wanted, found = _compare(
        field, phrases.items(re.sub(" ?- ?", "-", " ".join(rest))), state, board
    )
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
            meant = [board.names[hole] for hole in phrases.holes_meant(board, word)]
            wanted += [name for name in meant if name in found] or [word.upper()]
        return sorted(set(wanted)), sorted(found)
    if kind in ("places", "lost", "captured"):
        return [board.colours[board.seat(word)] for word in words], state[kind]
    if kind == "moves":
        legal = (f"{move['from']}-{move['to']}" for move in state[kind])
        return sorted({_move(word, board) for word in words}), sorted(legal)
    if kind in ("dice", "dice_left"):
        return [phrases.one_of(word, list("123456")) for word in words], list(map(str, state[kind]))
    choices: dict[str, Sequence[str]] = {
        "phase": list(Phase),
        "turn": board.colours,
        "die": list("123456"),
        "tries": list("123"),
        "offer": list(OfferKind),
    }
    wanted = [phrases.one_of(word, choices[kind]) for word in words if word != "null"]
    return wanted, [] if state[kind] is None else [str(state[kind])]


def _move(word: str, board: Board) -> str:
    source, dash, target = word.partition("-")
    if not dash:
        raise Problem(f"expected a move such as T2-T8 or RH-T0, found {phrases.quoted(word)}")
    first, *_ = phrases.holes_meant(board, source)
    origin = board.name(HOME, board.home_of[first]) if first in board.home_of else source.upper()
    return f"{origin}-{board.names[board.hole(target)]}"


def _holes_found(kind: str, which: str, state: dict[str, Any], board: Board) -> list[str]:
    if kind == "pegs":
        pegs = state["pegs"].get(board.colours[board.seat(which)], [])
        return [name for name in pegs if not name.endswith("H")]
    if kind == "cue":
        phrases.one_of(which, list(CueKind))
        return [name for name, cue in state["cues"].items() if cue == which]
    return state["faulty"] if kind == "faulty" else [name for name in [state["shield"]] if name]
