"""The pages and their server: the phone companion, which the simulator adds its bench to."""

import logging
import threading
from collections.abc import Callable

from ..errors import Problem
from ..service import Controller

__all__ = ["start_companion"]
logger = logging.getLogger("trouble_pi")
_EVERYWHERE = "0.0.0.0"
_STOP_S = 3


def start_companion(controller: Controller, host: str = _EVERYWHERE) -> Callable[[], None]:
    """Serve the companion beside a running board, and return what stops it.

    Play never waits for this and never depends on it, so even the imports are in its own thread.
    """
    stopping = threading.Event()

    def serve() -> None:
        try:
            from . import addresses, server
            from .source import ControllerSource

            with addresses.listen(host, controller.config.companion_port) as listener:
                if host == _EVERYWHERE:
                    logger.info("%s", addresses.invitation(listener.getsockname()[1]))
                server.serve(ControllerSource(controller), listener, stopping)
        except Problem as problem:
            logger.warning("No companion: %s Set companion.port to another.", problem)
        except Exception:
            logger.exception("The companion has stopped. Play goes on without it.")

    thread = threading.Thread(target=serve, name="companion", daemon=True)
    thread.start()

    def stop() -> None:
        stopping.set()
        thread.join(_STOP_S)

    return stop
