"""Who may change things: whoever has read a code off the board, and so is at the table."""

import asyncio
import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Callable
from itertools import count
from math import ceil, inf, log
from typing import NamedTuple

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
_DAY_S = 24 * 3600
_REMEMBERED_S = 30 * _DAY_S
WRONG_LIMIT = 120
"""For all addresses together. One alone stays far below it, since its own locks keep doubling."""
_COOKIE_S = 400 * _DAY_S
"""The longest that browsers allow."""
_OWN_PAGE = "Trouble-Pi-Page"
"""Browsers send the cookie for pages on other ports and sibling hosts too. But those can add a
header only after a preflight, which is refused. So the cookie counts only beside this one."""
_AFTERGLOW_S = 0.5
_ID_LENGTH = 12
_NAME_BYTES = 48
_DEVICES = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


class _WrongCode(NamedTuple):
    at: float
    address: str | None


class Codes:
    """The code on show and the limit on tries. Time is an argument, in seconds."""

    def __init__(self, seats: int = 4) -> None:
        """Each digit is a seat, so a board with fewer has a longer code."""
        self._alphabet, self.digits = "1234"[:seats], ceil(log(_FEWEST_CODES, seats))
        self._code = ""
        self._ends = -inf
        self._wrong: list[_WrongCode] = []

    def current(self, now: float) -> str | None:
        return self._code if now < self._ends else None

    def ask(self, now: float, address: str | None) -> float:
        """Draw a code unless one is on show. Returns how long it has left."""
        self._check_lock(now, address)
        if not self.current(now):
            self._code = "".join(secrets.choice(self._alphabet) for _ in range(self.digits))
            self._ends = now + CODE_S
        return self._ends - now

    def withdraw(self) -> None:
        self._ends = -inf

    def answer(self, now: float, address: str | None, typed: str) -> None:
        """A wrong code leaves the right one on show, since another may be reading it."""
        self._check_lock(now, address)
        if not self.current(now):
            raise Refusal(409, Message("page.refusal.no_code"))
        if hmac.compare_digest("".join(typed.split()).encode(), self._code.encode()):
            self._wrong = [one for one in self._wrong if one.address != address]
            self.withdraw()
            return
        self._wrong = [*self._remembered(now), _WrongCode(now, address)]
        self._check_lock(now, address)
        used = sum(one.address == address for one in self._wrong) % TRIES
        raise Refusal(403, Message("page.refusal.wrong_code", count=TRIES - used))

    def _remembered(self, now: float) -> list[_WrongCode]:
        return [one for one in self._wrong if now < one.at + _REMEMBERED_S]

    def _check_lock(self, now: float, address: str | None) -> None:
        wrong, until = self._remembered(now), -inf
        own = [one for one in wrong if one.address == address]
        locks, used = divmod(len(own), TRIES)
        if locks and not used:
            until = own[-1].at + _FIRST_LOCK_S * 2 ** (locks - 1)
        if len(wrong) >= WRONG_LIMIT:
            until = max(until, wrong[-1].at + _DAY_S)
        if now < until:
            raise Refusal(429, Message("page.refusal.locked", count=ceil((until - now) / 60)))


class _TypedCode(Struct, forbid_unknown_fields=True):
    code: str
    name: str = ""


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _cookie_name(request: web.Request) -> str:
    """Cookies ignore ports, so two boards on one host need a name each."""
    return f"trouble-pi-{digest(request.host)[:8]}"


def _with_cookie(request: web.Request, response: web.Response, token: str | None) -> web.Response:
    if token and _OWN_PAGE in request.headers:
        name = _cookie_name(request)
        response.set_cookie(
            name, token, max_age=_COOKIE_S, path="/api", httponly=True, samesite="Strict"
        )
    return response


class Pairing:
    def __init__(self, source: PageSource) -> None:
        self._source = source
        self._codes = Codes(len(source.controller.config.board.seats))
        self._askers: set[str | None] = set()
        """A ticket for each page that is waiting on the code. None is for all past the limit."""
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

    def _token(self, request: web.Request) -> str | None:
        """The caller's, if it is paired."""
        given = [bearer(request)]
        if _OWN_PAGE in request.headers:
            # `request.cookies` keeps one of each name, and a sibling host can set another.
            cookies = request.headers.get("Cookie", "")
            given += re.findall(rf"{_cookie_name(request)}=([\w-]+)", cookies)
        known = {pairing["hash"] for pairing in self._source.controller.pairings}
        return next((token for token in given if digest(token) in known), None)

    def require(self, request: web.Request) -> None:
        if not self._token(request):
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
        seconds, code = self._codes.ask(now, request.remote), self._codes.current(now)
        ticket = secrets.token_hex(8)
        # No ticket is pushed out, or a flood of askers could cancel a code that another is reading.
        self._askers.add(ticket if len(self._askers) < _ASKERS_LIMIT else None)
        self._set_showing(True)
        self._after(seconds + 0.1, self._hide)
        try:
            await outcome(self._source.submit(ShowCode(code)))
        except (Problem, Refusal):
            self._take_down()
            raise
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
        self._codes.answer(time.monotonic(), request.remote, answer.code)
        self._hide()
        token = secrets.token_urlsafe(32)
        paired = Pair({"hash": digest(token), "device": device, "since": timestamp()})
        await outcome(self._source.submit(paired))
        response = reply(request, {"token": token} | await why_unsaved(self._source))
        return _with_cookie(request, response, token)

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
        """Every page asks as it connects, so this is where its cookie is renewed."""
        token = self._token(request)
        listed = [
            {
                "id": pairing["hash"][:_ID_LENGTH],
                "device": pairing["device"],
                "since": pairing["since"],
                "own": pairing["hash"] == digest(token),
            }
            for pairing in self._source.controller.pairings
            if token
        ]
        response = reply(request, {"paired": token is not None, "pairings": listed})
        return _with_cookie(request, response, token)

    async def _revoke(self, request: web.Request) -> web.Response:
        self.require(request)
        for pairing in self._source.controller.pairings:
            if pairing["hash"][:_ID_LENGTH] == request.match_info["id"]:
                await outcome(self._source.submit(Revoke(pairing["hash"])))
                if why := (await why_unsaved(self._source)).get("unsaved"):
                    raise Refusal(507, Message("page.refusal.half_revoked", reason=why))
                return reply(request, {})
        raise Refusal(404, Message("page.refusal.no_pairing"))
