"""Checksummed lines, as docs/protocol.md describes them."""

import re
from binascii import crc32
from typing import NamedTuple

_LONGEST = 200
_STATE = re.compile(r"([0-9]{1,5}) ([0-9]{1,19}) ([0-9a-f]+)0([01])")


def _checksum(body: bytes) -> bytes:
    return b" %08x" % crc32(body)


def line(*words: object) -> bytes:
    body = " ".join(map(str, words)).encode()
    return body + _checksum(body) + b"\n"


class Lines:
    """Picks the sound lines out of whatever arrives."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[list[str]]:
        *whole, rest = (self._rest + data).split(b"\n")
        self._rest = rest[:_LONGEST]
        return [
            one[:-9].decode("ascii", "replace").split(" ")
            for one in whole
            if len(one) < _LONGEST and one[-9:] == _checksum(one[:-9])
        ]


class State(NamedTuple):
    sequence: int
    """How many changes the Pico has seen, modulo 65,536."""
    ticks: int
    contacts: int
    dome: bool

    @classmethod
    def parse(cls, fields: list[str], size: int) -> "State | None":
        """`size` is how many bytes the contacts have, without the dome's."""
        found = _STATE.fullmatch(" ".join(fields))
        if found is None or len(found[3]) != 2 * size:
            return None
        contacts = int.from_bytes(bytes.fromhex(found[3]), "little")
        return cls(int(found[1]), int(found[2]), contacts, found[4] == "1")
