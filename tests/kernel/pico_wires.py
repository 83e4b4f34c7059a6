"""A Pico build beside the faked Pi. Its firmware runs in this process, outside what is measured."""

import time

from tests.kernel.hand import Hand
from tests.kernel.wires import Frame, now
from trouble_pi.lab.bench.live_pico import LivePico
from trouble_pi.lab.bench.session import write_seconds
from trouble_pi.sim.tabletop import Electronics


class PicoWires:
    """As much of `Wires` as a hand needs."""

    def __init__(self, config):
        self.config, self.frames = config, []
        self._electronics = Electronics(config)
        self._electronics.send_pixels = self._write
        self._pico = LivePico(self._electronics, config)
        self.port, self.close = self._pico.port, self._pico.close
        self.press = self._electronics.tabletop.press

    @property
    def pegs(self):
        return set(self._electronics.tabletop.pegs)

    def arrange(self, holes):
        self._electronics.tabletop.arrange(dict.fromkeys(holes, 0))

    def free_lines(self):
        """It has none of the Pi's."""

    def _write(self, wire):
        began = now()
        lit = began + 1000 * write_seconds(wire)
        time.sleep(write_seconds(wire))
        self._electronics.chain.receive(wire)
        self.frames.append(Frame(began, lit, lit, 0, False, self._electronics.pixels))


class PicoHand(Hand):
    def wait(self, ms):
        """A Pico scans however busy the Pi is."""
        time.sleep(ms / 1000)


def plug_in(pi):
    """Make a Pico build of it."""
    pi.wires.close()
    pi.wires = PicoWires(pi.wires.config)
    with pi.settings.open("a") as settings:
        settings.write(f'[board]\nbuild = "pico"\nport = "{pi.wires.port}"\n')
