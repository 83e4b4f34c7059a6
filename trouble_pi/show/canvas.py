"""Pixels as the eye sees them, before gamma."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import cos, pi

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
RED: Colour = (255, 0, 0)
AMBER: Colour = (255, 140, 0)
VIOLET: Colour = (190, 70, 255)
ICE: Colour = (130, 235, 255)

_DARK = bytes(3)
_LEVELS = 127


@lru_cache(maxsize=64)
def _ramp(colour: Colour) -> list[bytes]:
    (red, green, blue), top = colour, _LEVELS
    return [bytes((red * n // top, green * n // top, blue * n // top)) for n in range(top + 1)]


@lru_cache(maxsize=64)
def pale(colour: Colour, whiteness: float) -> Colour:
    red, green, blue = (round(part + (255 - part) * whiteness) for part in colour)
    return red, green, blue


def breath(now: float, period: float) -> float:
    """From 0 up to 1 and back, smoothly, once a period."""
    return 0.5 - 0.5 * cos(2 * pi * now / period)


class Canvas:
    def __init__(self, size: int) -> None:
        self._pixels = [_DARK] * size

    def paint(self, pixels: Iterable[int], colour: Colour, level: float) -> None:
        shade, canvas = _ramp(colour)[int(level * _LEVELS)], self._pixels
        for pixel in pixels:
            canvas[pixel] = shade

    def glow(self, pixel: int, colour: Colour, level: float) -> None:
        """Paint a pixel, unless it is brighter already."""
        if level > 0:
            shade = _ramp(colour)[int(level * _LEVELS)]
            if max(shade) > max(self._pixels[pixel]):
                self._pixels[pixel] = shade

    def __bytes__(self) -> bytes:
        return b"".join(self._pixels)


# From what the eye should see to what the pixels are sent: gamma, brightness and current.


_IDLE_MA = 1.0
_CHANNEL_MA = 20.0
_VISIBLE = 28
DEFAULT_COLOURS: dict[str, Colour] = {
    "red": (255, 20, 20),
    "blue": (20, 90, 255),
    "yellow": (255, 210, 0),
    "green": (0, 255, 60),
}


@dataclass(frozen=True)
class Look:
    """How the configuration wants the light to be."""

    colours: Mapping[str, Colour] = field(default_factory=DEFAULT_COLOURS.copy)
    gamma: float = 2.2
    current_ma: int = 1500
    chain: int = 0
    """How many pixels draw current, if more than a frame has."""


def milliamps(pixels: bytes, chain: int = 0) -> float:
    """An estimate for WS2812B pixels: 1 mA each, and 20 mA for each channel fully on."""
    return max(len(pixels) // 3, chain) * _IDLE_MA + sum(pixels) * _CHANNEL_MA / 255


@lru_cache(maxsize=16)
def _curve(gamma: float, brightness: float) -> bytes:
    # Faint glows carry meaning, so they stay lit however low the brightness is set.
    return bytes(
        max(round(255 * brightness / 100 * (seen / 255) ** gamma), seen >= _VISIBLE)
        for seen in range(256)
    )


def for_pixels(seen: bytes, look: Look, brightness: float) -> bytes:
    pixels = seen.translate(_curve(look.gamma, brightness))
    if (wanted := milliamps(pixels, look.chain)) <= look.current_ma:
        return pixels
    dark = milliamps(bytes(len(pixels)), look.chain)
    scale = (look.current_ma - dark) / (wanted - dark)
    return bytes([int(part * scale) for part in pixels])
