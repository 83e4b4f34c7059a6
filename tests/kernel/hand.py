"""A player at the faked Pi's board, who knows only what the pixels show."""

from tests.kernel.wires import now
from trouble_pi.common.bits import each
from trouble_pi.devices.gpio.header import SCAN_RATE

SETTINGS = """
[rules]
first = "chosen"
head_start = true
"""
"""With a peg out already, each of the first three pops has a move, and none is a bump."""
# Shares of full brightness, after gamma. While a move is due, a peg that cannot move has 0.08.
_DESTINATION, _SOURCE = 0.7, 0.12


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

    def brighter(self, frame, share):
        holes, least = range(self._board.hole_count), share * self._full
        return {hole for hole in holes if max(frame.pixels[3 * hole : 3 * hole + 3]) > least}

    def destinations(self):
        return self.brighter(self.look(), _DESTINATION)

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
        """A breathing peg, from HOME if it can, to the hole that then stays bright."""
        breathing = self.brighter(self.look(), _SOURCE) & self._wires.pegs
        source = min(breathing, key=lambda hole: (hole < self._board.track, hole))
        self.lift(source)
        self.wait(125)
        (target,) = self.destinations()
        self.place(target)
        self.wait(750)
        return self._board.names[source], self._board.names[target]
