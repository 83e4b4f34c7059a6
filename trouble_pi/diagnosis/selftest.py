"""The self-test, from an empty board to a verdict."""

from collections.abc import Sequence
from contextlib import suppress

from ..devices.findings import Code, Finding
from ..show.canvas import AMBER, WHITE
from . import chain_test
from .dialogue import FAINT, GREEN, RED, Ask, Dialogue, Picture, Reply, Unattended

_STUCK_DOME_MS = 5000
_VERDICT_MS = 2000
_BLINK_MS = 500


class _Abandoned(Exception):
    """The maker has chosen to stop."""


class SelfTest:
    """It is also the `Maker` whom the sensors' own test asks for patterns of pegs."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        config = dialogue.config
        pegs = config.board.pegs * len(config.board.seats)
        sensors = config.hardware.sensors
        self._reeds = sensors.reed_test(sensors, config.wiring.reeds, dialogue.names, pegs)
        self.findings: list[Finding] = []
        self.untested: list[str] = []

    def run(self) -> bool:
        """Whether everything was tested, and found sound."""
        try:
            self._test()
        except _Abandoned:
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
        self.findings += self._reeds.stuck(closed)
        reach = self._test_pixels()
        every = range(len(dialogue.names))
        lit = [hole for hole in every if dialogue.config.wiring.pixels[hole] < reach]
        if len(lit) < len(every):
            self.untested.append(f"the {len(every) - len(lit)} holes that cannot be lit")
        if holes := [hole for hole in lit if hole not in self._reeds.holes(closed)]:
            self._test_reeds(holes)

    def _clear(self) -> int | None:
        """The closed inputs with no pegs in; None if the dome does not work."""
        dialogue, began = self._dialogue, self._dialogue.now
        words = "Take every peg off the board, then press the dome. Hold it to leave."
        moved, was_down, drawn = False, dialogue.dome_down, None
        with suppress(Unattended):
            for gesture in dialogue.ask(Ask.CLEAR, words):
                if dialogue.closed != drawn:
                    drawn = dialogue.closed
                    full = dialogue.at(self._reeds.holes(drawn), AMBER)
                    dialogue.show(full | dialogue.sign("arrow", WHITE))
                if gesture == Reply.HOLD:
                    raise _Abandoned
                if gesture:
                    return dialogue.closed
                moved |= dialogue.dome_down != was_down
                if was_down and not moved and dialogue.now - began > _STUCK_DOME_MS:
                    break
        what = "The dome is stuck down" if dialogue.dome_down else "No press of the dome was seen"
        cure = (
            "Check that the dome moves freely, and that its switch joins its pin to ground only "
            "while pressed."
        )
        self.findings.append(Finding(Code.DOME, what, cure))
        return None

    def _test_pixels(self) -> int:
        """How many pixels, from the first, can be trusted to light."""
        dialogue = self._dialogue
        chain_test.walk(dialogue)
        order = chain_test.learn_order(dialogue)
        if isinstance(order, Finding):
            self.findings.append(order)
            return 0
        if library := dialogue.better_library:
            what = f"The pixels show true colours only through {library}"
            cure = f'Set library = "{library}" under [pixels], or run `trouble-pi calibrate`.'
            self.findings.append(Finding(Code.COLOUR_ORDER, what, cure))
        if order != (configured := dialogue.config.hardware.strip.order):
            what = f"The colour order is {order}, not {configured}"
            cure = f'Set order = "{order.lower()}" under [pixels], or run `trouble-pi calibrate`.'
            self.findings.append(Finding(Code.COLOUR_ORDER, what, cure))
        reach, dark = chain_test.find_break(dialogue)
        if dark:
            self.findings.append(dark)
        return reach

    def _test_reeds(self, holes: list[int]) -> None:
        reeds = self._reeds
        walked, dark = self._walk(holes)
        if walked and not any(walked.values()):
            what = "No reed is seen in any hole that was tried"
            self.findings.append(
                Finding(Code.OPEN_LINE, what, reeds.nothing_seen_cure, tuple(walked))
            )
            return
        if miswired := reeds.miswired(walked):
            # Holes that seemed dark or dead may only have been lit in the wrong place.
            self.findings.append(miswired)
            self.untested.append("the reeds, until the wiring is known")
            return
        self._note_dark(dark)
        any_stuck = any(finding.code == Code.STUCK_REED for finding in self.findings)
        for finding in reeds.examine(walked, self, any_stuck):
            if finding not in self.findings:
                self.findings.append(finding)
        self.untested += reeds.untested

    def _walk(self, holes: list[int]) -> tuple[dict[int, int], list[int]]:
        """What one peg closes in each hole, and the holes that did not light."""
        dialogue, reeds = self._dialogue, self._reeds
        dialogue.say(
            "Put one peg in the white hole, and follow the light. If the light stays with the peg "
            "in, press the dome. If no hole is white, hold it."
        )
        walked: dict[int, int] = {}
        dark = []
        for hole in holes:
            silent = [tried for tried, seen in walked.items() if not seen]
            trail = dialogue.at(walked, FAINT) | dialogue.at(silent, RED)
            dialogue.show(trail | dialogue.at([hole], WHITE))
            own = reeds.inputs([hole])
            moments = dialogue.placing(Ask.PEG, f"  {dialogue.names[hole]}")
            gesture, seen = next(moments)
            while not (gesture or seen & own):
                gesture, seen = next(moments)
            if gesture == Reply.HOLD:
                dark.append(hole)
                continue
            # A peg that was in the hole before the light came is no less seen.
            walked[hole] = seen | dialogue.closed & own
            dialogue.play("move" if walked[hole] == own else "faulty")
            if not any(walked.values()) and reeds.tried_enough(list(walked)):
                break
        return walked, dark

    def _note_dark(self, holes: list[int]) -> None:
        cure = (
            "The chain's first pixel is number 0. If this one lit somewhere else, run `trouble-pi "
            "calibrate`. If not, check its joints, or replace it."
        )
        for hole in holes:
            # This names the dark pixel that until now was only known to be somewhere.
            self.findings = [f for f in self.findings if f.code != Code.PIXELS or f.where]
            place = chain_test.place_of(self._dialogue, self._dialogue.config.wiring.pixels[hole])
            self.findings.append(Finding(Code.PIXELS, f"No light from {place}", cure, (hole,)))

    def agrees(self, question: str) -> bool:
        dialogue = self._dialogue
        picture = dialogue.at(range(len(dialogue.names)), FAINT) | dialogue.sign("question", WHITE)
        words = f"{question} Press the dome to go on; hold it to skip them."
        return dialogue.confirm(Ask.GO_ON, words, lambda _: picture)

    def lay_out(self, holes: Sequence[int], unseen: bool = False) -> int | None:
        dialogue, reeds = self._dialogue, self._reeds
        wanted = reeds.inputs(holes)
        then = "Then press the dome" if unseen else "If the lights do not move on, press the dome"
        moments = dialogue.ask(
            Ask.PEGS, f"Have pegs in just {reeds.listed(sorted(holes))}. {then}."
        )
        drawn = None
        while True:
            if dialogue.closed != drawn:
                drawn = dialogue.closed
                dialogue.show(
                    dialogue.at(holes, WHITE)
                    | dialogue.at(reeds.holes(drawn & wanted), GREEN)
                    | dialogue.at(reeds.holes(drawn & ~wanted), AMBER)
                )
            answer = next(moments)
            if answer == Reply.HOLD:
                return None
            if answer or (dialogue.steady and dialogue.closed == wanted):
                dialogue.play("move")
                return dialogue.closed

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
        holes, digit = dialogue.at(finding.where, RED), finding.code.value
        numerals = dialogue.config.die.draws_pictures
        picture = dialogue.sign(str(digit) if numerals else "", RED) | holes

        def draw(ms: float) -> Picture:
            """A die that has no numerals blinks the digit, in time with the beeps at first."""
            beat, into = divmod(ms % (_BLINK_MS * (digit + 3)), _BLINK_MS)
            lit = numerals or not digit or (beat < digit and into < _BLINK_MS / 2)
            return picture if lit else holes

        dialogue.play(finding.code.beeps)
        if finding.code == Code.DOME:
            dialogue.show(picture)
            dialogue.wait(_VERDICT_MS)
            return False
        return dialogue.confirm(Ask.GO_ON, words, draw)
