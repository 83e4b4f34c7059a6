"""Rows that carry their own label and checksum, so that they can be found in a ruined file."""

import re
import zlib
from collections.abc import Iterator
from mmap import mmap
from typing import Any

import msgspec

_LABEL = re.compile(rb"<tp ([0-9a-f]{8}) (\d{1,5})>")


class Damaged(Exception):
    """The store holds something that was never written to it."""


def checksummed(*row: object) -> str:
    body = msgspec.json.encode(row)
    return f"<tp {zlib.crc32(body):08x} {len(body)}>{body.decode()}"


def find_all(data: bytes | mmap) -> Iterator[list[Any]]:
    """Every intact row in some bytes."""
    for found in _LABEL.finditer(data):
        body = data[found.end() : found.end() + int(found[2])]
        if body and zlib.crc32(body) == int(found[1], 16):
            yield msgspec.json.decode(body)


def checked_row(data: object, *label: object) -> list[Any]:
    """What follows the label in a row."""
    row = next(find_all(data), None) if isinstance(data, bytes) else None
    if row is None or row[: len(label)] != list(label):
        raise Damaged(f"the row for {' '.join(map(str, label))} fails its checksum")
    return row[len(label) :]
