"""The committed stream of rolls: fixed before play, and checkable after it."""

import hashlib
import hmac
import secrets
from itertools import count

SECRET_BYTES = 32


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def seeded_secret(seed: int) -> bytes:
    return hashlib.sha256(str(seed).encode()).digest()


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def rolled(secret: bytes, pop: int, stream: str = "die") -> int:
    """From 1 to 6, for a game's pop counted from 0.

    Each extra die has a stream of its own: `second`, `symbol` or `dot`.
    """
    # 252 is the largest multiple of six that fits a byte, so no face is favoured. A digest with
    # no byte below it (1 in 2^192) goes on to "<label>:1", and so on.
    label = f"{stream}:{pop}"
    messages = (f"{label}:{n}" if n else label for n in count())
    found = (b for text in messages for b in hmac.digest(secret, text.encode(), "sha256"))
    return next(b for b in found if b < 252) % 6 + 1
