"""The schematic, drawn from the same circuits as the boards. Wires with one name are joined."""

from collections.abc import Sequence
from itertools import pairwise

import shapely

from ..drawing import GREY, INK, Page
from ..plan import Point, beside
from . import hub, parts, quadrant, symbols
from .circuit import GROUND, SUPPLY, Circuit, Part

_SIZE = (420.0, 297.0)
_NET = "#0b6b3a"
_STEP, _PITCH = 26.0, 4.4


class _Sheet:
    def __init__(self, circuit: Circuit, title: str) -> None:
        self.circuit, self.page = circuit, Page(_SIZE)
        self.waiting = {part.ref for part in circuit.parts}
        self.page.shape(shapely.box(6, 6, _SIZE[0] - 6, _SIZE[1] - 6), edge=GREY)
        self.page.text(title, (12, 284), 6, ha="left", weight="bold")
        self.page.text("Wires with the same green name are joined.", (408, 284), 3, ha="right")

    def _take(self, ref: str) -> Part:
        self.waiting.remove(ref)
        return self.circuit.part(ref)

    def _net(self, name: str, at: Point, side: str) -> None:
        nudge = {"left": (0.8, 0), "right": (-0.8, 0), "center": (0, 1.8)}[side]
        self.page.text(name, beside(at, nudge), 2.3, _NET, ha=side)

    def heading(self, words: str, at: Point, note: str = "") -> None:
        self.page.text(words, at, 4, ha="left", weight="bold")
        self.page.text(note, beside(at, (0, -3.5)), 2.6, ha="left", va="top")

    def series(self, net: str, refs: Sequence[str], at: Point, name: str = "") -> None:
        """Parts in a line from a net, each turned by the pin that is on the wire so far."""
        self._net(net, at, "right")
        for ref in refs:
            part = self._take(ref)
            through = [pin for pin in part.kind.pins if pin not in ("G", "B")]
            entry = next(pin for pin in through if part.nets[pin] == net)
            net = next(part.nets[pin] for pin in through if pin != entry)
            middle, end = beside(at, (_STEP / 2, 0)), beside(at, (_STEP, 0))
            symbols.draw(self.page, part.kind, at, end, entry)
            self.page.text(f"{name or ref}  {part.kind.name}", beside(middle, (0, 5)), 2.2)
            for control in set(part.kind.pins) - set(through):
                self._net(part.nets[control], beside(middle, (0, -11.5)), "center")
            at = end
            self._net(net, at, "left" if ref == refs[-1] else "center")

    def alike(self, refs: Sequence[str], at: Point) -> None:
        """Parts in parallel, drawn once."""
        first, *rest = refs
        nets = self.circuit.part(first).nets
        if any(self._take(ref).nets != nets for ref in rest):
            raise ValueError(f"{first} to {refs[-1]} are not in parallel")
        self.series(nets["1"], [first], at, f"{first}–{refs[-1]}")

    def block(self, ref: str, at: Point, left: Sequence[int], right: Sequence[int]) -> None:
        """A box hanging from a point, with its pins in the order given."""
        part = self._take(ref)
        x, y = at
        self.page.shape(
            shapely.box(x - 12, y - _PITCH * (len(left) + 1), x + 12, y), "#fff9e0", INK
        )
        self.page.text(f"{ref}  {part.kind.name}", (x, y + 2.5), 2.6, weight="bold")
        for sign, pins, outside, inside in (
            (-1, left, "right", "left"),
            (1, right, "left", "right"),
        ):
            for n, pin in enumerate(pins, start=1):
                level = y - _PITCH * n
                self.page.line((x + sign * 12, level), (x + sign * 17, level))
                self.page.text(str(pin), (x + sign * 14.5, level + 1.2), 1.8)
                self.page.text(part.kind.pins[pin - 1], (x + sign * 11, level), 2.2, ha=inside)
                if net := part.pad_nets.get(str(pin)):
                    self._net(net, (x + sign * 17, level), outside)
                else:
                    self.page.text("×", (x + sign * 17, level), 3, GREY)

    def header(self, ref: str, at: Point) -> None:
        count = len(self.circuit.part(ref).kind.pins)
        self.block(ref, at, range(1, count, 2), range(2, count + 1, 2))

    def pixels(self, numbers: Sequence[int], at: Point, captions: Sequence[str] = ()) -> None:
        chain = [self._take(f"LED{n}") for n in numbers]
        if any(a.nets["DOUT"] != b.nets["DIN"] for a, b in pairwise(chain)):
            raise ValueError(f"the pixels from {chain[0].ref} are not a chain")
        self._net(chain[0].nets["DIN"], at, "right")
        for n, part in enumerate(chain):
            x, y = beside(at, (14 + 28 * n, 0))
            self.page.line((x - 14, y), (x + 14, y))
            self.page.line((x, y - 9), (x, y + 9))
            self.page.shape(shapely.box(x - 10, y - 6, x + 10, y + 6), "#fff9e0", INK, above=True)
            for words, offset in (
                ("4 DIN", (-6.3, 0)),
                ("DOUT 2", (5.4, 0)),
                ("1 VDD", (0, 4.3)),
                ("3 VSS", (0, -4.3)),
            ):
                self.page.text(words, beside((x, y), offset), 1.9)
            self.page.text(part.ref, (x - 6, y + 7.6), 2.2, weight="bold")
            self._net(part.nets["VDD"], (x, y + 9), "left")
            self._net(part.nets["VSS"], (x, y - 9), "left")
            if captions:
                self.page.text(captions[n], (x, y - 13), 2.2)
        self._net(chain[-1].nets["DOUT"], beside(at, (28 * len(chain), 0)), "left")

    def finished(self) -> Page:
        if self.waiting:
            raise ValueError(f"missing from the schematic: {sorted(self.waiting)}")
        return self.page


