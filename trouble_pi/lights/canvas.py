"""Pixels as the eye sees them, before gamma."""

from collections.abc import Iterable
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
