"""A view and the time in; frames, tones, sentences and JSON out. It does no I/O."""

from .canvas import Look, milliamps
from .lights import Frame, Lights

__all__ = ["Frame", "Lights", "Look", "milliamps"]
