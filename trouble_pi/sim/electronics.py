"""The whole simulated board, as a back end's pins would find it."""

from ..bits import mask
from ..config import Config
from ..devices.pixels.simulated import Chain
from .tabletop import Tabletop


class Electronics:
    def __init__(self, built: Config) -> None:
        """`built` is how the board really is, whatever its controller is told."""
        self.wiring = built.wiring
        self.wired = mask(built.wiring.reeds)
        self.tabletop = Tabletop(built.board)
        self.chain = Chain(built.hardware.strip.count, built.hardware.strip.order)
        self.tone = 0
        self.cross_talk: list[tuple[int, int]] = []
        """Pairs of holes where a magnet in the first closes the second's reed too."""
        self._contacts = self._closed = 0
        self.circuit = built.hardware.sensors.circuit(self)

    @property
    def now(self) -> float:
        return self.tabletop.now

    @property
    def closed(self) -> int:
        contacts = self.tabletop.contacts()
        if contacts != self._contacts:
            reached = mask(far for near, far in self.cross_talk if contacts >> near & 1)
            self._contacts, self._closed = contacts, self.wiring.inputs(contacts | reached)
        return self._closed

    @property
    def dome_closed(self) -> bool:
        return bool(self.tabletop.contacts() >> self.tabletop.dome)

    def send_pixels(self, wire: bytes | bytearray) -> None:
        self.chain.receive(wire)

    @property
    def pixels(self) -> bytes:
        """What the eye sees: red, green and blue for each hole, and then for the die's display."""
        return self.wiring.frame(self.chain.colours)
