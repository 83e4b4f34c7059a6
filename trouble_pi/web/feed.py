"""The live feed. Events apart, a page is sent only the newest of each message, and has no queue."""

import asyncio
import struct
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import count
from typing import Any

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from ..game.game import Game
from ..service.log import LOG_LINES, LogLine
from ..service.scene import Scene
from ..show import milliamps
from ..words import LANGUAGES, Message
from . import connections, describe, insight
from .refusals import Refusal
from .source import PageSource
from .wording import encoded, language_of, passage, text

CLIENT_LIMIT = connections.Limit(in_all=32, each=12)
MESSAGE_LIMIT = 1024
_HEARTBEAT_S: float = 18
"""The answer may take half as long again."""
_TRY_AGAIN_LATER = 1013
_REASON_BYTES = 123
_AFTER_THE_PIXELS_S = 0.01
"""Describing a table would take the interpreter from the thread that is writing its frame."""


def _same_table(one: Scene, other: Scene) -> bool:
    return one.view is other.view and (one.warning, one.powered) == (other.warning, other.powered)


@lru_cache(maxsize=LOG_LINES * len(LANGUAGES))
def _log_line(line: LogLine, language: str) -> dict[str, object]:
    """Remembered, since the whole log is sent again for each new line."""
    named, plain = text(line.said, language), text(line.said, language, holes=False)
    return {"number": line.number, "text": named, "plain": plain}


class _Client:
    def __init__(self, request: web.Request) -> None:
        self.request = request
        self.waiting = asyncio.Event()
        self.unanswered = 0


