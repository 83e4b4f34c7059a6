"""A Raspberry Pi's pins, by their BCM numbers, and a Pico's."""

from typing import NamedTuple

from ..common.keys import Key, number, within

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
HEADER = """
    3V3 5V GPIO2 5V GPIO3 GND GPIO4 GPIO14 GND GPIO15 GPIO17 GPIO18 GPIO27 GND GPIO22 GPIO23 3V3
    GPIO24 GPIO10 GND GPIO9 GPIO25 GPIO11 GPIO8 GND GPIO7 GPIO0 GPIO1 GPIO5 GND GPIO6 GPIO12 GPIO13
    GND GPIO19 GPIO16 GPIO26 GPIO20 GND GPIO21""".split()  # noqa: SIM905
"""From its pin 1."""


def header_pin(gpio: int) -> int:
    return HEADER.index(f"GPIO{gpio}") + 1


def for_wiring(gpio: int) -> str:
    """With both numbers: someone told "pin 4" would count along the header, and find 5 V."""
    return f"header pin {header_pin(gpio)}, GPIO {gpio}"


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
