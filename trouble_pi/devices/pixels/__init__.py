"""The pixel chain's settings. `strip` drives it, through either of Adafruit's libraries."""

from dataclasses import dataclass

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, choice, number, within
from ..pins import ROOT_DATA, SPI_DATA, pin_key

_RGB_ORDERS = ("GRB", "RGB", "BRG", "BGR", "RBG", "GBR")
ORDERS = (*_RGB_ORDERS, *(order + "W" for order in _RGB_ORDERS))
CHAIN_LIMIT = 512
PICO_TIMING_NS = (350, 900, 800, 450)
"""MicroPython's own zero, of 400 ns, is longer than the newest pixels allow."""
_PULSE = within(100, 5000)
_DATA_PINS = (SPI_DATA, 12, 13, 18, 19, ROOT_DATA)


@dataclass(frozen=True)
class Strip:
    """How long the chain is, and how it is driven."""

    count: int
    pin: int
    library: str
    order: str
    bit0: int
    timing_ns: tuple[int, ...]

    @staticmethod
    def keys(on_spi: bool) -> Keys:
        return {
            "pins.pixels": pin_key(
                SPI_DATA if on_spi else ROOT_DATA, "The pixels' data. Only 10 needs no root."
            ),
            "pixels.library": choice(
                "auto",
                '"auto" is neopixel where it works, and else neopixel_spi.',
                ("auto", "neopixel", "neopixel_spi"),
            ),
            "pixels.order": choice(
                "grb",
                "The pixels' colour order; with a w, they are RGBW.",
                map(str.lower, ORDERS),
            ),
            "pixels.bit0": number(0xC0, "neopixel_spi's byte for a 0; some need 128.", 1, 255),
            "pixels.timing_ns": Key(
                tuple[_PULSE, _PULSE, _PULSE, _PULSE],  # type: ignore[valid-type]
                list(PICO_TIMING_NS),
                "The Pico's nanoseconds high and low for a 0, then for a 1. Flash after a change.",
                "a list of four whole numbers from 100 to 5000",
            ),
        }

    @classmethod
    def configured(cls, values: Values, count: int) -> "Strip":
        pin, library = values["pins.pixels"], values["pixels.library"]
        if pin != SPI_DATA and library == "neopixel_spi":
            raise Problem(f"pins.pixels is {pin}, but neopixel_spi can only use pin 10.")
        if pin not in _DATA_PINS:
            raise Problem(
                f"pins.pixels is {pin}; pixels need pin 10, or 12, 13, 18, 19 or 21 as root."
            )
        timing = tuple(values["pixels.timing_ns"])
        if timing[0] >= timing[2]:
            raise Problem(
                f"pixels.timing_ns is high for {timing[0]} ns in a 0 and {timing[2]} in a 1; a 1 "
                f"must be the longer, as in {list(PICO_TIMING_NS)}."
            )
        order, bit0 = values["pixels.order"].upper(), values["pixels.bit0"]
        return cls(count, pin, library, order, bit0, timing)

    def spi_bytes(self, library: str) -> int:
        """How many bytes a frame takes on SPI, with the gaps that the library adds; else 0."""
        if self.pin != SPI_DATA:
            return 0
        if library == "neopixel_spi":
            return 8 * len(self.order) * self.count + 128
        # rpi_ws281x makes room for four colours in any case, at three bits for one.
        return 12 * self.count + 24
