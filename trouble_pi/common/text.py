"""Reading text files however an editor saved them, up to a limit."""

import io
import os
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import BinaryIO, TextIO

from .errors import Problem

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits is taken. UTF-16 fits only with its byte-order mark."""
# What word processors and web pages put in place of plain spaces and quotes.
_PLAIN = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\ufeff": "", "\u200b": "", "\x1a": ""}
    | {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"}
)


def plain(typed: str) -> str:
    return typed.translate(_PLAIN)


def _size(limit: int) -> str:
    return f"{limit >> 20} MiB" if limit >= 1 << 20 else f"{limit >> 10} KiB"


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        reason = error.strerror or os.strerror(error.errno or 0)
        raise Problem(
            f"cannot read {path}: {reason}. Check the name and its permissions."
        ) from None
    if len(data) > limit:
        raise Problem(f"{path} is over the limit of {_size(limit)}. Is it the right file?")
    return data


def read(path: Path, limit: int) -> str:
    data = read_bytes(path, limit)
    try:
        return _as_text(io.BytesIO(data), data).read().removeprefix("\ufeff")
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None


def lines(stream: io.BufferedReader, longest: int) -> Iterator[str]:
    """Each line as soon as it has arrived. One that is too long is cut just past the limit."""
    arrived = stream.peek()
    # It may end in the middle of a character, but a line does not. UTF-16 takes bytes in pairs.
    whole = (arrived.rfind(b"\n") + 1) // 2 * 2
    typed = _as_text(stream, arrived[:whole] or arrived)
    while line := typed.readline(longest + 1):
        yield line.removesuffix("\n")


def _as_text(stream: BinaryIO, sample: bytes) -> TextIO:
    # A command that reads no file should not wait for the import.
    from charset_normalizer import from_bytes

    # The library judges by prose. It would take a short file with a few symbols for noise, or
    # rank Windows-1252 above good UTF-8.
    fitting = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if found is None or "\0" in str(found):
        raise Problem("this is not plain text. Save it as UTF-8.")
    return io.TextIOWrapper(stream, found.encoding, errors="replace")
