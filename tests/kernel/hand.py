"""A player at the faked Pi's board, who knows only what the pixels show."""

from tests.kernel.wires import now
from tests.show.watching import grey
from trouble_pi.common.bits import each
from trouble_pi.devices.gpio.header import SCAN_RATE

SETTINGS = """
[rules]
first = "chosen"
head_start = true
"""
"""With a peg out already, each of the first three pops has a move, and none is a bump."""
_BRIGHT = 0.4
"""As a share of white's luminance. The next thing to do has 0.5, and the count under 0.2."""


class Hand:
    """It plays for the first and third colours. It waits by scans, as the computer may be busy."""

    def __init__(self, pi):
        self._pi, self._wires = pi, pi.wires
        self._board = board = pi.wires.config.board
        self._full = 255 * pi.wires.config.settings.brightness / 100
        homes = (list(each(board.home_holes[seat]))[1:] for seat in (0, 2))
        self._wires.arrange({board.start(0), board.start(2)}.union(*homes))

    def look(self):
        """The next frame."""
        began = now()
        return self._pi.until(lambda: [f for f in self._wires.frames[-1:] if f.began > began])[0]

    def bright(self):
        pixels, holes = self.look().pixels, range(self._board.hole_count)
        return {n for n in holes if grey(pixels[3 * n : 3 * n + 3]) > _BRIGHT * self._full}

    def destinations(self):
        return self.bright() - self._wires.pegs

    def wait(self, ms):
        began, count = now(), ms * SCAN_RATE / 1000
        self._pi.until(lambda: len(self._wires.scans(began)) > count)

    def lift(self, hole):
        self._wires.arrange(self._wires.pegs - {hole})

    def place(self, hole):
        self._wires.arrange(self._wires.pegs | {hole})

    def press(self):
        self._wires.press(True)
        self.wait(60)
        self._wires.press(False)
        self.wait(250)

    def start_game(self):
        self.look()
        self.wait(375)
        self.press()
        self.wait(500)

    def pop(self):
        self.press()
        self._pi.until(self.destinations)

    def move(self):
        """A pulsing peg, from HOME if it can, to the hole that then stays bright."""
        pulsing = self._pi.until(lambda: self.bright() & self._wires.pegs)
        source = min(pulsing, key=lambda hole: (hole < self._board.track, hole))
        self.lift(source)
        self.wait(125)
        (target,) = self.destinations()
        self.place(target)
        self.wait(750)
        return self._board.names[source], self._board.names[target]
