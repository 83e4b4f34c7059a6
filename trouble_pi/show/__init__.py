"""The referee's view and the time in; a frame of pixels and a tone out. It does no I/O."""

from .canvas import Look, milliamps
from .lights import FULL_RATE, Frame, Lights

__all__ = ["FULL_RATE", "Frame", "Lights", "Look", "milliamps"]
