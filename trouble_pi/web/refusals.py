"""Saying no: who is turned away, and every error as JSON that a person can read."""

import asyncio
from collections.abc import Collection
from concurrent.futures import Future
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ..common.errors import Problem, RulesError
from ..config.keys import host_name
from ..service.commands import BadSetting
from ..words import Message
from . import addresses, pages
from .wording import passage, reply

T = TypeVar("T")
BODY_LIMIT = 8192
LONG_JOB_S = 2 * 3600
"""For work on every stored game, on the slowest Pi."""
_PATIENCE_S = 10
_POLICY = "Content-Security-Policy"


class Refusal(Exception):
    def __init__(self, status: int, reason: Message | str) -> None:
        super().__init__(reason)
        self.status = status


def _refuse(request: web.Request, status: int, reason: object) -> web.Response:
    return reply(request, {"error": passage([reason])}, status)


async def body_of(request: web.Request, shape: type[T], otherwise: bytes = b"") -> T:
    """`otherwise` stands for a body that is not a JSON object."""
    try:
        async with asyncio.timeout(_PATIENCE_S):
            body = await request.read()
        given = body.lstrip().startswith(b"{") or not otherwise
        return msgspec.json.decode(body if given else otherwise, type=shape)
    except (web.HTTPRequestEntityTooLarge, TimeoutError):
        limits = Message("page.refusal.too_large", size=BODY_LIMIT, seconds=_PATIENCE_S)
        raise Refusal(413, limits) from None
    except (ValueError, RecursionError, msgspec.DecodeError, web.RequestPayloadError) as error:
        raise Refusal(400, Message("page.refusal.bad_json", detail=str(error)[:200])) from None


async def outcome(future: Future[T], patience_s: float = _PATIENCE_S) -> T:
    """Wait for the controller's thread, but not for ever."""
    try:
        async with asyncio.timeout(patience_s):
            return await asyncio.wrap_future(future)
    except TimeoutError:
        raise Refusal(503, Message("page.refusal.no_answer")) from None


def _unknown_name(request: web.Request, address: str) -> web.Response:
    """It may be another site's page that asks, so this tells only the address that it dialled."""
    name = host_name(request.headers.get("Host", "")) or "NAME"
    given = {"name": name, "address": address, "setting": f'names = ["{name}"]'}
    if "text/html" not in request.headers.get("Accept", ""):
        return _refuse(request, 403, Message("page.refusal.unknown_name", **given))
    page = pages.filled(request, "unknown_name.html", 403, **given)
    # The style sheets would be refused as this page was.
    page.headers[_POLICY] = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return page


def guard(names: Collection[str]) -> Middleware:
    """`names` are the board's besides those that it can work out."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        reached_at, port = request.get_extra_info("sockname", ("127.0.0.1", 0))
        if not addresses.is_own(host, reached_at, names):
            return _unknown_name(request, f"http://{reached_at}:{port}/")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            return _refuse(request, 403, Message("page.refusal.other_site"))
        try:
            return await handler(request)
        except Refusal as refusal:
            return _refuse(request, refusal.status, refusal)
        except BadSetting as bad:
            return _refuse(request, 400, bad)
        except (Problem, RulesError) as problem:
            return _refuse(request, 409, problem)
        except web.HTTPClientError as error:
            return _refuse(request, error.status, error.reason.lower())
        except ConnectionError:
            return _refuse(request, 400, Message("page.refusal.cut_short"))

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.setdefault(
        _POLICY, "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    response.headers.update(
        {
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            "Server": "trouble-pi",
        }
    )
