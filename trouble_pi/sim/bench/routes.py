"""Serving the simulator: the bench's routes, which a real board never has."""

import socket
import sys
import threading
from functools import partial
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from ...web import server
from ...web.refusals import body_of, outcome
from ...web.source import Launch
from ...web.wording import reply
from .realtime import Bench

LINES_LIMIT = 64
_PATIENCE_S = 120
"""Longer than that many lines can take."""


class _Lines(Struct, forbid_unknown_fields=True):
    do: Annotated[list[str], Meta(max_length=LINES_LIMIT)]


def _add_routes(bench: Bench, site: server.Site) -> None:
    """The simulator's own page needs no pairing."""

    async def act(request: web.Request) -> web.Response:
        await outcome(bench.act((await body_of(request, _Lines)).do), _PATIENCE_S)
        return reply(request, bench.scene.extra)

    async def script(_: web.Request) -> web.Response:
        return web.Response(text=await outcome(bench.script()))

    site.kit |= {"simulator": True, "lights": bench.controller.config.layout.lights}
    site.add_changes("/api/bench", lambda _: None)
    site.app.add_routes(
        [
            web.post("/api/bench", act),
            web.get("/api/bench/script", script),
            web.get("/api/bench/live", site.feed(0, lambda: False, with_extra=True).join),
        ]
    )


def serve(bench: Bench, listener: socket.socket, stopping: threading.Event, launch: Launch) -> None:
    """Run the board in this thread and the server beside it, until either stops."""

    def pages() -> None:
        try:
            server.serve(bench, listener, stopping, launch, partial(_add_routes, bench))
        finally:
            stopping.set()

    # The server's thread may otherwise keep the interpreter for a third of a frame at a time.
    sys.setswitchinterval(0.001)
    thread = threading.Thread(target=pages, name="pages", daemon=True)
    thread.start()
    try:
        bench.run(stopping)
    finally:
        stopping.set()
        thread.join()
