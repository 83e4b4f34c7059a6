"""The pixels and the buzzer."""

from struct import pack, unpack
from time import ticks_diff, ticks_ms

from machine import PWM, Pin, bitstream

from .settings import BUZZER_PIN, CAP_MA, PIXEL_BYTES, PIXEL_COUNT, PIXEL_PIN, RING, TIMING_NS

DARK = bytes(3 * PIXEL_COUNT)
_TRIPLES, _PADDED = "3s" * PIXEL_COUNT, "4s" * PIXEL_COUNT
_COMET = (40, 10, 2)
_BLOCK = 24  # a whole number of pixels, whether they have three bytes or four
_WHOLE_MS = 400


class Outputs:
    def __init__(self) -> None:
        self._pixels = Pin(PIXEL_PIN, Pin.OUT, value=0)
        self._buzzer = PWM(Pin(BUZZER_PIN))
        self._buzzer.duty_u16(0)
        self._tone = 0
        self.duty = 0x8000
        self._shown, self._whole_at = b"", ticks_ms()
        self.pixel_bytes = PIXEL_BYTES
        self.budget_ma = CAP_MA
        """What the host asks for, which can lower the cap but never raise it."""

    def show(self, levels: bytes | bytearray, tone: int) -> None:
        """Three levels a pixel, already in the pixels' own colour order."""
        if tone != self._tone:
            self._tone = tone
            if tone:
                self._buzzer.freq(tone)
            self._buzzer.duty_u16(self.duty if tone else 0)
        # A pixel draws 1 mA dark, and 20 mA more for each level of 255.
        allowed = max(min(self.budget_ma, CAP_MA) - PIXEL_COUNT, 0) * 255 // 20
        wanted = sum(levels)
        if wanted > allowed:
            levels = bytes(level * allowed // wanted for level in levels)
        if self.pixel_bytes == 4:
            levels = pack(_PADDED, *unpack(_TRIPLES, levels))
        bitstream(self._pixels, 0, TIMING_NS, self._changed_part(bytes(levels)))

    def _changed_part(self, levels: bytes) -> bytes:
        """Pixels that are sent nothing stay as they are, so a write can end at the last change.

        All are written now and then, to heal any that noise has upset.
        """
        before, self._shown, now = self._shown, levels, ticks_ms()
        if levels == before or not 0 <= ticks_diff(now, self._whole_at) < _WHOLE_MS:
            self._whole_at = now
            return levels
        at = (len(levels) - 1) // _BLOCK * _BLOCK
        while at and levels[at : at + _BLOCK] == before[at : at + _BLOCK]:
            at -= _BLOCK
        return levels[: at + _BLOCK]

    def show_waiting(self, step: int) -> None:
        """A comet round the dome's ring: white, so that it is right in any colour order."""
        levels = bytearray(DARK)
        for behind, level in enumerate(_COMET):
            at = 3 * RING[(step - behind) % len(RING)]
            levels[at : at + 3] = bytes((level, level, level))
        self.show(levels, 0)
