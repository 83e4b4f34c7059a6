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
from ..store import backup, restore
from ..system import service
from ..words import Message, worded
from . import connections
from .history import History
from .refusals import LONG_JOB_S, Refusal, body_of, outcome
from .source import Launch, PageSource
from .wording import passage, reply

T = TypeVar("T")
CONFIRM_S = 600
"""How long a checked backup is held, waiting for a yes."""


class _Yes(Struct, forbid_unknown_fields=True):
    ticket: str
    keep_settings: bool = False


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
        self._checked: dict[str, tuple[backup.Backup, restore.Changes]] = {}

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
            route("GET", r"/backup{json:(\.json)?}", partial(self._alone, self._backup)),
            route("POST", "/check", partial(self._alone, self._check)),
            route("POST", "/restore", partial(self._alone, self._restore)),
            route("POST", "/restart", partial(self._power, service.restart)),
            route("POST", "/shut-down", partial(self._power, service.power_off)),
            web.get("/api/held", self._held),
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
        return reply(request, {"installed": self._installed, "size_limit": backup.SIZE_LIMIT})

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

    async def _held(self, request: web.Request) -> web.Response:
        """For `trouble-pi backup`, which has no pairing. A watcher could see all of this."""
        games = self._source.controller.games
        ours = games.folder and str(games.folder.resolve()) == request.query.get("folder")
        if not (ours and request.remote == "127.0.0.1"):
            raise web.HTTPNotFound
        return reply(request, await _aside(games.held))

    def _make(self) -> backup.Made:
        games, files = self._source.controller.games, self._source.controller.config.files
        return backup.make(games.reader(), backup.InMemory(**games.held()), files, games.shown)

    async def _backup(self, request: web.Request) -> web.Response:
        made, suffix = await _aside(self._make), request.match_info["json"] or ".zip"
        if suffix == ".json":
            head = {"format": backup.FORMAT, "problem": passage(made.missing)}
            response = reply(request, head | {"zip": made.zip})
        else:
            response = web.Response(body=made.zip, content_type="application/zip")
        name = backup.file_name(suffix)
        response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
        return response

    async def _check(self, request: web.Request) -> web.Response:
        data, self._checked = await _uploaded(request), {}
        try:
            source = await _aside(lambda: backup.read(data))
        except Problem as problem:
            raise Refusal(400, *problem.args) from None
        plan = await _aside(lambda: restore.plan(self._source.controller.games.ask, source))
        self._checked = {(ticket := secrets.token_hex(8)): (source, plan)}
        asyncio.get_running_loop().call_later(CONFIRM_S, lambda: self._checked.pop(ticket, None))
        said = {"holds": passage(source.holds), "changes": plan.said, "ticket": ticket}
        facts = {"games": len(source.numbers), "made_at": source.made_at}
        return reply(request, said | facts | {"new": len(plan.new), "settings": plan.settings})

    async def _restore(self, request: web.Request) -> web.Response:
        wanted, games = await body_of(request, _Yes), self._source.controller.games
        if (checked := self._checked.pop(wanted.ticket, None)) is None:
            raise Refusal(409, Message("page.refusal.backup_gone"))
        if games.folder is None:
            raise Refusal(409, Message("store.restore.no_disk"))
        job = partial(restore.carry_out, games.ask, games.folder, *checked, wanted.keep_settings)
        try:
            done = await _aside(job)
        finally:
            for watcher in self._history.watchers:
                watcher()
        return reply(request, {"done": passage([Message("store.restore.done"), *done.said])})

    async def _power(self, ask: Callable[[], None], request: web.Request) -> web.Response:
        if not self._installed:
            raise Refusal(409, Message("page.refusal.not_installed"))
        await _aside(ask)
        return reply(request, {})
