"""The self-test, from an empty board to a verdict."""

from contextlib import suppress

from ..lights.canvas import AMBER, WHITE
from ..rules.board import HOLE_COUNT
from . import diodes, pixels, reeds
from .dialogue import FAINT, GREEN, RED, Ask, Dialogue, Unattended
from .findings import Code, Finding

_STUCK_DOME_MS = 5000
_VERDICT_MS = 2000
_SILENT_LINES = 3


class _Left(Exception):
    """The maker has chosen to stop."""


class SelfTest:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._grid = reeds.Grid(dialogue.config.wiring.reeds, dialogue.names)
        self.findings: list[Finding] = []
        self.untested: list[str] = []

    def run(self) -> bool:
        """Whether everything was tested, and found sound."""
        try:
            self._test()
        except _Left:
            self._dialogue.say("The self-test was left.")
            return False
        except Unattended:
            self.untested.append("the rest, as nothing was touched for two minutes")
        self._report()
        return not (self.findings or self.untested)

    def _test(self) -> None:
        dialogue = self._dialogue
        closed = self._clear()
        if closed is None:
            self.untested.append("the pixels and reeds, which need the dome")
            return
        self.findings += reeds.stuck(self._grid, closed)
        reach = self._test_pixels()
        lit = [hole for hole in range(HOLE_COUNT) if dialogue.config.wiring.pixels[hole] < reach]
        if len(lit) < HOLE_COUNT:
            self.untested.append(f"the {HOLE_COUNT - len(lit)} holes that cannot be lit")
        if holes := [hole for hole in lit if hole not in self._grid.holes(closed)]:
            self._test_reeds(holes)

    def _clear(self) -> int | None:
        """The matrix with no pegs in; None if the dome does not work."""
        dialogue, began = self._dialogue, self._dialogue.now
        words = "Take every peg off the board, then press the dome. Hold it to leave."
        moved, was_down, drawn = False, dialogue.dome_down, None
        with suppress(Unattended):
            for gesture in dialogue.ask(Ask.CLEAR, words):
                if drawn != (drawn := dialogue.matrix):
                    dialogue.show(
                        dialogue.at(self._grid.holes(drawn), AMBER) | dialogue.sign("arrow", WHITE)
                    )
                if gesture == "hold":
                    raise _Left
                if gesture:
                    return dialogue.matrix
                moved |= dialogue.dome_down != was_down
                if was_down and not moved and dialogue.now - began > _STUCK_DOME_MS:
                    break
        self.findings.append(
            Finding(
                Code.DOME,
                "The dome is stuck down" if dialogue.dome_down else "No press of the dome was seen",
                "Check that the dome moves freely, and that its switch joins its pin to ground "
                "only while pressed.",
            )
        )
        return None

    def _test_pixels(self) -> int:
        """How many pixels, from the first, can be trusted to light."""
        dialogue = self._dialogue
        pixels.walk(dialogue)
        order = pixels.learn_order(dialogue)
        if isinstance(order, Finding):
            self.findings.append(order)
            return 0
        if order != (configured := dialogue.config.hardware.pixel_order):
            what = f"The colour order is {order}, not {configured}"
            cure = f'Set order = "{order.lower()}" under [pixels], or run `trouble-pi calibrate`.'
            self.findings.append(Finding(Code.COLOUR_ORDER, what, cure))
        reach, dark = pixels.find_break(dialogue)
        self.findings += [dark] if dark else []
        return reach

    def _test_reeds(self, holes: list[int]) -> None:
        dialogue, grid = self._dialogue, self._grid
        walked, dark = self._walk(holes)
        if walked and not any(walked.values()):
            what = "No reed is seen in any row or column that was tried"
            cure = (
                "Check the matrix's cable and the peg's magnet. If every diode is reversed, swap "
                "rows with columns under [pins] and run `trouble-pi calibrate`."
            )
            self.findings.append(Finding(Code.OPEN_LINE, what, cure, tuple(walked)))
            return
        if miswired := reeds.miswired(grid, walked):
            # Holes that seemed dark or dead may only have been lit in the wrong place.
            self.findings.append(miswired)
            self.untested.append("the reeds and diodes, until the wiring is known")
            return
        self._note_dark(dark)
        opened = list(reeds.open_lines(grid, walked))
        self.findings += [*opened, *reeds.cross_talk(grid, walked)]
        # With reeds closing unasked, a ghost would prove nothing about a diode.
        muddled = any(f.code in (Code.STUCK_REED, Code.CROSS_TALK) for f in self.findings)
        good = [] if muddled else [hole for hole, seen in walked.items() if seen]
        explained = {hole for finding in opened for hole in finding.where}
        for hole, seen in walked.items():
            if not seen and hole not in explained:
                self.findings.append(diodes.silent(dialogue, grid, hole, good))
        if not (good and diodes.wanted(dialogue) and self._test_diodes(good)):
            self.untested.append("the diodes")

    def _walk(self, holes: list[int]) -> tuple[dict[int, int], list[int]]:
        """What one peg closes in each hole, and the holes that did not light."""
        dialogue, grid = self._dialogue, self._grid
        dialogue.say(
            "Put one peg in the white hole, and follow the light. If the light stays with the peg "
            "in, press the dome. If no hole is white, hold it."
        )
        walked: dict[int, int] = {}
        dark = []
        for hole in holes:
            trail = dialogue.at(walked, FAINT) | dialogue.at(
                (h for h in walked if not walked[h]), RED
            )
            dialogue.show(trail | dialogue.at([hole], WHITE))
            moments, own = (
                dialogue.placing(Ask.PEG, f"  {dialogue.names[hole]}"),
                grid.matrix([hole]),
            )
            gesture, seen = next(moments)
            while not (gesture or seen & own):
                gesture, seen = next(moments)
            if gesture == "hold":
                dark.append(hole)
                continue
            # A peg that was in the hole before the light came is no less seen.
            walked[hole] = seen | dialogue.matrix & own
            dialogue.play("move" if walked[hole] == own else "faulty")
            tried = zip(*map(grid.lines, walked), strict=True)
            if not any(walked.values()) and all(len({*on}) >= _SILENT_LINES for on in tried):
                break
        return walked, dark

    def _note_dark(self, holes: list[int]) -> None:
        cure = "Reflow or replace it. If it lit somewhere else, run `trouble-pi calibrate`."
        for hole in holes:
            # This names the dark pixel that until now was only known to be somewhere.
            self.findings = [f for f in self.findings if f.code != Code.PIXELS or f.where]
            place = pixels.place_of(self._dialogue, self._dialogue.config.wiring.pixels[hole])
            self.findings.append(Finding(Code.PIXELS, f"No light from {place}", cure, (hole,)))

    def _test_diodes(self, good: list[int]) -> bool:
        """Whether the maker saw it through."""
        for pegs in diodes.rounds(self._grid, good):
            found = diodes.missing(self._dialogue, self._grid, pegs, good)
            if found is None:
                return False
            self.findings += [finding for finding in found if finding not in self.findings]
        return True

    def _report(self) -> None:
        dialogue = self._dialogue
        dialogue.say("")
        for finding in self.findings:
            dialogue.say(f"Fault {finding.code.value}. {finding.what}.\n    {finding.cure}")
        if self.untested:
            dialogue.say(f"Not tested: {'; '.join(self.untested)}.")
        if not self.findings:
            whole = not self.untested
            dialogue.say(
                "The board is sound." if whole else "No fault was found in what was tested."
            )
            dialogue.show(dialogue.sign("tick", GREEN if whole else AMBER))
            dialogue.play("start")
            dialogue.wait(_VERDICT_MS)
        with suppress(Unattended):
            words = "The board now shows each fault. Press the dome for the next; hold it to end."
            for finding in self.findings:
                if not self._show(finding, words):
                    break
                words = ""

    def _show(self, finding: Finding, words: str) -> bool:
        dialogue = self._dialogue
        picture = dialogue.sign(str(finding.code.value), RED) | dialogue.at(finding.where, RED)
        dialogue.play(finding.code.beeps)
        if finding.code == Code.DOME:
            dialogue.show(picture)
            dialogue.wait(_VERDICT_MS)
            return False
        return dialogue.confirm(Ask.GO_ON, words, lambda _: picture)
