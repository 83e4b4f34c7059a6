"""The pages that stand in for the companion: in standby, and while `watch` has the board."""

from collections.abc import Callable, Collection

from aiohttp import web

from ..config import Config
from . import describe, refusals
from .refusals import page, reply
from .server import json_of, new_app

_MEND = "Mend that file. The board then starts by itself, and so does this page."
_WAIT = "The board tries again about once a minute, and this page follows by itself."


def standby_app(reason: str, names: Collection[str], in_a_file: bool) -> web.Application:
    reason = reason.encode(errors="replace").decode()

    async def explain(_: web.Request) -> web.Response:
        return refusals.filled(
            "standby.html", 503, reason=reason, then=_MEND if in_a_file else _WAIT
        )

    async def refuse(_: web.Request) -> web.Response:
        return reply({"error": reason, "standby": True}, 503)

    app = new_app(names)
    app.add_routes(
        [
            web.get("/", explain),
            web.get("/companion", explain),
            web.route("*", "/api/{any:.*}", refuse),
        ]
    )
    return app


def watch_app(config: Config, look: Callable[[], object]) -> web.Application:
    """`look` gives what is seen now, as JSON."""
    kit = describe.kit(config) | {"printing": describe.printing(config.settings.rules)}
    app = new_app(config.companion_names)
    app.add_routes(
        [
            *(web.get(path, page("watch.html")) for path in ("/", "/companion")),
            web.get("/api/kit", json_of(lambda: kit)),
            web.get("/api/watch", json_of(look)),
        ]
    )
    return app
