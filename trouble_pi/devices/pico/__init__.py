"""The Pico build: a Pico scans and drives the board, and talks over USB serial."""

from .driver import PicoDriver, open_pico
from .greeting import probe

__all__ = ["PicoDriver", "open_pico", "probe"]
