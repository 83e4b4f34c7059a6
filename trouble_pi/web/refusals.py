"""Saying no: who is turned away, and every error as JSON that a person can read."""

import asyncio
from concurrent.futures import Future
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from ..errors import Problem
from ..rules import RulesError
from ..service.commands import BadSetting
from . import addresses

T = TypeVar("T")
BODY_LIMIT = 8192
_PATIENCE_S = 10


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def reply(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, status=status, content_type="application/json")


async def body_of(request: web.Request, shape: type[T], otherwise: bytes = b"") -> T:
    """`otherwise` stands for a body that is not a JSON object."""
    try:
        async with asyncio.timeout(_PATIENCE_S):
            body = await request.read()
        given = body.lstrip().startswith(b"{") or not otherwise
        return msgspec.json.decode(body if given else otherwise, type=shape)
    except (web.HTTPRequestEntityTooLarge, TimeoutError):
        limits = f"{BODY_LIMIT:,} bytes, sent within {_PATIENCE_S} seconds"
        raise Refusal(413, f"a request can have at most {limits}") from None
    except (ValueError, RecursionError, msgspec.DecodeError, web.RequestPayloadError) as error:
        raise Refusal(400, f"the request is not the JSON expected: {str(error)[:200]}") from None


async def outcome(future: Future[T], patience_s: float = _PATIENCE_S) -> T:
    """Wait for the controller's thread, but not for ever."""
    try:
        async with asyncio.timeout(patience_s):
            return await asyncio.wrap_future(future)
    except TimeoutError:
        raise Refusal(503, "the board is not answering; try again") from None


def _check_sender(request: web.Request) -> None:
    host = request.headers.get("Host", "")
    reached_at = request.get_extra_info("sockname", ("127.0.0.1",))[0]
    if not addresses.is_own(host, reached_at):
        raise Refusal(403, "open the board by its own name or address")
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host.lower()}":
        raise Refusal(403, "other sites' pages may not use the board")


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        _check_sender(request)
        return await handler(request)
    except Refusal as refusal:
        status, reason = refusal.status, str(refusal)
    except BadSetting as bad:
        status, reason = 400, str(bad)
    except (Problem, RulesError) as problem:
        status, reason = 409, str(problem)
    except web.HTTPClientError as error:
        status, reason = error.status, error.reason.lower()
    return reply({"error": reason.encode(errors="replace").decode()}, status)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(
        {
            "Content-Security-Policy": "default-src 'self'; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            "Server": "trouble-pi",
        }
    )
