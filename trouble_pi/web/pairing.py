"""Who may change things: whoever has read a code off the board, and so is at the table."""

import asyncio
import hashlib
import hmac
import secrets
import time
from collections import deque
from collections.abc import Callable
from itertools import count
from math import ceil, inf, log

from aiohttp import web
from msgspec import Struct

from ..boards import is_one_line
from ..common.errors import Problem
from ..game.events import NAME_LIMIT
from ..service.commands import Pair, Revoke, ShowCode
from ..store.records import timestamp
from ..words import Message, worded
from .changes import why_unsaved
from .refusals import Refusal, body_of, outcome
from .source import PageSource
from .wording import language_of, reply

CODE_S = 60
TRIES = 5
_FEWEST_CODES = 8000
_ASKERS_LIMIT = 32
_FIRST_LOCK_S = 60
_LONGEST_LOCK_S = 24 * 3600
_AFTERGLOW_S = 0.5
_ID_LENGTH = 12
_NAME_BYTES = 48
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


class Codes:
    """The code on show and the limit on tries. Time is an argument, in seconds."""

    def __init__(self, seats: int = 4) -> None:
        """Each digit is a seat, so a board with fewer has a longer code."""
        self._alphabet, self.digits = "1234"[:seats], ceil(log(_FEWEST_CODES, seats))
        self._code = ""
        self._ends = self._locked_until = -inf
        self._wrong = 0
        self._lock_s = _FIRST_LOCK_S

    def current(self, now: float) -> str | None:
        return self._code if now < self._ends else None

    def ask(self, now: float) -> float:
        """Draw a code unless one is on show. Returns how long it has left."""
        if not self.current(now):
            self._check_lock(now)
            self._code = "".join(secrets.choice(self._alphabet) for _ in range(self.digits))
            self._ends = now + CODE_S
        return self._ends - now

    def withdraw(self) -> None:
        self._ends = -inf

    def answer(self, now: float, typed: str) -> None:
        self._check_lock(now)
        if not self.current(now):
            raise Refusal(409, Message("page.refusal.no_code"))
        if hmac.compare_digest("".join(typed.split()).encode(), self._code.encode()):
            self._ends, self._wrong, self._lock_s = -inf, 0, _FIRST_LOCK_S
            return
        self._wrong += 1
        if self._wrong >= TRIES:
            self._lock(now)
            self._check_lock(now)
        raise Refusal(403, Message("page.refusal.wrong_code", count=TRIES - self._wrong))

    def _lock(self, now: float) -> None:
        self._ends, self._wrong = -inf, 0
        self._locked_until = now + self._lock_s
        self._lock_s = min(2 * self._lock_s, _LONGEST_LOCK_S)

    def _check_lock(self, now: float) -> None:
        if now < self._locked_until:
            minutes = ceil((self._locked_until - now) / 60)
            raise Refusal(429, Message("page.refusal.locked", count=minutes))


class _TypedCode(Struct, forbid_unknown_fields=True):
    code: str
    name: str = ""


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Pairing:
    def __init__(self, source: PageSource) -> None:
        self._source = source
        self._codes = Codes(len(source.controller.config.board.seats))
        self._askers: deque[str] = deque(maxlen=_ASKERS_LIMIT)
        """A ticket for each page that is waiting on the code."""
        self._timer: asyncio.TimerHandle | None = None
        self.showing = False
        """Whether the pixels may hold a code, so that nobody who is only watching may see them."""
        self.watchers: list[Callable[[], None]] = []

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/pairing-code", self._ask),
            web.delete("/api/pairing-code/{ticket}", self._cancel),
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
            raise Refusal(401, Message("page.refusal.unpaired"))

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

    async def _ask(self, request: web.Request) -> web.Response:
        now = time.monotonic()
        if not self._codes.current(now):
            self._askers.clear()
        seconds, code = self._codes.ask(now), self._codes.current(now)
        self._set_showing(True)
        self._after(seconds + 0.1, self._hide)
        try:
            await outcome(self._source.submit(ShowCode(code)))
        except (Problem, Refusal):
            self._take_down()
            raise
        self._askers.append(ticket := secrets.token_hex(8))
        return reply(
            request, {"digits": self._codes.digits, "seconds": round(seconds), "ticket": ticket}
        )

    async def _cancel(self, request: web.Request) -> web.Response:
        if (ticket := request.match_info["ticket"]) in self._askers:
            self._askers.remove(ticket)
            if not self._askers:
                self._take_down()
        return reply(request, {})

    def _take_down(self) -> None:
        self._codes.withdraw()
        self._hide()

    async def _pair(self, request: web.Request) -> web.Response:
        answer = await body_of(request, _TypedCode)
        device = self._name_for(answer.name.strip(), request)
        now = time.monotonic()
        shown = self._codes.current(now)
        try:
            self._codes.answer(now, answer.code)
        finally:
            if shown and not self._codes.current(now):
                self._hide()
        token = secrets.token_urlsafe(32)
        paired = Pair({"hash": _digest(token), "device": device, "since": timestamp()})
        await outcome(self._source.submit(paired))
        return reply(request, {"token": token} | await why_unsaved(self._source))

    def _name_for(self, given: str, request: web.Request) -> str:
        """No other device has it. It is short in bytes too, so that every pairing fits one row."""
        if len(given) > NAME_LIMIT or not is_one_line(given):
            raise Refusal(400, Message("page.refusal.device_name", count=NAME_LIMIT))
        unnamed = worded([Message("page.devices.unnamed")], language_of(request))
        agent = request.headers.get("User-Agent", "")
        name = given or next((name for name in _DEVICES if name in agent), unnamed)
        name = name.encode()[:_NAME_BYTES].decode(errors="ignore")
        taken = {pairing["device"] for pairing in self._source.controller.pairings}
        numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(one for one in numbered if one not in taken)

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
        return reply(request, {"paired": own is not None, "pairings": listed})

    async def _revoke(self, request: web.Request) -> web.Response:
        self.require(request)
        for pairing in self._source.controller.pairings:
            if pairing["hash"][:_ID_LENGTH] == request.match_info["id"]:
                await outcome(self._source.submit(Revoke(pairing["hash"])))
                if why := (await why_unsaved(self._source)).get("unsaved"):
                    raise Refusal(507, Message("page.refusal.half_revoked", reason=why))
                return reply(request, {})
        raise Refusal(404, Message("page.refusal.no_pairing"))
