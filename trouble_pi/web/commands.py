"""What a paired companion can change."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from aiohttp import web
from msgspec import UNSET, Struct, UnsetType, structs

from ..referee.settings import Settings
from ..rules import Rules, RulesError
from .history import History
from .refusals import Refusal, body_of, outcome, reply
from .source import PageSource, Rolling

_ROLL_POLLS = 30
_ROLL_POLL_S = 0.1


class Changes(Struct, forbid_unknown_fields=True):
    edition: str | UnsetType = UNSET
    house_rules: dict[str, str | bool] | UnsetType = UNSET
    first: str | UnsetType | None = UNSET
    players: dict[str, str] | UnsetType = UNSET
    names: dict[str, str] | UnsetType = UNSET
    hints: bool | UnsetType = UNSET
    brightness: int | UnsetType = UNSET
    mute: bool | UnsetType = UNSET

    def to(self, settings: Settings) -> Settings:
        given: dict[str, Any] = {k: v for k, v in structs.asdict(self).items() if v is not UNSET}
        board = settings.board

        def by_seat(old: Sequence[str], new: Mapping[str, str]) -> tuple[str, ...]:
            changed = {board.seat(colour): value.strip() for colour, value in new.items()}
            return tuple(changed.get(seat, value) for seat, value in enumerate(old))

        try:
            if "edition" in given or "house_rules" in given:
                rules = Rules.of(given.get("edition", settings.edition), given.get("house_rules"))
                given |= {"edition": rules.edition, "house_rules": rules.house_rules}
            if given.get("first") is not None:
                given["first"] = board.seat(given["first"])
            for key in given.keys() & {"players", "names"}:
                given[key] = by_seat(getattr(settings, key), given[key])
            return replace(settings, **given)
        except RulesError as error:
            raise Refusal(400, str(error)) from None


async def _once_landed(command: Callable[[], Future[None]]) -> None:
    for _ in range(_ROLL_POLLS):
        try:
            return await outcome(command())
        except Rolling:
            await asyncio.sleep(_ROLL_POLL_S)
    return await outcome(command())


def routes(
    prefix: str, source: PageSource, history: History, allow: Callable[[web.Request], None]
) -> list[web.RouteDef]:
    async def settings(request: web.Request) -> web.Response:
        allow(request)
        await outcome(source.configure((await body_of(request, Changes)).to))
        return reply({})

    async def undo(request: web.Request) -> web.Response:
        allow(request)
        await outcome(source.undo())
        return reply({})

    async def leave(request: web.Request) -> web.Response:
        allow(request)
        await _once_landed(source.leave)
        return reply({})

    async def resume(request: web.Request) -> web.Response:
        allow(request)
        record = await history.record(request)
        await _once_landed(lambda: source.resume(record))
        return reply({})

    return [
        web.post(f"{prefix}/settings", settings),
        web.post(f"{prefix}/undo", undo),
        web.post(f"{prefix}/leave", leave),
        web.post(f"{prefix}/games/{{number}}/resume", resume),
    ]
