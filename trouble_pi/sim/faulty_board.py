"""A simulated board with faults planted in it, and its maker, on a clock that never waits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random

from ..config import Config
from ..devices import Wiring
from ..diagnosis.dialogue import Ask
from ..errors import Problem
from ..layout import PIXEL_COUNT
from ..rules import Board, RulesError
from ..rules.board import HOLE_COUNT
from .electronics import Electronics
from .faults import MatrixFaults
from .maker import Maker
from .rigs import make_rig

FAULTS = {
    "dead-reed": "HOLE",
    "stuck-reed": "HOLE",
    "missing-diode": "HOLE",
    "reversed-diode": "HOLE",
    "cross-talk": "HOLE,HOLE",
    "open-row": "LINE",
    "open-column": "LINE",
    "grounded-row": "LINE",
    "grounded-column": "LINE",
    "joined-rows": "LINE,LINE",
    "joined-columns": "LINE,LINE",
    "chain-break": "PIXEL",
    "dead-pixel": "PIXEL",
    "order": "ORDER",
    "dead-dome": "",
    "stuck-dome": "",
    "rewired": "SEED",
}
_ORDERS = ("GRB", "RGB", "BRG", "BGR", "RBG", "GBR")
_TOPS = {"LINE": 7, "PIXEL": PIXEL_COUNT - 1, "SEED": 999_999_999}


def _parse(typed: str, board: Board) -> tuple[str, tuple[int, ...]]:
    """An ORDER is given as its number, with six more for RGBW."""
    kind, *words = re.split(r"\s*[:=,]\s*|\s+", typed.strip().lower().replace("_", "-"))
    if kind not in FAULTS:
        usage = ", ".join(f"{name}:{form}".rstrip(":") for name, form in FAULTS.items())
        raise Problem(f"{typed[:40]!r} is not a fault; use {usage}.")
    forms = FAULTS[kind].split(",") if FAULTS[kind] else []
    if len(words) != len(forms) or len(set(words)) < len(words):
        raise Problem(f"write that fault as {f'{kind}:{FAULTS[kind]}'.rstrip(':')}.")
    return kind, tuple(_value(f, word, board) for f, word in zip(forms, words, strict=True))


def _value(form: str, word: str, board: Board) -> int:
    if form == "HOLE":
        try:
            return board.hole(word)
        except RulesError as error:
            raise Problem(f"{error}.") from None
    if form == "ORDER":
        if (rgb := word.upper().removesuffix("W")) not in _ORDERS:
            raise Problem(f"{word[:20]!r} is not a colour order; use one such as rgb or grbw.")
        return _ORDERS.index(rgb) + len(_ORDERS) * word.endswith("w")
    if not re.fullmatch(r"[0-9]{1,9}", word) or int(word) > _TOPS[form]:
        raise Problem(f"{word[:20]!r} is not a {form.lower()}; use 0 to {_TOPS[form]}.")
    return int(word)


def rewired(seed: int) -> tuple[Wiring, str]:
    """Every reed and pixel anywhere at all, with any colour order."""
    random = Random(seed)
    reeds = random.sample(range(64), HOLE_COUNT)
    pixels = random.sample(range(PIXEL_COUNT), PIXEL_COUNT)
    return Wiring(tuple(reeds), tuple(pixels)), random.choice(_ORDERS)


class FaultyBoard:
    def __init__(
        self, config: Config, build: str, faults: Iterable[str], write: Callable[[str], None]
    ) -> None:
        """The board is built as `config` says, but for the faults."""
        board = config.settings.board
        planted = [_parse(typed, board) for typed in faults]

        def each(kind: str) -> list[int]:
            return [values[0] for name, values in planted if name == kind]

        def pairs(kind: str) -> frozenset[tuple[int, int]]:
            return frozenset((values[0], values[1]) for name, values in planted if name == kind)

        wiring, order = config.wiring, config.hardware.pixel_order
        for seed in each("rewired"):
            wiring, rgb = rewired(seed)
            order = rgb + order[3:]
        for number in each("order"):
            order = _ORDERS[number % len(_ORDERS)] + "W" * (number >= len(_ORDERS))
        self.electronics = electronics = Electronics(board, wiring, order)
        self.maker = Maker(electronics)
        reeds = wiring.reeds
        in_matrix = MatrixFaults(
            no_diode=frozenset(reeds[hole] for hole in each("missing-diode")),
            reversed_diode=frozenset(reeds[hole] for hole in each("reversed-diode")),
            open_rows=frozenset(each("open-row")),
            open_columns=frozenset(each("open-column")),
            grounded_rows=frozenset(each("grounded-row")),
            grounded_columns=frozenset(each("grounded-column")),
            joined_rows=pairs("joined-rows"),
            joined_columns=pairs("joined-columns"),
            cross_talk=frozenset((reeds[near], reeds[far]) for near, far in pairs("cross-talk")),
        )
        electronics.matrix.faults = None if in_matrix == MatrixFaults() else in_matrix
        electronics.chain.reach = min(each("chain-break"), default=PIXEL_COUNT)
        electronics.chain.dead = set(each("dead-pixel"))
        for kind, values in planted:
            if kind.endswith("-reed"):
                electronics.tabletop.stick(values[0], kind == "stuck-reed")
            elif kind.endswith("-dome"):
                self.maker.dome_stuck = kind == "stuck-dome"
                electronics.tabletop.press(kind == "stuck-dome")
        self._write = write
        hardware = replace(config.hardware, build=build)
        self.rig = make_rig(build, electronics, replace(config, hardware=hardware))

    def now(self) -> float:
        return self.electronics.tabletop.now

    def sleep(self, ms: float) -> None:
        tabletop = self.electronics.tabletop
        end = tabletop.now + ms
        while True:
            self.maker.act()
            due = min(self.rig.run(tabletop.now), self.maker.due)
            if tabletop.now >= end:
                return
            tabletop.now = min(max(due, tabletop.now + 0.01), end)

    def say(self, words: str, asking: Ask | None = None) -> None:
        if words or not asking:
            self._write(words)
        if asking:
            self.maker.hear(asking)
