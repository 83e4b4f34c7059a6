"""The files that a browser is sent. HTML is worded here, so that no label is ever empty."""

import html
import json
import re
from functools import cache
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from ..words import Message, catalogue
from .wording import CHOSEN, language_of, text

STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_read = cache(Path.read_bytes)


def filled(request: web.Request, file: str, status: int = 200, **given: object) -> web.Response:
    """In the file, `{{name}}` is one of `given`, or else a message with those as its arguments."""
    language = language_of(request)

    def fill(place: re.Match[str]) -> str:
        if place[1] in given:
            return html.escape(text([given[place[1]]], language))
        words = html.escape(text([Message(place[1], **given)], language))
        return re.sub("`(.*?)`", r"<code>\1</code>", words)

    whole = re.sub(r"\{\{(.*?)\}\}", fill, _read(STATIC / file).decode())
    return web.Response(text=whole, status=status, content_type="text/html")


def page(file: str) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return filled(request, file, chosen=request.app[CHOSEN]())

    return handle


def _as_it_is(path: Path) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        return web.Response(body=_read(path), content_type=_TYPES[path.suffix], charset="utf-8")

    return handle


async def _catalogue(request: web.Request) -> web.Response:
    """As a module, so that the scripts have it before any of them runs."""
    entries = json.dumps(catalogue(language_of(request)))
    return web.Response(text=f"export default {entries}", content_type=_TYPES[".js"])


def static_routes() -> list[web.RouteDef]:
    files = (path for path in STATIC.glob("[!.]*") if path.suffix in _TYPES)
    return [
        web.get("/static/catalogue.js", _catalogue),
        *(web.get(f"/static/{path.name}", _as_it_is(path)) for path in files),
    ]
