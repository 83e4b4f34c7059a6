"""The loop that joins the devices, the referee, the lights, the store and the computer players."""

from .controller import Controller, clock, keep_running

__all__ = ["Controller", "clock", "keep_running"]
