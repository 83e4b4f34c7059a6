"""Saying no: who is turned away, and every error as JSON that a person can read."""

import asyncio
import html
from collections.abc import Collection
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from string import Template
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ..common.errors import Problem
from ..config.keys import host_name
from ..rules import RulesError
from ..service.commands import BadSetting
from . import addresses

STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"
_read = cache(Path.read_bytes)


def page(name: str) -> Handler:
    path = STATIC / name

    async def handle(_: web.Request) -> web.Response:
        return web.Response(body=_read(path), content_type=_TYPES[path.suffix], charset="utf-8")

    return handle


def filled(file: str, status: int, **texts: str) -> web.Response:
    """A page with a text in place of each `$word`."""
    escaped = {word: html.escape(text) for word, text in texts.items()}
    body = Template(_read(STATIC / file).decode()).substitute(escaped).encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")


T = TypeVar("T")
BODY_LIMIT = 8192
LONG_JOB_S = 900
"""For work on every stored game."""
_PATIENCE_S = 10
_POLICY = "Content-Security-Policy"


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


def _unknown_name(request: web.Request, address: str) -> web.Response:
    """It may be another site's page that asks, so this tells only the address that it dialled."""
    name = host_name(request.headers.get("Host", "")) or "NAME"
    setting = f'names = ["{name}"]'
    if "text/html" not in request.headers.get("Accept", ""):
        reason = (
            f"open the board at {address}; or, to use this name, put {setting} under [companion] "
            "in its configuration and restart it"
        )
        return reply({"error": reason}, 403)
    page = filled("unknown_name.html", 403, name=name, address=address, setting=setting)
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
            return reply({"error": "other sites' pages may not use the board"}, 403)
        return await _answer(request, handler)

    return check


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refusal as refusal:
        status, reason = refusal.status, str(refusal)
    except BadSetting as bad:
        status, reason = 400, str(bad)
    except (Problem, RulesError) as problem:
        status, reason = 409, str(problem)
    except web.HTTPClientError as error:
        status, reason = error.status, error.reason.lower()
    except ConnectionError:
        status, reason = 400, "the request was cut short"
    return reply({"error": reason.encode(errors="replace").decode()}, status)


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
