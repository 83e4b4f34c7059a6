"""A pixel chain for the simulator, and an SPI bus that writes to it."""

from collections.abc import Callable

# A pixel reads a long high pulse as a 1: half or more of an SPI byte.
_BITS = bytes(ord("1") if byte.bit_count() >= 4 else ord("0") for byte in range(256))

Receive = Callable[[bytes | bytearray], None]


class Chain:
    """Bytes on the wire in, colours out."""

    def __init__(self, count: int, order: str) -> None:
        self.order = order
        self.colours = bytes(3 * count)
        """Red, green and blue for each pixel, in chain order."""
        self.writes = 0
        self.reach = count
        """How many pixels come before a break in the data line."""
        self.dead: set[int] = set()
        """Pixels that stay dark, but pass the data on."""

    def receive(self, wire: bytes | bytearray) -> None:
        """Each pixel takes its bytes in its own order. Those that get none stay as they were."""
        self.writes += 1
        size = len(self.order)
        count = min(len(wire) // size, self.reach)
        colours = bytearray(self.colours)
        for part, letter in enumerate("RGB"):
            levels = wire[self.order.index(letter) : count * size : size]
            if "W" in self.order:
                whites = wire[self.order.index("W") :: size]
                levels = bytes(min(a + b, 255) for a, b in zip(levels, whites, strict=False))
            colours[part : 3 * count : 3] = levels
        for pixel in self.dead:
            colours[3 * pixel : 3 * pixel + 3] = bytes(3)
        self.colours = bytes(colours)

    def go_dark(self) -> None:
        self.colours = bytes(len(self.colours))


class Spi:
    def __init__(self, receive: Receive) -> None:
        self._receive = receive

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        pass

    def configure(self, **settings: int) -> None:
        self.frequency = settings["baudrate"]

    def write(self, data: bytes) -> None:
        bits = bytes(data).strip(b"\0").translate(_BITS)
        self._receive(int(bits, 2).to_bytes(len(bits) // 8))
