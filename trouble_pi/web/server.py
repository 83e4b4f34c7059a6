"""The routes, and the loop that serves them. The interface is described in docs/http.md."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from .. import workers
from . import changes, describe
from .feed import Feed
from .history import History
from .pairing import Pairing
from .refusals import BODY_LIMIT, add_headers, guard, reply
from .source import PageSource

CONNECTION_LIMIT = 128
_COMPANION_FRAME_MS = 60
_STOP_POLL_S = 0.25
_STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"
_read = cache(Path.read_bytes)
# A garbled request is its sender's trouble, and no reason for a traceback in the board's log.
_logger = logging.getLogger("trouble_pi.web")
_logger.addFilter(lambda line: not (line.exc_info and hasattr(line.exc_info[1], "code")))


def page(name: str) -> Handler:
    path = _STATIC / name

    async def handle(_: web.Request) -> web.Response:
        return web.Response(body=_read(path), content_type=_TYPES[path.suffix], charset="utf-8")

    return handle


def json_of(make: Callable[[], object]) -> Handler:
    async def handle(_: web.Request) -> web.Response:
        return reply(make())

    return handle


def new_app() -> web.Application:
    """With the guards, the headers and the static files that every page has."""
    app = web.Application(middlewares=[guard], client_max_size=BODY_LIMIT)
    app.add_routes(web.get(f"/static/{f.name}", page(f.name)) for f in _STATIC.glob("*.*"))
    app.on_response_prepare.append(add_headers)
    return app


class Site:
    """The companion's routes, to which the simulator adds its own."""

    def __init__(self, source: PageSource) -> None:
        self.app = app = new_app()
        self._source = source
        self._thinker = workers.thread("insight")
        self._history = History(source)
        self._feeds: list[Feed] = []
        config, pairing = source.controller.config, Pairing(source)
        self.kit = describe.kit(config)
        watching = self.feed(_COMPANION_FRAME_MS, lambda: pairing.showing)
        pairing.watchers.append(watching.refresh)
        index = page("index.html")

        def state() -> object:
            scene = source.scene
            return scene.state(watching.pixels(scene))

        app.add_routes(
            [
                web.get("/", index),
                web.get("/api/state", json_of(state)),
                web.get("/api/kit", json_of(lambda: self.kit)),
                *self._history.routes(),
            ]
        )
        if config.companion:
            app.add_routes([web.get("/companion", index), web.get("/api/live", watching.join)])
            app.add_routes(pairing.routes())
            self.add_changes("/api", pairing.require)
        app.on_shutdown.append(self._close)

    def feed(self, frame_ms: float, hidden: Callable[[], bool], with_extra: bool = False) -> Feed:
        self._feeds.append(Feed(self._source, self._thinker, frame_ms, hidden, with_extra))
        return self._feeds[-1]

    def add_changes(self, prefix: str, allow: Callable[[web.Request], None]) -> None:
        self.app.add_routes(changes.routes(prefix, self._source, self._history, allow))

    async def _close(self, _: web.Application) -> None:
        for feed in self._feeds:
            await feed.close()
        self._history.close()
        self._thinker.shutdown(wait=False, cancel_futures=True)


class _Full(asyncio.Protocol):
    """Turns a connection away, so that a flood cannot use up the files that the store needs."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        transport.write(
            b"HTTP/1.0 503 Service Unavailable\r\nContent-Type: application/json\r\n\r\n"
            b'{"error":"the board has too many connections; try again"}'
        )
        transport.close()


def serve(
    source: PageSource,
    listener: socket.socket,
    stopping: threading.Event,
    extend: Callable[[Site], None] = lambda site: None,
) -> None:
    def app() -> web.Application:
        extend(site := Site(source))
        return site.app

    serve_app(app, listener, stopping)


def serve_app(
    make: Callable[[], web.Application], listener: socket.socket, stopping: threading.Event
) -> None:
    """Serve in this thread until `stopping` is set."""

    async def main() -> None:
        runner = web.AppRunner(
            make(),
            access_log=None,
            logger=_logger,
            shutdown_timeout=0.5,
            keepalive_timeout=30,
            auto_decompress=False,
        )
        await runner.setup()
        handlers = runner.server
        assert handlers is not None
        accepting = await asyncio.get_running_loop().create_server(
            lambda: handlers() if len(handlers.connections) < CONNECTION_LIMIT else _Full(),
            sock=listener,
        )
        try:
            while not stopping.is_set():
                await asyncio.sleep(_STOP_POLL_S)
        finally:
            accepting.close()
            await runner.cleanup()

    asyncio.run(main())
