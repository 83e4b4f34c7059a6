"""The pages and their server: the phone companion, which the simulator adds its bench to."""

import importlib
import logging
import socket
import sys
import threading
from collections.abc import Callable, Collection
from functools import partial

from ..common.errors import Problem
from ..config import Config
from ..service import Controller
from ..words import Message
from .source import ControllerSource, Launch

__all__ = ["Launch", "start_companion", "start_standby_page", "start_watch_page"]
logger = logging.getLogger("trouble_pi")
_EVERYWHERE = "0.0.0.0"
_STOP_S = 3


def start_companion(
    controller: Controller, host: str = _EVERYWHERE, launch: Launch | None = None
) -> Callable[[], None]:
    """Serve the companion beside a running board, and return what stops it."""

    def serve(listener: socket.socket, stopping: threading.Event) -> None:
        from . import server

        server.serve(ControllerSource(controller), listener, stopping, launch or Launch())

    return _start(serve, host, controller.config.companion_port)


def start_watch_page(config: Config, look: Callable[[], object], local: bool) -> Callable[[], None]:
    """In the companion's place; if `local`, for this computer alone."""

    def serve(listener: socket.socket, stopping: threading.Event) -> None:
        from . import server

        server.serve_app(lambda: server.watch_app(config, look), listener, stopping)

    return _start(serve, "127.0.0.1" if local else _EVERYWHERE, config.companion_port)


def start_standby_page(
    reason: Message | str, port: int, names: Collection[str], language: str, in_a_file: bool
) -> Callable[[], None]:
    """In the companion's place, to say why the board cannot play."""

    def serve(listener: socket.socket, stopping: threading.Event) -> None:
        from . import server

        app = partial(server.standby_app, reason, names, language, in_a_file)
        server.serve_app(app, listener, stopping)

    return _start(serve, _EVERYWHERE, port)


def _load_aiohttp_without_tls() -> None:
    """No page uses it, and aiohttp would read every certificate on the computer, twice."""
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("aiohttp.web")
        finally:
            del sys.modules["ssl"]


def _start(
    pages: Callable[[socket.socket, threading.Event], None], host: str, port: int
) -> Callable[[], None]:
    """Play never waits for this and never depends on it, so even the imports are in its thread."""
    stopping = threading.Event()

    def serve() -> None:
        try:
            _load_aiohttp_without_tls()
            from . import addresses

            with addresses.listen(host, port) as listener:
                taken = listener.getsockname()[1]
                if host == _EVERYWHERE:
                    announce = partial(addresses.announce, taken, stopping)
                    threading.Thread(target=announce, name="address", daemon=True).start()
                else:
                    logger.info("The companion is at http://%s:%s/", host, taken)
                pages(listener, stopping)
        except Problem as problem:
            logger.warning("No companion: %s Set companion.port to another.", problem)
        except Exception:
            logger.exception("The companion has stopped. Play goes on without it.")
        finally:
            stopping.set()

    thread = threading.Thread(target=serve, name="companion", daemon=True)
    thread.start()

    def stop() -> None:
        stopping.set()
        thread.join(_STOP_S)

    return stop