def _refs(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{n}" for n in range(1, count + 1)]


def _quadrant() -> Page:
    circuit = quadrant.circuit()
    sheet = _Sheet(circuit, "trouble-pi quadrant (four alike)")
    names = [" ".join(quadrant.hole_names(n)) for n in range(1, 16)]
    sheet.heading(
        "Reeds", (12, 270), "Each is named for red's, blue's, yellow's and green's quadrant."
    )
    for n, name in enumerate(names):
        at = 60 + 140 * (n // 8), 250 - 16 * (n % 8)
        sheet.page.text(name, beside(at, (-14, 0)), 2.6, ha="right")
        sheet.series(circuit.part(f"SW{n + 1}").nets["1"], [f"SW{n + 1}", f"D{n + 1}"], at)
    sheet.heading("Ribbon to the hub", (310, 270), "Pin n goes to pin n.")
    sheet.header("J1", (345, 250))
    sheet.heading("Pixels: WS2812B", (12, 112))
    sheet.pixels(range(1, 9), (30, 90), names[:8])
    sheet.pixels(range(9, 16), (30, 50), names[8:])
    sheet.heading("Decoupling", (310, 112), "One beside each pixel.")
    sheet.alike(_refs("C", 15), (330, 90))
    return sheet.finished()


def _hub() -> Page:
    circuit = hub.circuit()
    sheet = _Sheet(circuit, "trouble-pi hub")
    sheet.heading("Power", (12, 273), "Q1 conducts only if the supply is the right way round.")
    sheet.block("J7", (34, 259), [2], [1])
    sheet.series("VIN", ["F5", "Q1"], (70, 254.6))
    sheet.series("GATE", ["R15"], (24, 236))
    sheet.series(SUPPLY, ["C39"], (84, 232))
    sheet.series(SUPPLY, ["R16", "D1"], (24, 221))
    sheet.heading("Buzzer", (12, 209))
    sheet.series("BUZZ", ["R12", "R13"], (24, 198))
    sheet.series(SUPPLY, ["BZ1", "Q2"], (24, 184))
    sheet.series(SUPPLY, ["R14"], (96, 184))
    sheet.heading("Pull-ups", (142, 273))
    for n in range(1, 10):
        sheet.series(hub.LOGIC, [f"R{n}"], (154, 272 - 11 * n))
    sheet.heading("Dome", (364, 255))
    sheet.alike(_refs("SW", 4), (374, 243))
    sheet.heading("Level shifter", (12, 163))
    sheet.block("U1", (42, 153), range(1, 8), range(14, 7, -1))
    sheet.series("DATA", ["R10"], (92, 152))
    sheet.series("DATA_5V", ["R11"], (92, 139))
    sheet.series(GROUND, ["C38"], (92, 126))
    note = (
        "The Pico sits over J5, so only one fits. Each runs from its own USB: no 5 V pin is joined."
    )
    sheet.heading("Pi or Pico", (205, 273), note)
    sheet.header("J5", (245, 260))
    sheet.block("J6", (325, 260), range(1, 21), range(40, 20, -1))
    for seat, x in enumerate(range(182, 400, 64)):
        sheet.header(f"J{seat + 1}", (x, 159))
        sheet.series(SUPPLY, [f"F{seat + 1}"], (x - 13, 111))
    sheet.heading("Die: 25 in reading order, then the ring (WS2812B)", (12, 106))
    sheet.pixels(range(1, 14), (24, 88))
    sheet.pixels(range(14, 26), (24, 58))
    sheet.pixels(range(26, 38), (24, 28))
    sheet.alike(_refs("C", sum(part.kind is parts.PIXEL for part in circuit.parts)), (376, 42))
    return sheet.finished()


def pages() -> list[Page]:
    return [_hub(), _quadrant()]
