"""Each reader's language, and the edge at which messages become its words."""

from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from aiohttp import web
from babel import negotiate_locale

from ..words import ENGLISH, LANGUAGES, worded

CHOSEN = web.AppKey[Callable[[], str]]("chosen")
"""Gives the board's `language` setting."""
Passage = Callable[[str], object]
"""Something that words itself, given a language."""


def language_of(request: web.Request) -> str:
    """The chosen one, or else the browser's, which not every browser sends with a WebSocket."""
    if (chosen := request.app[CHOSEN]()) in LANGUAGES:
        return chosen
    asked = request.query.get("language") or request.headers.get("Accept-Language", "")
    # Browsers list them best first.
    wanted = (one.partition(";")[0].strip() for one in asked.lower().split(","))
    return negotiate_locale(wanted, LANGUAGES, sep="-", aliases={}) or ENGLISH


def text(sentences: Sequence[object], language: str, holes: bool = True) -> str:
    """A file's name may hold bytes that UTF-8 cannot."""
    return worded(sentences, language, holes).encode(errors="replace").decode()


def passage(sentences: Sequence[object], holes: bool = True) -> Passage:
    return partial(text, sentences, holes=holes)


def encoded(value: object, language: str) -> bytes:
    """As JSON, with every message, error and passage in it worded."""

    def word(said: object) -> object:
        return said(language) if callable(said) else text([said], language)

    return msgspec.json.encode(value, enc_hook=word)


def reply(request: web.Request, value: object, status: int = 200) -> web.Response:
    body = encoded(value, language_of(request))
    return web.Response(body=body, status=status, content_type="application/json")
