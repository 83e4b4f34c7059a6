"""A simulated maker, who does as the self-test and the calibration ask.

They know which question is being put, and answer it only from what the pixels really show.
"""

from collections.abc import Iterable, Iterator

from ..diagnosis.dialogue import HOLD_MS, RUN_MS, STEADY_MS, Ask
from ..lights.displays import DieDisplay
from .electronics import Electronics

Doing = Iterator[float]
"""Actions, with the milliseconds that pass between them."""
_GLANCE_MS = 60


class SimulatedMaker:
    def __init__(self, electronics: Electronics, die: DieDisplay) -> None:
        self._die = die
        self._holes = electronics.tabletop.board.hole_count
        self._pixels = self._holes + die.pixel_count
        self._electronics = electronics
        self._tabletop = electronics.tabletop
        self._question: Ask | None = None
        self._doing = self._work()
        self.due = 0.0
        self.dome_stuck: bool | None = None
        """Whether the dome's switch is closed, if it ignores the hand."""

    def hear(self, question: Ask) -> None:
        self._question = question

    def act(self) -> None:
        while self._tabletop.now >= self.due:
            self.due = self._tabletop.now + next(self._doing)

    def _work(self) -> Doing:
        while True:
            question, self._question = self._question, None
            yield _GLANCE_MS if question else 20
            if question and not self._question:
                yield from self.answer(question)

    def answer(self, question: Ask) -> Doing:
        lit, bright = self._lit(), self._brightest()
        match question:
            case Ask.CLEAR:
                self._tabletop.arrange({})
                yield 300
                yield from self.say(True)
            case Ask.GO_ON:
                yield from self.say(True)
            case Ask.COLOUR:
                parts = {part for rgb in lit.values() for part in range(3) if rgb[part]}
                yield from self.count(parts.pop() + 1) if len(parts) == 1 else self.say(False)
            case Ask.ANY_LIT:
                yield from self.say(bool(lit))
            case Ask.ALL_LIT:
                yield from self.say(len(lit) == self._pixels)
            case Ask.BLINKING:
                yield 450
                yield from self.say(self._lit().keys() != lit.keys())
            case Ask.PEG if bright is None or bright >= self._holes:
                yield from self.say(False)
            case Ask.PEG | Ask.FIND_PIXEL if bright is not None and bright < self._holes:
                yield from self.put([bright], press_if_stuck=True)
            case Ask.FIND_PIXEL:
                yield from self.say(True)
            case Ask.PEGS:
                # White and green holes want pegs; amber ones, with no blue, do not.
                pegs = [hole for hole, (red, _, blue) in lit.items() if blue or not red]
                yield from self.put(pegs, press_if_stuck=True)
            case Ask.NEXT_HOLE:
                yield from self.put([len(lit)], press_if_stuck=True)
            case Ask.THIS_HOLE:
                yield from self.say(bright in self._tabletop.pegs)
            case Ask.SORT_PIXELS:
                chain = self._electronics.chain.colours
                unused = sum(map(any, zip(*[iter(chain)] * 3, strict=True))) > len(lit)
                sorts = {3 if pixel < self._holes else 1 for pixel in lit}
                sorts |= {2} if unused or not lit else set()
                yield from self.count(sorts.pop()) if len(sorts) == 1 else self.say(False)
            case Ask.DOME_ROW | Ask.DOME_PLACE if bright is not None:
                row, place = self._die.row_and_place(bright - self._holes)
                yield from self.count(row if question == Ask.DOME_ROW else place)
            case Ask.DOME_IN_ORDER:
                yield from self._follow(range(self._holes, self._pixels))
            case Ask.EVERY_HOLE:
                yield from self._try_everything()
            case Ask.SEATS:
                yield from self._follow(range(self._holes))

    def _try_everything(self) -> Doing:
        """And then Ctrl-C."""
        for hole in range(self._holes):
            yield from self.put([hole])
        self._tabletop.arrange({})
        yield from self.say(True)
        yield 1000
        raise KeyboardInterrupt

    def _lit(self) -> dict[int, bytes]:
        pixels = self._electronics.pixels
        return {n: rgb for n in range(self._pixels) if any(rgb := pixels[3 * n : 3 * n + 3])}

    def _brightest(self) -> int | None:
        """The one bright white pixel."""
        return next((pixel for pixel, rgb in self._lit().items() if min(rgb) > 20), None)

    def _follow(self, wanted: Iterable[int]) -> Doing:
        for pixel in wanted:
            if self._brightest() != pixel:
                yield from self.say(False)
                return
            yield RUN_MS
        yield from self.say(True)

    def put(self, holes: Iterable[int], press_if_stuck: bool = False) -> Doing:
        self._tabletop.arrange({})
        yield 40
        self._tabletop.arrange(dict.fromkeys(holes, 0))
        for _ in range(STEADY_MS // 10):
            if self._question:
                return
            yield 20
        if press_if_stuck:
            yield from self.say(True)

    def say(self, yes: bool) -> Doing:
        for down, ms in ((True, 60 if yes else HOLD_MS + 100), (False, 40)):
            self._tabletop.press(down if self.dome_stuck is None else self.dome_stuck)
            yield ms

    def count(self, presses: int) -> Doing:
        for _ in range(presses):
            yield from self.say(True)
