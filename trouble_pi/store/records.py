"""A game's record, and its export."""

from collections.abc import Iterable, Iterator
from dataclasses import MISSING, dataclass, fields
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, NamedTuple, get_args

import msgspec

from ..boards import on_track, warp_ends
from ..common.bits import each, mask
from ..referee.events import Event, Form, Json, Started
from ..referee.game import Game
from ..rules import HOME, Board, Rules, RulesError

FORMAT, VERSION = "trouble-pi-game", 5

_UNSAID = Board()
"""What a record means by any key of the board that it leaves out."""
_TYPES: dict[Form, Any] = {Form.HOLES: list[str], Form.BY_SEAT: dict[str, str]}


class _Field(NamedTuple):
    name: str
    key: str
    json: Json | None
    kind: Any
    default: Any


@cache
def _fields(tag: str) -> list[_Field]:
    kind: Any = Event.kinds[tag]
    found = []
    for one in fields(kind):
        json = next((note for note in get_args(one.type) if isinstance(note, Json)), None)
        key, stored = (json.key, _TYPES.get(json.form, str)) if json else (None, one.type)
        found.append(_Field(one.name, key or one.name, json, stored, one.default))
    return found


def to_json(event: Event, board: Board) -> dict[str, Any]:
    if isinstance(event, Started):
        return {"type": event.tag} | _start_to_json(event)
    found: dict[str, Any] = {"type": event.tag}
    for field in _fields(event.tag):
        if (value := getattr(event, field.name)) != field.default:
            found[field.key] = _named(field.json.form, value, event, board) if field.json else value
    return found


def _named(form: Form, value: Any, event: Any, board: Board) -> object:
    match form:
        case Form.SEAT:
            return board.colours[value]
        case Form.HOLE:
            return board.names[value]
        case Form.SOURCE:
            return board.name(value, event.seat)
        case Form.HOLES:
            return [board.names[hole] for hole in value]
        case Form.BY_SEAT:
            return dict(zip(board.colours, value, strict=True))


def from_json(items: Iterable[object]) -> Iterator[Event]:
    """A game's events, one by one. RulesError says what is wrong with the next."""
    board = _UNSAID
    for item in items:
        tag = item.get("type") if isinstance(item, dict) else None
        if not isinstance(item, dict) or not isinstance(tag, str):
            raise RulesError("an event must be an object with a `type`")
        if tag not in Event.kinds:
            raise RulesError(f"{ascii(tag)[:30]} is not a type of event in this version")
        if tag == Started.tag:
            started = _start_from_json(_converted(item, _Start, "start"))
            board = started.rules.board
            yield started
        else:
            yield _event_from_json(Event.kinds[tag], item, board)


def _converted(value: object, kind: Any, what: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RulesError(f"`{what}`: {str(error)[:200]}") from None


def _event_from_json(kind: type[Event], item: dict[str, Any], board: Board) -> Event:
    values: dict[str, Any] = {}
    for name, key, json, stored, default in _fields(kind.tag):
        if key in item:
            value = _converted(item[key], stored, key)
            values[name] = _numbered(json, value, values, board) if json else value
        elif default is MISSING:
            raise RulesError(f"a {kind.tag} needs `{key}`")
    return kind(**values)


def _numbered(json: Json, value: Any, earlier: dict[str, Any], board: Board) -> object:
    match json.form:
        case Form.SEAT:
            return board.seat(value)
        case Form.HOLE:
            return board.hole(value)
        case Form.SOURCE:
            return HOME if value.upper() == board.name(HOME, earlier["seat"]) else board.hole(value)
        case Form.HOLES:
            return tuple(map(board.hole, value))
        case Form.BY_SEAT:
            return tuple(value.get(colour, json.absent) for colour in board.colours)


class _BoardJson(msgspec.Struct):
    name: str = _UNSAID.title
    colours: tuple[str, ...] = _UNSAID.colours
    track: int = _UNSAID.track
    pegs: int = _UNSAID.pegs
    paths: tuple[int, ...] = _UNSAID.paths
    xx: list[str] | None = None
    warps: list[tuple[str, str]] | None = None
    symbols: tuple[str, ...] = _UNSAID.symbols


class _Start(msgspec.Struct, kw_only=True):
    edition: str
    switches: dict[str, str | bool | int] = {}
    board: _BoardJson = msgspec.field(default_factory=_BoardJson)
    pegs: dict[str, list[str]]
    first: str | None
    commitment: str


def _start_to_json(start: Started) -> dict[str, Any]:
    rules, board, names = start.rules, start.rules.board, start.rules.board.names
    held = dict(enumerate(start.pegs))
    size = {"name": board.title, "track": board.track, "pegs": board.pegs}
    unsaid = (board.title, board.shape) == (_UNSAID.title, _UNSAID.shape)
    return {
        "edition": rules.edition,
        "switches": dict(rules.switches),
        "board": {
            **({} if unsaid else size),
            **({"paths": list(board.paths)} if board.paths else {}),
            "colours": list(board.colours),
            "xx": [names[hole] for hole in board.xx],
            "warps": [[names[end] for end in warp] for warp in board.warps],
            "symbols": list(board.symbols),
        },
        "pegs": {board.colours[n]: [names[h] for h in each(held.get(n, 0))] for n in start.seats},
        "first": None if start.first is None else board.colours[start.first],
        "commitment": start.commitment,
    }


def _start_from_json(start: _Start) -> Started:
    given = start.board
    xx = _UNSAID.xx if given.xx is None else on_track("xx", given.xx)
    warps = _UNSAID.warps if given.warps is None else warp_ends(given.warps)
    board = Board(
        given.colours,
        xx,
        warps,
        given.symbols,
        title=given.name,
        track=given.track,
        pegs=given.pegs,
        paths=given.paths,
    )
    pegs = {board.seat(colour): mask(map(board.hole, held)) for colour, held in start.pegs.items()}
    # A switch that the record lacks did not exist then, so it is off whatever the edition now says.
    return Started(
        Rules.of(start.edition, Rules().switches | start.switches, board),
        tuple(sorted(pegs)),
        None if start.first is None else board.seat(start.first),
        start.commitment,
        tuple(pegs.get(seat, 0) for seat in board.seats),
    )


@dataclass(frozen=True)
class Record:
    """A game's events, with what only the store keeps."""

    secret: bytes
    """Empty for an unfinished game from another board's backup."""
    started_at: str
    events: tuple[Event, ...]
    number: int = 0
    """Its number in the store; 0 before it has been stored."""

    @property
    def _start(self) -> Started:
        assert isinstance(self.events[0], Started)
        return self.events[0]

    @property
    def commitment(self) -> str:
        return self._start.commitment

    @property
    def board(self) -> Board:
        return self._start.rules.board

    @cached_property
    def game(self) -> Game:
        """As its events leave it. RulesError says why they are impossible."""
        return Game.replay(self.events)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def places_of(game: Game) -> list[str]:
    return [game.board.colours[player] for player in game.state.places]


def export(record: Record) -> dict[str, Any]:
    """The record as JSON. The secret is in it only if the game is over."""
    game, board = record.game, record.game.board
    return {
        "format": FORMAT,
        "version": VERSION,
        "number": record.number,
        "started_at": record.started_at,
        "commitment": record.commitment,
        "secret": record.secret.hex() if game.over else None,
        "places": places_of(game),
        "events": [to_json(event, board) for event in record.events],
    }
