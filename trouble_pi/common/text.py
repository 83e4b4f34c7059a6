"""Reading text files however an editor saved them, up to a limit."""

import codecs
import io
import os
from collections.abc import Iterator
from pathlib import Path

from .errors import Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors and web pages put in place of plain spaces and quotes.
_PLAIN = str.maketrans(
    {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\ufeff": "", "\u200b": "", "\x1a": ""}
    | {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"}
)


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("trouble-pi-windows", _as_windows)


def _decoder(head: bytes) -> io.IncrementalNewlineDecoder:
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and head[:2].count(0) == 1:
        encoding = "utf-16-be" if head[0] == 0 else "utf-16-le"
    errors = "trouble-pi-windows" if encoding == "utf-8-sig" else "replace"
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)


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
    return _decoder(data).decode(data, final=True)


def lines(stream: io.BufferedIOBase, longest: int) -> Iterator[str]:
    """Each line as soon as it has arrived. One that is too long comes unfinished, and last."""
    data = stream.read1(65536)
    while 0 < len(data) < 2 and data != b"\n" and (more := stream.read1(65536)):
        data += more
    decoder, pending = _decoder(data), ""
    while True:
        *whole, pending = (pending + decoder.decode(data, final=not data)).split("\n")
        yield from whole
        if not data or len(pending) > longest:
            yield from [pending] if pending else []
            return
        data = stream.read1(65536)
