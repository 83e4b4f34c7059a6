"""A simulated board with faults planted in it, and its maker, on a virtual clock."""

import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

from ..config import Config
from ..devices import Wiring
from ..devices.pixels import ORDERS
from ..diagnosis.dialogue import Ask
from ..errors import Problem
from ..rules import Board, RulesError
from .electronics import Electronics
from .maker import SimulatedMaker
from .rigs import RIGS

Forms = Mapping[str, Sequence[tuple[str, int]]]
"""For each fault, the name and the highest number of each value that it takes."""
_HOLE = ("HOLE", 0)


def _forms(config: Config) -> Forms:
    """The faults that any board can have."""
    pixel = ("PIXEL", config.hardware.strip.count - 1)
    return {
        "dead-reed": [_HOLE],
        "stuck-reed": [_HOLE],
        "cross-talk": [_HOLE, _HOLE],
        "chain-break": [pixel],
        "dead-pixel": [pixel],
        "order": [("ORDER", 0)],
        "dead-dome": [],
        "stuck-dome": [],
        "rewired": [("SEED", 999_999_999)],
    }


def _parse(typed: str, forms: Forms, board: Board) -> tuple[str, tuple[int, ...]]:
    """An ORDER is given as its number, with six more for RGBW."""

    def usage(fault: str) -> str:
        return f"{fault}:{','.join(name for name, _ in forms[fault])}".rstrip(":")

    kind, *words = re.split(r"\s*[:=,]\s*|\s+", typed.strip().lower().replace("_", "-"))
    if kind not in forms:
        raise Problem(f"{typed[:40]!r} is not a fault; use {', '.join(map(usage, forms))}.")
    if len(words) != len(forms[kind]) or len(set(words)) < len(words):
        raise Problem(f"write that fault as {usage(kind)}.")
    return kind, tuple(_value(*f, word, board) for f, word in zip(forms[kind], words, strict=True))


def _value(form: str, highest: int, word: str, board: Board) -> int:
    if form == "HOLE":
        try:
            return board.hole(word)
        except RulesError as error:
            raise Problem(f"{error}.") from None
    if form == "ORDER":
        if (rgb := word.upper().removesuffix("W")) not in ORDERS:
            raise Problem(f"{word[:20]!r} is not a colour order; use one such as rgb or grbw.")
        return ORDERS.index(rgb) + len(ORDERS) * word.endswith("w")
    if not re.fullmatch(r"[0-9]{1,9}", word) or int(word) > highest:
        raise Problem(f"{word[:20]!r} is not a {form.lower()}; use 0 to {highest}.")
    return int(word)


def rewired(config: Config, seed: int) -> Config:
    """Every reed and pixel anywhere at all, with any colour order."""
    random, strip = Random(seed), config.hardware.strip
    reeds = random.sample(range(config.hardware.sensors.inputs), config.board.hole_count)
    pixels = random.sample(range(strip.count), len(config.wiring.pixels))
    return config.wired(
        Wiring(tuple(reeds), tuple(pixels), strip.count), random.choice(ORDERS) + strip.order[3:]
    )


class FaultyBoard:
    def __init__(
        self,
        config: Config,
        wiring: str,
        faults: Iterable[str],
        write: Callable[[str], None],
        real_time: bool = False,
    ) -> None:
        """The board is built as `config` says, but for the faults."""
        forms = {**_forms(config), **Electronics(config).circuit.faults}
        planted = [_parse(typed, forms, config.board) for typed in faults]
        built = config
        for kind, values in sorted(planted, key=lambda fault: fault[0] == "order"):
            if kind == "rewired":
                built = rewired(built, values[0])
            elif kind == "order":
                white, order = divmod(values[0], len(ORDERS))
                built = built.wired(built.wiring, ORDERS[order] + "W" * white)
        self.electronics = Electronics(built)
        self.maker = SimulatedMaker(self.electronics, config.die)
        for kind, values in planted:
            self._plant(kind, values)
        self._write = write
        self._real_time = real_time
        self.rig = RIGS[wiring](self.electronics, config)

    def _plant(self, kind: str, values: tuple[int, ...]) -> None:
        electronics, circuit = self.electronics, self.electronics.circuit
        if kind in circuit.faults:
            forms = zip(circuit.faults[kind], values, strict=True)
            reeds = electronics.wiring.reeds
            circuit.plant(kind, [reeds[n] if form == _HOLE else n for form, n in forms])
        elif kind.endswith("-reed"):
            electronics.tabletop.stick(values[0], kind == "stuck-reed")
        elif kind.endswith("-dome"):
            self.maker.dome_stuck = kind == "stuck-dome"
            electronics.tabletop.press(kind == "stuck-dome")
        elif kind == "cross-talk":
            electronics.cross_talk.append((values[0], values[1]))
        elif kind == "chain-break":
            electronics.chain.reach = min(electronics.chain.reach, values[0])
        elif kind == "dead-pixel":
            electronics.chain.dead.add(values[0])

    def now(self) -> float:
        return self.electronics.tabletop.now

    def sleep(self, ms: float) -> None:
        if self._real_time:
            time.sleep(ms / 1000)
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
