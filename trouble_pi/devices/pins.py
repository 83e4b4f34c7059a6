"""A Raspberry Pi's pins, by their BCM numbers, and a Pico's."""

from typing import NamedTuple

from ..keys import Key, number, within

PIN = within(2, 27)
SPI_DATA = 10
SPI_TAKES = (7, 8, 9, 11)
"""Whenever pixels are on SPI's data pin."""
ROOT_DATA = 21
"""For the pixels of a board whose sensors cannot spare SPI's pins. It needs root."""
I2C_PINS = ALWAYS_PULLED_UP = (2, 3)
SPARE_BESIDE_SPI = (4, 5, 6, 12, 13, 16, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 14, 15, 2)
"""What is left for sensors after the dome, the buzzer and SPI, the least troublesome first."""
PICO_SPARE = (*range(16), 19, 20, 21, 22, 26, 27, 28)
"""What a Pico has left after the dome, the pixels and the buzzer."""


class PinUse(NamedTuple):
    number: int
    key: str
    """The setting that chose it."""
    purpose: str


def pin_key(default: int, about: str) -> Key:
    return number(default, about, 2, 27)


def spare_pins(needed: int) -> list[int]:
    """The pins that sensors may have. If they need SPI's too, they leave one for the pixels."""
    if needed <= len(SPARE_BESIDE_SPI):
        return list(SPARE_BESIDE_SPI)
    return [pin for pin in (*SPARE_BESIDE_SPI[:-1], *SPI_TAKES, SPI_DATA, 2) if pin != ROOT_DATA]