class Feed:
    def __init__(
        self,
        source: PageSource,
        thinker: Executor,
        frame_ms: float,
        hidden: Callable[[], bool],
        with_extra: bool = False,
    ) -> None:
        """While `hidden`, the pixels are sent without the pairing code."""
        self._source = source
        self._thinker = thinker
        self._frame_ms = frame_ms
        self._hidden = hidden
        self._with_extra = with_extra
        self._loop = asyncio.get_running_loop()
        self._clients: dict[web.WebSocketResponse, _Client] = {}
        self._newest: dict[str, Callable[[str], bytes]] = {}
        """Each gives its message in a language, and words it only once."""
        self._noticed = source.scene
        self._published: Scene | None = None
        self._judged: Game | None = None
        self._judging = False
        self._changes = count(1)
        self.publish()
        self._post("insight", insight.about(None))
        source.watchers.append(self._watch)

    def _watch(self) -> None:
        """In the controller's thread, for every frame: so it only compares, and wakes us."""
        if not self._clients:
            return
        scene, last = self._source.scene, self._noticed
        lit = self.pixels(scene) != self.pixels(last) or scene.tone != last.tone
        if (
            (lit and scene.time_ms >= last.time_ms + self._frame_ms)
            or not _same_table(scene, last)
            or scene.log is not last.log
            or scene.speech != last.speech
            or scene.events is not last.events
            or scene.writes != last.writes
            or scene.extra is not last.extra
        ):
            self._noticed = scene
            with suppress(RuntimeError):  # The server has just stopped.
                if _same_table(scene, last):
                    self._loop.call_soon_threadsafe(self.publish)
                else:
                    later = self._loop.call_later
                    self._loop.call_soon_threadsafe(later, _AFTER_THE_PIXELS_S, self.publish)

    def pixels(self, scene: Scene) -> bytes:
        return scene.without_code if self._hidden() else scene.pixels

    def refresh(self) -> None:
        self._published = None
        self.publish()

    def games_changed(self) -> None:
        self._post("games", {"change": next(self._changes)})

    def publish(self) -> None:
        scene, last = self._source.scene, self._published
        self._published = scene
        if last is None or not _same_table(scene, last):
            self._post("table", describe.table(scene) | {"pairing": self._hidden()})
            self._judge()
        if last is None or scene.log is not last.log:
            self._post("log", {"lines": [partial(_log_line, line) for line in scene.log]})
        if last is None or scene.speech != last.speech:
            number, said = scene.speech
            self._post("speech", {"number": number, "text": passage(said, holes=False)})
        if last is None or scene.writes != last.writes:
            self.games_changed()
        if self._with_extra and scene.extra and (last is None or scene.extra is not last.extra):
            self._post(scene.extra["type"], scene.extra)
        self._post("facing", {"seat": scene.frame.facing})
        pixels = self.pixels(scene)
        current = round(milliamps(pixels, self._source.controller.config.look.chain))
        self._offer("frame", lambda _: pixels + struct.pack(">HH", scene.tone, current))

    def _post(self, kind: str, fields: Mapping[str, Any]) -> None:
        self._offer(kind, cache(partial(encoded, {"type": kind, **fields})))

    def _offer(self, kind: str, message: Callable[[str], bytes]) -> None:
        self._newest[kind] = message
        for client in self._clients.values():
            client.waiting.set()

    def _judge(self) -> None:
        game = self._source.scene.view.game
        if self._judging or game is self._judged or not self._clients:
            return

        def told(found: asyncio.Future[dict[str, Any]]) -> None:
            self._judging = False
            if not found.cancelled():
                self._post("insight", found.result())
                self._judge()

        self._judged, self._judging = game, True
        self._loop.run_in_executor(self._thinker, insight.about, game).add_done_callback(told)

    async def _send(self, socket: web.WebSocketResponse, client: _Client) -> None:
        sent: dict[str, bytes] = {}
        told = max((one.number for one in self._source.scene.events), default=0)
        with suppress(ConnectionError):
            while await client.waiting.wait():
                client.waiting.clear()
                asked, client.unanswered = client.unanswered, 0
                language = language_of(client.request)
                for kind in list(self._newest):
                    if (message := self._newest[kind](language)) != sent.get(kind):
                        sent[kind] = message
                        frame = WSMsgType.BINARY if kind == "frame" else WSMsgType.TEXT
                        await socket.send_frame(message, frame)
                for number, event in self._published.events if self._published else ():
                    if number > told:
                        told = number
                        head = {"type": "event", "number": number, "event": event.kind}
                        message = msgspec.json.encode(head | vars(event))
                        await socket.send_frame(message, WSMsgType.TEXT)
                for _ in range(asked):
                    await socket.send_str('{"type":"alive"}')

    def _answer(self, client: _Client) -> None:
        """After the table as it is now, so that a page can tell when it has caught up."""
        if not (self._published and _same_table(self._source.scene, self._published)):
            self.publish()
        client.unanswered += 1
        client.waiting.set()

    async def join(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_S, max_msg_size=MESSAGE_LIMIT, compress=False, timeout=1
        )
        if not socket.can_prepare(request):
            raise Refusal(400, "this address takes only a WebSocket")
        await socket.prepare(request)
        readers = [client.request.remote for client in self._clients.values()]
        if limit := CLIENT_LIMIT.met(readers, request.remote):
            why = text([Message("notice.too_many_pages", limit=limit)], language_of(request))
            fitting = why.encode()[:_REASON_BYTES].decode(errors="ignore")
            await socket.close(code=_TRY_AGAIN_LATER, message=fitting.encode())
            return socket
        client = self._clients[socket] = _Client(request)
        self.refresh()
        sender, transport = asyncio.create_task(self._send(socket, client)), request.transport
        try:
            # A page cannot see the protocol's own pings, so it asks whether the board is there.
            with suppress(ConnectionError):
                async for message in socket:
                    if message.type == WSMsgType.TEXT:
                        self._answer(client)
        finally:
            sender.cancel()
            del self._clients[socket]
            # aiohttp's way of closing would wait for a page that answers no ping to read.
            if transport and isinstance(socket.exception(), TimeoutError):
                connections.drop(transport)
        return socket

    async def close(self) -> None:
        self._source.watchers.remove(self._watch)
        closing = [socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._clients]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*closing), 1)
