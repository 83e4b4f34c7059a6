"""Stored games: listed, replayed, exported and totalled. Also how long a game usually is."""

import asyncio
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any, TypeVar

from aiohttp import web

from ..boards.file import stand_in
from ..common import workers
from ..config import Config
from ..game.news import replayed
from ..service.commands import Command
from ..service.stored_games import StoredGames
from ..show import story
from ..store.archive import NEWEST
from ..store.records import Record, export
from ..store.summary import Summary, standings, summarise
from ..words import Message
from . import describe, insight
from .connections import Limit
from .refusals import LONG_JOB_S, Refusal, outcome
from .source import PageSource
from .wording import passage, reply

T = TypeVar("T")
PAGE = 10
_TOTALS_PAGE = 100
WAITING_LIMIT = Limit(in_all=32, each=8)


def replay(record: Record, config: Config) -> dict[str, Any]:
    """Every moment that has a line in the log, with the pegs and the chances after it."""
    board, moments = record.game.board, []
    for played in replayed(record.events):
        if line := story.line_for(played, board):
            game, chances = played.after, insight.chances(played.after)
            moments.append(
                {
                    "line": passage(line),
                    "plain": passage(line, holes=False),
                    "pegs": describe.pegs(board, game.laid_out),
                    "chances": chances,
                    "percentages": insight.percentages(game, chances),
                }
            )
    layout = config.layout if board.shape == config.board.shape else stand_in(board).layout
    return {
        "game": summarise(record),
        "drawing": describe.drawing(board, layout),
        "board": describe.printing(record.game.book.rules),
        "rules": story.rule_names(record.game.book.rules),
        "moments": moments,
    }


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise Refusal(400, "a game's number is a whole number")
    return int(text)


class History:
    """The work is done in a thread of its own, which asks the journal's for a little at a time."""

    def __init__(self, source: PageSource) -> None:
        self._source = source
        self._worker = workers.thread("history")
        self._waiting: list[str | None] = []
        """The address of each request that is waiting for the worker."""
        self.watchers: list[Callable[[], None]] = []
        """Called when games have gone, or may have other numbers."""

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/games", self._list),
            web.get("/api/games/{number}", self._export),
            web.get("/api/games/{number}/replay", self._replay),
            web.get("/api/standings", self._standings),
            web.get("/api/lengths", self._lengths),
        ]

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    async def record(self, request: web.Request) -> Record:
        number = _number(request.match_info["number"])
        found = await self._work(request, lambda: self._ask(lambda games: games.record(number)))
        if found is None:
            raise Refusal(404, Message("refusal.no_such_game", number=number))
        return found

    async def change(self, command: Callable[[Future[Message]], Command]) -> dict[str, Message]:
        """Carry out a command that changes which games there are. Returns what to reply."""
        told: Future[Message] = Future()
        await outcome(self._source.submit(command(told)))
        done = await outcome(told, LONG_JOB_S)
        for watcher in self.watchers:
            watcher()
        return {"done": done}

    async def _work(self, request: web.Request, job: Callable[[], T]) -> T:
        if WAITING_LIMIT.met(self._waiting, request.remote):
            raise Refusal(503, Message("refusal.busy"))
        try:
            begun = self._worker.submit(job)
        except RuntimeError:
            raise Refusal(503, Message("refusal.stopping")) from None
        self._waiting.append(request.remote)
        try:
            return await asyncio.wrap_future(begun)
        finally:
            self._waiting.remove(request.remote)

    def _ask(self, question: Callable[[StoredGames], Future[T]]) -> T:
        if not self._source.scene.powered:
            raise Refusal(503, Message("refusal.off"))
        try:
            return question(self._source.controller.games).result()
        except (RuntimeError, CancelledError):
            raise Refusal(503, Message("refusal.off")) from None

    def _page(self, before: int, count: int) -> list[Summary]:
        return self._ask(lambda games: games.summaries(before, count))

    def every_game(self) -> Iterator[Summary]:
        """Not for the server's thread."""
        before = NEWEST
        while page := self._page(before, _TOTALS_PAGE):
            yield from page
            before = page[-1].number

    async def _list(self, request: web.Request) -> web.Response:
        before = _number(request.query["before"]) if "before" in request.query else NEWEST
        found = await self._work(request, lambda: self._page(before, PAGE + 1))
        return reply(request, {"games": found[:PAGE], "more": len(found) > PAGE})

    async def _standings(self, request: web.Request) -> web.Response:
        return reply(request, await self._work(request, lambda: standings(self.every_game())))

    async def _lengths(self, request: web.Request) -> web.Response:
        """How long each edition and mix takes, for as many as are at the board."""
        view = self._source.scene.view
        players = len(view.seats if len(view.seats) > 1 else view.board.seats)
        minutes = {
            name: await self._work(request, partial(insight.usual_minutes, rules, players))
            for name, rules in view.settings.games.items()
        }
        return reply(request, {"players": players, "minutes": minutes})

    async def _export(self, request: web.Request) -> web.Response:
        record = await self.record(request)
        return reply(request, await self._work(request, lambda: export(record)))

    async def _replay(self, request: web.Request) -> web.Response:
        record = await self.record(request)
        config = self._source.controller.config
        return reply(request, await self._work(request, lambda: replay(record, config)))
