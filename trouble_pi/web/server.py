"""The companion, the pages that stand in for it, and the loop that serves any of them.

The interface is described in docs/http.md.
"""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Collection

from aiohttp import web
from aiohttp.typedefs import Handler

from ..common import workers
from ..config import Config
from ..words import ENGLISH, Message
from . import changes, connections, describe, pages, seats
from .feed import Feed
from .history import History
from .pairing import Pairing
from .refusals import BODY_LIMIT, add_headers, guard
from .source import Launch, PageSource
from .upkeep import Upkeep
from .wording import CHOSEN, passage, reply

_COMPANION_FRAME_MS = 60
_POLL_S = 0.25
_PAGES = ("/", "/companion", "/seat")
# A garbled request is its sender's trouble, and no reason for a traceback in the board's log.
_logger = logging.getLogger("trouble_pi.web")
_logger.addFilter(lambda line: not (line.exc_info and hasattr(line.exc_info[1], "code")))


def _json_of(make: Callable[[], object]) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return reply(request, make())

    return handle


def new_app(names: Collection[str], language: Callable[[], str]) -> web.Application:
    """With the guards, the headers and the static files that every page has."""
    app = web.Application(middlewares=[guard(names)], client_max_size=BODY_LIMIT)
    app[CHOSEN] = language
    app.add_routes(pages.static_routes())
    app.on_response_prepare.append(add_headers)
    return app


class Site:
    """The companion's routes, to which the simulator adds its own."""

    def __init__(self, source: PageSource, launch: Launch) -> None:
        config, pairing = source.controller.config, Pairing(source)
        self.app = app = new_app(
            config.companion_names, lambda: source.scene.view.settings.language
        )
        self._source = source
        self._thinker = workers.thread("insight")
        self._history = History(source)
        self._feeds: list[Feed] = []
        self.kit = describe.kit(config)
        watching = self.feed(_COMPANION_FRAME_MS, lambda: pairing.showing)
        pairing.watchers.append(watching.refresh)
        index = pages.page("index.html")

        def state() -> object:
            scene = source.scene
            return scene.state(watching.pixels(scene))

        def settings() -> object:
            return describe.settings_of(source.scene.view.settings)

        app.add_routes(
            [
                web.get("/", index),
                web.get("/api/state", _json_of(state)),
                web.get("/api/settings", _json_of(settings)),
                web.get("/api/kit", _json_of(lambda: self.kit)),
                *self._history.routes(),
            ]
        )
        if config.companion:
            app.add_routes([web.get("/companion", index), web.get("/api/live", watching.join)])
            app.add_routes(
                [*pairing.routes(), web.get("/seat", index), *seats.guests_routes(source)]
            )
            self.add_changes("/api", pairing.require)
            app.add_routes(Upkeep(source, self._history, launch).routes(pairing.require))
        app.on_shutdown.append(self._close)

    def feed(self, frame_ms: float, hidden: Callable[[], bool], with_extra: bool = False) -> Feed:
        self._feeds.append(Feed(self._source, self._thinker, frame_ms, hidden, with_extra))
        self._history.watchers.append(self._feeds[-1].games_changed)
        return self._feeds[-1]

    def add_changes(self, prefix: str, allow: Callable[[web.Request], None]) -> None:
        self.app.add_routes(changes.routes(prefix, self._source, self._history, allow))
        self.app.add_routes(seats.hosts_routes(prefix, self._source, allow))

    async def _close(self, _: web.Application) -> None:
        for feed in self._feeds:
            await feed.close()
        self._history.close()
        self._thinker.shutdown(wait=False, cancel_futures=True)


def standby_app(
    reason: Message | str, names: Collection[str], language: str, in_a_file: bool
) -> web.Application:
    then = Message("page.standby.mend" if in_a_file else "page.standby.wait")

    async def explain(request: web.Request) -> web.Response:
        return pages.filled(request, "standby.html", 503, reason=reason, then=then)

    async def refuse(request: web.Request) -> web.Response:
        return reply(request, {"error": passage([reason]), "standby": True}, 503)

    app = new_app(names, lambda: language)
    app.add_routes(web.get(path, explain) for path in _PAGES)
    app.router.add_route("*", "/api/{any:.*}", refuse)
    return app


def watch_app(config: Config, look: Callable[[], object]) -> web.Application:
    """`look` gives what is seen now, as JSON."""
    kit = describe.kit(config) | {"printing": describe.printing(config.settings.rules)}
    app = new_app(config.companion_names, lambda: ENGLISH)
    app.add_routes(web.get(path, pages.page("watch.html")) for path in _PAGES)
    app.router.add_get("/api/kit", _json_of(lambda: kit))
    app.router.add_get("/api/watch", _json_of(look))
    return app


def serve(
    source: PageSource,
    listener: socket.socket,
    stopping: threading.Event,
    launch: Launch,
    extend: Callable[[Site], None] = lambda site: None,
) -> None:
    def app() -> web.Application:
        extend(site := Site(source, launch))
        return site.app

    serve_app(app, listener, stopping)


def serve_app(
    make: Callable[[], web.Application], listener: socket.socket, stopping: threading.Event
) -> None:
    """Serve in this thread until `stopping` is set."""

    async def main() -> None:
        loop, app = asyncio.get_running_loop(), make()
        peers = connections.Connections(loop.time)
        app.middlewares.insert(0, peers.note_request)
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_logger,
            shutdown_timeout=0.5,
            keepalive_timeout=connections.PATIENCE_S,
            auto_decompress=False,
        )
        await runner.setup()
        handlers = runner.server
        assert handlers is not None
        accepting = await loop.create_server(lambda: peers.door(handlers), sock=listener)
        try:
            while not stopping.is_set():
                await asyncio.sleep(_POLL_S)
                peers.sweep()
        finally:
            accepting.close()
            await runner.cleanup()
            peers.drop_all()

    asyncio.run(main())
