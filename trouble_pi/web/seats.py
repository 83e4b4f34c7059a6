"""A seat on a phone: invitations to play one colour, and what their holders may ask."""

import secrets
from collections.abc import Callable

from aiohttp import web
from msgspec import Struct

from ..service.commands import Invite, Wish
from ..words import Message
from .changes import why_unsaved
from .pairing import bearer, digest
from .refusals import Refusal, body_of, outcome
from .source import PageSource
from .wording import reply


class _ColourToInvite(Struct, forbid_unknown_fields=True):
    colour: str


class _AskedOfASeat(Struct, forbid_unknown_fields=True):
    do: str
    stamp: str


def hosts_routes(
    prefix: str, source: PageSource, allow: Callable[[web.Request], None]
) -> list[web.RouteDef]:
    async def replace(request: web.Request, token: str | None) -> dict[str, Message]:
        allow(request)
        board, named = source.controller.config.board, await body_of(request, _ColourToInvite)
        colour = board.colours[board.seat(named.colour)]
        await outcome(source.submit(Invite(colour, token and digest(token))))
        return await why_unsaved(source)

    async def invite(request: web.Request) -> web.Response:
        import segno

        token = secrets.token_urlsafe(18)
        unsaved = await replace(request, token)
        # A browser keeps what follows the # to itself, and through a reload.
        link = f"http://{request.host}/seat#{token}"
        rows = ["".join(map(str, row)) for row in segno.make_qr(link).matrix]
        return reply(request, {"token": token, "link": link, "qr": rows} | unsaved)

    async def uninvite(request: web.Request) -> web.Response:
        return reply(request, await replace(request, None))

    return [web.post(f"{prefix}/invite", invite), web.post(f"{prefix}/uninvite", uninvite)]


def guests_routes(source: PageSource) -> list[web.RouteDef]:
    def own(request: web.Request) -> str | None:
        given, invitations = digest(bearer(request)), source.controller.invitations
        return next((colour for colour, known in invitations.items() if known == given), None)

    async def listed(request: web.Request) -> web.Response:
        return reply(request, {"invited": list(source.controller.invitations), "own": own(request)})

    async def play(request: web.Request) -> web.Response:
        # The token comes second, since it could be revoked while the body is on its way.
        asked = await body_of(request, _AskedOfASeat)
        if not (colour := own(request)):
            raise Refusal(401, Message("page.refusal.not_invited"))
        await outcome(source.submit(Wish(colour, asked.do, asked.stamp)))
        return reply(request, {})

    return [web.get("/api/invitations", listed), web.post("/api/seat", play)]
