"""Who may change things: whoever has read a code off the dome, and so is at the table."""

import asyncio
import hashlib
import hmac
import secrets
import time
from collections.abc import Callable
from math import ceil, inf

from aiohttp import web
from msgspec import Struct

from ..service.commands import Pair, Revoke, ShowCode
from ..store.records import timestamp
from .refusals import Refusal, body_of, outcome, reply
from .source import PageSource

CODE_S = 60
TRIES = 5
_FIRST_LOCK_S = 60
_LONGEST_LOCK_S = 24 * 3600
_AFTERGLOW_S = 0.5
_ID_LENGTH = 12
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


class Codes:
    """The code on show and the limit on tries. Time is an argument, in seconds."""

    def __init__(self, numerals: bool = True) -> None:
        """Without `numerals` the die shows only 1 to 6, so a code is longer."""
        self._alphabet, self.digits = ("0123456789", 4) if numerals else ("123456", 6)
        self._code = ""
        self._ends = self._locked_until = -inf
        self._wrong = self._shown = 0
        self._lock_s = _FIRST_LOCK_S

    def current(self, now: float) -> str | None:
        return self._code if now < self._ends else None

    def ask(self, now: float) -> float:
        """Draw a code unless one is on show. Returns how long it has left."""
        if not self.current(now):
            # Codes that nobody answers count too, or a prankster could keep the die covered.
            if self._shown >= TRIES:
                self._lock(now)
            self._check_lock(now)
            self._code = "".join(secrets.choice(self._alphabet) for _ in range(self.digits))
            self._ends, self._shown = now + CODE_S, self._shown + 1
        return self._ends - now

    def answer(self, now: float, typed: str) -> None:
        self._check_lock(now)
        if not self.current(now):
            raise Refusal(409, "no code is on the dome now; ask for a new one")
        if hmac.compare_digest("".join(typed.split()).encode(), self._code.encode()):
            self._ends, self._wrong, self._shown, self._lock_s = -inf, 0, 0, _FIRST_LOCK_S
            return
        self._wrong += 1
        if self._wrong >= TRIES:
            self._lock(now)
            self._check_lock(now)
        raise Refusal(403, f"that is not the code on the dome; tries left: {TRIES - self._wrong}")

    def _lock(self, now: float) -> None:
        self._ends, self._wrong, self._shown = -inf, 0, 0
        self._locked_until = now + self._lock_s
        self._lock_s = min(2 * self._lock_s, _LONGEST_LOCK_S)

    def _check_lock(self, now: float) -> None:
        if now < self._locked_until:
            minutes = ceil((self._locked_until - now) / 60)
            raise Refusal(429, f"too many tries; wait {minutes} min, or restart the board")


class _Answer(Struct, forbid_unknown_fields=True):
    code: str


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Pairing:
    def __init__(self, source: PageSource) -> None:
        self._source = source
        self._codes = Codes(source.controller.config.die.draws_pictures)
        self._timer: asyncio.TimerHandle | None = None
        self.showing = False
        """Whether the pixels may hold a code, so that nobody who is only watching may see them."""
        self.watchers: list[Callable[[], None]] = []

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/pairing-code", self._ask),
            web.get("/api/pairings", self._list),
            web.post("/api/pairings", self._pair),
            web.delete("/api/pairings/{id}", self._revoke),
        ]

    def _own(self, request: web.Request) -> str | None:
        digest = _digest(request.headers.get("Authorization", "").removeprefix("Bearer "))
        known = (pairing["hash"] for pairing in self._source.controller.pairings)
        return digest if any(hmac.compare_digest(digest, one) for one in known) else None

    def require(self, request: web.Request) -> None:
        if not self._own(request):
            raise Refusal(401, "pair with the board first, with the code that its dome shows")

    def _set_showing(self, showing: bool) -> None:
        self.showing = showing
        for watcher in self.watchers:
            watcher()

    def _after(self, seconds: float, then: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, then)

    def _hide(self) -> None:
        def uncover(_: object) -> None:
            if not self._codes.current(time.monotonic()):
                self._after(_AFTERGLOW_S, lambda: self._set_showing(False))

        wiped = asyncio.wrap_future(self._source.submit(ShowCode(None)))
        # With the power off there is nothing to wipe, and that is no failure.
        wiped.add_done_callback(lambda done: uncover(done.exception()))

    async def _ask(self, _: web.Request) -> web.Response:
        now = time.monotonic()
        seconds, code = self._codes.ask(now), self._codes.current(now)
        self._set_showing(True)
        self._after(seconds + 0.1, self._hide)
        await outcome(self._source.submit(ShowCode(code)))
        return reply({"digits": self._codes.digits, "seconds": round(seconds)})

    async def _pair(self, request: web.Request) -> web.Response:
        typed = (await body_of(request, _Answer)).code
        now = time.monotonic()
        shown = self._codes.current(now)
        try:
            self._codes.answer(now, typed)
        finally:
            if shown and not self._codes.current(now):
                self._hide()
        token, agent = secrets.token_urlsafe(32), request.headers.get("User-Agent", "")
        device = next((name for name in _DEVICES if name in agent), "Device")
        paired = Pair({"hash": _digest(token), "device": device, "since": timestamp()})
        await outcome(self._source.submit(paired))
        return reply({"token": token})

    async def _list(self, request: web.Request) -> web.Response:
        own = self._own(request)
        listed = [
            {
                "id": pairing["hash"][:_ID_LENGTH],
                "device": pairing["device"],
                "since": pairing["since"],
                "own": pairing["hash"] == own,
            }
            for pairing in self._source.controller.pairings
            if own
        ]
        return reply({"paired": own is not None, "pairings": listed})

    async def _revoke(self, request: web.Request) -> web.Response:
        self.require(request)
        for pairing in self._source.controller.pairings:
            if pairing["hash"][:_ID_LENGTH] == request.match_info["id"]:
                await outcome(self._source.submit(Revoke(pairing["hash"])))
                return reply({})
        raise Refusal(404, "there is no such pairing")
