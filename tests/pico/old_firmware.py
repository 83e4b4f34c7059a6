"""A mock of the firmware that spoke protocol 1. It runs in the simulator and in MicroPython."""

_LOOP = """
import select
import sys
from binascii import crc32


class Loop:
    def __init__(self):
        self.poll, self.line = select.poll(), b""
        self.poll.register(sys.stdin, select.POLLIN)

    def turn(self):
        while self.poll.poll(0):
            self.line += sys.stdin.buffer.read(1)
            if self.line.endswith(b"\\n"):
                words, self.line = self.line.split(), b""
                if words[:1] == [b"hello"]:
                    answer = b"pico 1 " + words[2]
                    sys.stdout.buffer.write(b"\\n" + answer + f" {crc32(answer):08x}\\n".encode())
        return 2
"""
_MAIN = """\
# trouble-pi firmware. `trouble-pi flash` knows its own main.py by these first words.
from trouble.loop import Loop

loop = Loop()
while True:
    loop.poll.poll(loop.turn())
"""
FILES = {"main.py": _MAIN, "trouble/__init__.py": "", "trouble/loop.py": _LOOP}
