"""Serving the simulator: the bench's routes, which a real board never has."""

import socket
import sys
import threading
from typing import Annotated

from aiohttp import web
from msgspec import Meta, Struct

from ...web import server
from ...web.refusals import body_of, outcome, reply
from .realtime import Bench

LINES_LIMIT = 64


class _Lines(Struct, forbid_unknown_fields=True):
    do: Annotated[list[str], Meta(max_length=LINES_LIMIT)]


def _routes(bench: Bench) -> list[web.RouteDef]:
    async def act(request: web.Request) -> web.Response:
        await outcome(bench.act((await body_of(request, _Lines)).do))
        return reply(bench.scene.bench)

    async def script(_: web.Request) -> web.Response:
        return web.Response(text=await outcome(bench.script()))

    return [web.post("/api/bench", act), web.get("/api/bench/script", script)]


def serve(bench: Bench, listener: socket.socket, stopping: threading.Event) -> None:
    """Run the board in this thread and the server beside it, until either stops."""

    def pages() -> None:
        try:
            server.serve(bench, listener, stopping, _routes(bench))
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
