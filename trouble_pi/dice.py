"""The committed stream of rolls: fixed before play, and checkable after it."""

import hashlib
import hmac
import secrets
from itertools import count

SECRET_BYTES = 32


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def roll(secret: bytes, pop: int) -> int:
    """The number die, 1 to 6, for a game's pop counted from 0."""
    return _face(secret, f"die:{pop}")


def symbol_face(secret: bytes, pop: int) -> int:
    """Which of the symbol die's faces, 1 to 6, comes up on that pop."""
    return extra_face(secret, "symbol", pop)


def extra_face(secret: bytes, die: str, pop: int) -> int:
    """The same for any extra die, each with a stream of its own: `symbol`, `second` or `dot`."""
    return _face(secret, f"{die}:{pop}")


def _face(secret: bytes, label: str) -> int:
    # 252 is the largest multiple of six that fits a byte, so no face is favoured. A digest with
    # no byte below it (1 in 2^192) goes on to "<label>:1", and so on.
    messages = (f"{label}:{n}" if n else label for n in count())
    stream = (b for text in messages for b in hmac.digest(secret, text.encode(), "sha256"))
    return next(b for b in stream if b < 252) % 6 + 1
