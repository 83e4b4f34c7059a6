"""A Raspberry Pi's pins, by their BCM numbers."""

from typing import NamedTuple

from ..keys import Key, number, within

PIN = within(2, 27)
SPI_DATA = 10
SPI_TAKES = (7, 8, 9, 11)
"""Whenever pixels are on SPI's data pin."""
ROOT_DATA = 21
"""For the pixels of a board whose sensors cannot spare SPI's pins. It needs root."""
SPARE_BESIDE_SPI = 19
"""How many pins are left for sensors after the dome, the buzzer and SPI."""


class PinUse(NamedTuple):
    number: int
    key: str
    """The setting that chose it."""
    purpose: str


def pin_key(default: int, about: str) -> Key:
    return number(default, about, 2, 27)
