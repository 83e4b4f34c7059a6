"""Looking after the board without a terminal. Even reading is for a paired device only."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from ..common import workers
from ..common.errors import Problem
from ..service.commands import Restore, UndoRestore
from ..store import backup
from ..system import service
from ..words import Message, worded
from . import connections
from .history import History
from .refusals import LONG_JOB_S, Refusal, body_of, outcome
from .source import Launch, PageSource
from .wording import reply

T = TypeVar("T")
CONFIRM_S = 600
"""How long a checked backup is held, waiting for a yes."""


class _Ticket(Struct, forbid_unknown_fields=True):
    ticket: str


async def _aside(job: Callable[[], T]) -> T:
    return await outcome(workers.aside(Future(), job), LONG_JOB_S)


async def _uploaded(request: web.Request) -> bytes:
    """However slowly it comes, so long as it keeps coming."""
    data = bytearray()
    try:
        while max(request.content_length or 0, len(data)) <= backup.SIZE_LIMIT:
            async with asyncio.timeout(connections.PATIENCE_S):
                if not (more := await request.content.readany()):
                    return bytes(data)
            data += more
    except (TimeoutError, web.RequestPayloadError):
        raise Refusal(413, Message("page.refusal.upload_stopped")) from None
    raise Refusal(413, Message("page.backup.too_large", mebibytes=backup.SIZE_LIMIT >> 20))


class Upkeep:
    def __init__(self, source: PageSource, history: History, launch: Launch) -> None:
        self._source = source
        self._history = history
        self._launch = launch
        self._installed = service.is_this_process() and not launch.simulated
        self._busy_with_backup = False
        self._examining: asyncio.Future[list[dict[str, str]]] | None = None
        self._checked: dict[str, backup.Backup] = {}

    def routes(self, allow: Callable[[web.Request], None]) -> list[web.RouteDef]:
        def route(method: str, path: str, handler: Handler) -> web.RouteDef:
            async def allowed(request: web.Request) -> web.StreamResponse:
                allow(request)
                return await handler(request)

            return web.route(method, f"/api/upkeep{path}", allowed)

        return [
            route("GET", "", self._overview),
            route("GET", "/doctor", self._doctor),
            route("GET", "/log", self._log),
            route("GET", "/backup", partial(self._alone, self._backup)),
            route("POST", "/check", partial(self._alone, self._check)),
            route("POST", "/restore", partial(self._alone, self._restore)),
            route("POST", "/undo-restore", partial(self._alone, self._undo_restore)),
            route("POST", "/restart", partial(self._power, service.restart)),
            route("POST", "/shut-down", partial(self._power, service.power_off)),
        ]

    async def _alone(self, handler: Handler, request: web.Request) -> web.StreamResponse:
        """Backups are handled one at a time, since a Pi has little memory."""
        if self._busy_with_backup:
            raise Refusal(503, Message("page.refusal.busy_with_backup"))
        self._busy_with_backup = True
        try:
            return await handler(request)
        finally:
            self._busy_with_backup = False

    async def _overview(self, request: web.Request) -> web.Response:
        can_undo = await outcome(self._source.controller.games.can_undo_restore())
        return reply(
            request,
            {
                "installed": self._installed,
                "can_undo_restore": can_undo,
                "size_limit": backup.SIZE_LIMIT,
            },
        )

    def _examine(self) -> list[dict[str, str]]:
        from ..system.doctor import InPlay, examine_in_play

        config, scene = self._source.controller.config, self._source.scene
        warning = worded(scene.warning) or None
        board = InPlay(config, scene.view, warning, self._count_games, *self._launch)
        return [
            {"topic": topic, "verdict": one.verdict.lower(), "what": one.what, "cure": one.cure}
            for topic, one in examine_in_play(board)
        ]

    def _count_games(self) -> int:
        try:
            return sum(1 for _ in self._history.every_game())
        except Refusal as refusal:
            raise Problem(str(refusal)) from None

    async def _doctor(self, request: web.Request) -> web.Response:
        """Those who ask at the same time share one examination."""
        if self._examining is None or self._examining.done():
            self._examining = asyncio.ensure_future(_aside(self._examine))
        return reply(request, {"findings": await asyncio.shield(self._examining)})

    async def _log(self, request: web.Request) -> web.Response:
        return reply(request, {"lines": [line._asdict() for line in service.lines()]})

    async def _backup(self, _: web.Request) -> web.Response:
        made = await outcome(self._source.controller.games.backup(), LONG_JOB_S)
        saved_as = {"Content-Disposition": f'attachment; filename="{backup.file_name()}"'}
        return web.Response(body=made, content_type="application/zip", headers=saved_as)

    async def _check(self, request: web.Request) -> web.Response:
        data = await _uploaded(request)
        try:
            checked = await _aside(lambda: backup.read(data))
        except Problem as problem:
            raise Refusal(400, *problem.args) from None
        self._checked = {(ticket := secrets.token_hex(8)): checked}
        asyncio.get_running_loop().call_later(CONFIRM_S, lambda: self._checked.pop(ticket, None))
        facts = {"games": checked.count, "made_at": checked.made_at}
        return reply(request, {"holds": checked.holds, "ticket": ticket} | facts)

    async def _restore(self, request: web.Request) -> web.Response:
        checked = self._checked.pop((await body_of(request, _Ticket)).ticket, None)
        if checked is None:
            raise Refusal(409, Message("page.refusal.backup_gone"))
        return reply(request, await self._history.change(partial(Restore, checked)))

    async def _undo_restore(self, request: web.Request) -> web.Response:
        return reply(request, await self._history.change(UndoRestore))

    async def _power(self, ask: Callable[[], None], request: web.Request) -> web.Response:
        if not self._installed:
            raise Refusal(409, Message("page.refusal.not_installed"))
        await _aside(ask)
        return reply(request, {})
