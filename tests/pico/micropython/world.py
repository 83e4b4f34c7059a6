"""What lies outside a desktop MicroPython that stands in for a Pico: the board, and the time.

With CHANNELS naming two pipes, time moves only as the test says. Otherwise it is real.
"""

import os
from binascii import hexlify

import utime

TICKS = 1 << 30
matrix = dome = tone = 0
pixels = b""
_now = _until = 0
_pipes = (os.getenv("CHANNELS") or "").split()
lockstep = bool(_pipes)
if lockstep:
    _orders, _answers = open(int(_pipes[0]), "rb"), open(int(_pipes[1]), "wb")  # noqa: PTH123, SIM115
else:
    _began = utime.ticks_ms()


def ticks():
    """They wrap as a Pico's do, five seconds in."""
    return ((_now if lockstep else utime.ticks_ms() - _began) - 5000) % TICKS


def rest(ms):
    global _now, _until, matrix, dome, pixels
    if _now >= _until:
        _answers.write(f"{tone} {hexlify(pixels).decode()}\n")
        pixels = b""
        order = _orders.read(56)
        if not order:
            raise SystemExit
        _until, dome, matrix = int(order[:15]), int(order[15:16]), int(order[16:], 16)
    else:
        _now = min(_now + ms, _until)
