"""The routes by which a page changes things. Each is one of the controller's commands."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

from aiohttp import web
from msgspec import Struct

from ..game.events import REGROUPINGS
from ..referee.referee import DieRolling
from ..service.commands import (
    AwaitSaving,
    ChangeSettings,
    Command,
    DeleteGame,
    Leave,
    Pause,
    Regroup,
    Resume,
    Undo,
)
from ..words import Message
from .history import History
from .refusals import Refusal, body_of, outcome
from .source import PageSource
from .wording import reply

_ROLL_POLLS = 30
_ROLL_POLL_S = 0.1


class _ColourToRegroup(Struct, forbid_unknown_fields=True):
    colour: str
    game: str | None = None
    pegs: int | None = None


class _GameToResume(Struct):
    game: str | None = None


class _GameToDelete(Struct, forbid_unknown_fields=True):
    game: str


async def why_unsaved(source: PageSource) -> dict[str, Message]:
    """For a reply, once what has been done is stored or cannot be."""
    told: Future[Message | None] = Future()
    await outcome(source.submit(AwaitSaving(told)))
    why = await outcome(told)
    return {"unsaved": why} if why else {}


async def _obey(source: PageSource, command: Command) -> None:
    """A command that must wait for the die to land is tried again for a while."""
    for _ in range(_ROLL_POLLS):
        try:
            await outcome(source.submit(command))
            return
        except DieRolling:
            await asyncio.sleep(_ROLL_POLL_S)
    await outcome(source.submit(command))


def routes(
    prefix: str, source: PageSource, history: History, allow: Callable[[web.Request], None]
) -> list[web.RouteDef]:
    def route(path: str, read: Callable[[web.Request], Awaitable[Command]]) -> web.RouteDef:
        async def handle(request: web.Request) -> web.Response:
            allow(request)
            await _obey(source, await read(request))
            return reply(request, await why_unsaved(source))

        return web.post(f"{prefix}/{path}", handle)

    async def regroup(kind: str, request: web.Request) -> Command:
        body = await body_of(request, _ColourToRegroup)
        return Regroup(kind, body.colour, body.game, body.pegs)

    async def resume(request: web.Request) -> Command:
        meant, record = await body_of(request, _GameToResume, b"{}"), await history.record(request)
        if meant.game not in (None, record.commitment):
            raise Refusal(409, Message("page.refusal.renumbered"))
        return Resume(record)

    async def delete(request: web.Request) -> web.Response:
        allow(request)
        meant = await body_of(request, _GameToDelete)
        return reply(request, await history.change(partial(DeleteGame, meant.game)))

    return [
        route("settings", lambda request: body_of(request, ChangeSettings)),
        route("pause", lambda request: body_of(request, Pause)),
        route("undo", lambda request: body_of(request, Undo, b"{}")),
        route("leave", lambda request: body_of(request, Leave, b"{}")),
        *(route(kind, partial(regroup, kind)) for kind in REGROUPINGS),
        route("games/{number}/resume", resume),
        web.post(f"{prefix}/delete-game", delete),
    ]
