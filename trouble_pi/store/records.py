"""A game's record, and the documented JSON that it is stored and exported as."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import msgspec

from .. import dice
from ..referee import events as ev
from ..referee.game import Game
from ..referee.settings import Settings
from ..rules import HOME, SWITCHES, Board, Rules, RulesError
from ..rules.board import SEATS, each, mask

FORMAT = "trouble-pi-game"
VERSION = 1


@dataclass(frozen=True)
class Record:
    secret: bytes
    started_at: str
    events: tuple[ev.Event, ...]
    number: int = 0
    """Its number in the store; 0 before it has been stored."""


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class _Json(msgspec.Struct, tag_field="type", omit_defaults=True):
    pass


class _Board(msgspec.Struct):
    colours: tuple[str, ...]
    xx: list[str]
    warps: list[tuple[str, str]]
    symbols: tuple[str, ...]


class _Start(_Json, tag="start"):
    edition: str
    switches: dict[str, str | bool]
    board: _Board
    pegs: dict[str, list[str]]
    first: str | None
    commitment: str


class _Seats(_Json, tag="seats"):
    names: dict[str, str]
    players: dict[str, str]


class _Pop(_Json, tag="pop"):
    player: str
    die: Annotated[int, msgspec.Meta(ge=1, le=6)]
    symbol: Literal["blank", "shield", "again"] | None = None
    loaded: bool = False


class _Move(_Json, tag="move", rename={"source": "from", "target": "to"}):
    colour: str
    source: str
    target: str
    bumps: tuple[str, ...] = ()


class _Hint(_Move, tag="hint"):
    pass


class _Entry(_Json, tag="entry"):
    colour: str
    bumps: tuple[str, ...] = ()


class _Withdraw(_Json, tag="withdraw"):
    undo: bool = False


class _Leave(_Json, tag="leave"):
    pass


class _Resume(_Json, tag="resume"):
    pass


class _Gap(_Json, tag="gap"):
    pass


_Any = _Start | _Seats | _Pop | _Move | _Hint | _Entry | _Withdraw | _Leave | _Resume | _Gap
_BARE: dict[type, Any] = {ev.Left: _Leave(), ev.Resumed: _Resume(), ev.Gap: _Gap()}


def to_json(event: ev.Event, board: Board) -> dict[str, Any]:
    found: dict[str, Any] = msgspec.to_builtins(_encode(event, board))
    return found


def _encode(event: ev.Event, board: Board) -> Any:
    colours, names = board.colours, board.names
    match event:
        case ev.Started(rules=rules):
            warps = [(names[near], names[far]) for near, far in board.warps]
            return _Start(
                rules.edition,
                rules.switches,
                _Board(colours, [names[hole] for hole in board.xx], warps, board.symbols),
                {colours[s]: [names[hole] for hole in each(event.pegs[s])] for s in event.seats},
                None if event.first is None else colours[event.first],
                event.commitment,
            )
        case ev.Seated():
            return _Seats(
                *(dict(zip(colours, v, strict=True)) for v in (event.names, event.players))
            )
        case ev.Popped():
            return _Pop(colours[event.player], event.die, event.symbol, event.loaded)  # type: ignore[arg-type]
        case ev.Moved(seat=seat, source=source, target=target, bumps=bumps):
            bumped = tuple(names[hole] for hole in bumps)
            return _Move(colours[seat], board.name(source, seat), names[target], bumped)
        case ev.Hinted(seat=seat, source=source, target=target):
            return _Hint(colours[seat], board.name(source, seat), names[target])
        case ev.Entered():
            return _Entry(colours[event.seat], tuple(names[hole] for hole in event.bumps))
        case ev.Withdrawn():
            return _Withdraw(event.undo)
        case _:
            return _BARE[type(event)]


def from_json(items: Iterable[object]) -> Iterator[ev.Event]:
    """A game's events, one by one. RulesError says what is wrong with the next."""
    board = Board()
    for item in items:
        try:
            found = msgspec.convert(item, _Any, strict=False)
        except msgspec.ValidationError as error:
            raise RulesError(str(error)[:200]) from None
        event = _started(found) if isinstance(found, _Start) else _decode(found, board)
        board = event.rules.board if isinstance(event, ev.Started) else board
        yield event


def _started(start: _Start) -> ev.Started:
    track = Board().hole
    board = Board(
        start.board.colours,
        tuple(map(track, start.board.xx)),
        tuple((track(near), track(far)) for near, far in start.board.warps),
        start.board.symbols,
    )
    if lacking := [name for name in SWITCHES if name not in start.switches]:
        raise RulesError(f"the switch {lacking[0]} is missing")
    pegs = {board.seat(colour): mask(map(board.hole, held)) for colour, held in start.pegs.items()}
    return ev.Started(
        Rules.of(start.edition, start.switches, board),
        tuple(sorted(pegs)),
        None if start.first is None else board.seat(start.first),
        start.commitment,
        tuple(pegs.get(seat, 0) for seat in SEATS),
    )


def _decode(found: _Json, board: Board) -> ev.Event:
    match found:
        case _Seats():
            names = tuple(found.names.get(colour, "") for colour in board.colours)
            players = tuple(found.players.get(colour, ev.PERSON) for colour in board.colours)
            return Settings(names=names, players=players).seated
        case _Pop():
            return ev.Popped(board.seat(found.player), found.die, found.symbol, found.loaded)
        case _Move():
            seat, target = board.seat(found.colour), board.hole(found.target)
            from_home = found.source.upper() == board.name(HOME, seat)
            source = HOME if from_home else board.hole(found.source)
            if isinstance(found, _Hint):
                return ev.Hinted(seat, source, target)
            return ev.Moved(seat, source, target, tuple(map(board.hole, found.bumps)))
        case _Entry():
            return ev.Entered(board.seat(found.colour), tuple(map(board.hole, found.bumps)))
        case _Withdraw():
            return ev.Withdrawn(found.undo)
        case _:
            bare: ev.Event = next(kind() for kind, json in _BARE.items() if json == found)
            return bare


def export(record: Record) -> dict[str, Any]:
    """The record as JSON. The secret is in it only if the game is over."""
    game = Game.replay(record.events)
    board = game.rules.board
    return {
        "format": FORMAT,
        "version": VERSION,
        "number": record.number,
        "started_at": record.started_at,
        "commitment": dice.commitment(record.secret),
        "secret": record.secret.hex() if game.over else None,
        "places": [board.colours[player] for player in game.state.places],
        "events": [to_json(event, board) for event in record.events],
    }
