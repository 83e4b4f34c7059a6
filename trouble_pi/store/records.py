"""A game's record, and the documented JSON that its events are stored and exported as."""

from dataclasses import MISSING, Field, dataclass, fields, replace
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Annotated, Any

import msgspec

from ..boards import Board, on_track, warp_ends
from ..common.bits import each, mask
from ..common.errors import RulesError
from ..game import dice
from ..game.events import STORED, Begun, Event
from ..game.game import Game
from ..rules import Rules

FORMAT, VERSION = "trouble-pi-game", 6

_UNSAID = Board()
"""What a record means by any key of the board that it leaves out."""
_TYPES = {kind: name for name, kind in STORED.items()}


@cache
def _fields(name: str) -> dict[str, Field[Any]]:
    """Those of one type of event, by their keys."""
    keys = {"source": "from", "target": "to", "colour": "player" if name == "pop" else "colour"}
    return {keys.get(field.name, field.name): field for field in fields(STORED[name])}


def to_json(event: Event) -> dict[str, Any]:
    name = _TYPES[type(event)]
    if isinstance(event, Begun):
        return {"type": name} | _start_to_json(event)
    found: dict[str, Any] = {"type": name}
    for key, field in _fields(name).items():
        if (value := getattr(event, field.name)) != field.default:
            found[key] = list(value) if isinstance(value, tuple) else value
    return found


def from_json(item: object) -> Event:
    """RulesError says what is wrong with it."""
    if not isinstance(item, dict) or not isinstance(name := item.get("type"), str):
        raise RulesError("an event must be an object with a `type`")
    if name not in STORED:
        raise RulesError(f"{ascii(name)[:30]} is not a type of event in this version")
    if name == "start":
        return _start_from_json(_converted(item, _Start, name))
    values = {}
    for key, field in _fields(name).items():
        if key in item:
            values[field.name] = _converted(item[key], field.type, key)
        elif field.default is MISSING:
            raise RulesError(f"a {name} needs `{key}`")
    return STORED[name](**values)


def _converted(value: object, kind: Any, what: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RulesError(f"`{what}`: {str(error)[:200]}") from None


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
    continues: Annotated[str, msgspec.Meta(max_length=64)] | None = None
    inherited: Annotated[int, msgspec.Meta(ge=0)] = 0


def _start_to_json(start: Begun) -> dict[str, Any]:
    rules, board, names = start.rules, start.rules.board, start.rules.board.names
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
        "pegs": {board.colours[n]: [names[h] for h in each(start.pegs[n])] for n in start.seats},
        "first": None if start.first is None else board.colours[start.first],
        "commitment": start.commitment,
        **({"continues": start.continues, "inherited": start.inherited} if start.continues else {}),
    }


def _start_from_json(start: _Start) -> Begun:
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
    return Begun(
        Rules.of(start.edition, Rules().switches | start.switches, board),
        tuple(sorted(pegs)),
        None if start.first is None else board.seat(start.first),
        start.commitment,
        tuple(pegs.get(seat, 0) for seat in board.seats),
        start.continues,
        start.inherited if start.continues else 0,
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
    def start(self) -> Begun:
        assert isinstance(self.events[0], Begun)
        return self.events[0]

    @property
    def commitment(self) -> str:
        return self.start.commitment

    def continued(self, secret: bytes) -> "Record":
        """A new game, which goes on from where this one stands."""
        start = replace(
            self.start,
            commitment=dice.commitment(secret),
            continues=self.commitment,
            inherited=len(self.events),
        )
        return Record(secret, timestamp(), (start, *self.events[1:]))

    @cached_property
    def game(self) -> Game:
        """As its events leave it. RulesError says why they are impossible."""
        return Game.replay(self.events)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def places_of(game: Game) -> list[str]:
    return [game.board.colours[player] for player in game.position.places]


def export(record: Record) -> dict[str, Any]:
    """The record as JSON. The secret is in it only if the game is over."""
    game = record.game
    return {
        "format": FORMAT,
        "version": VERSION,
        "number": record.number,
        "started_at": record.started_at,
        "commitment": record.commitment,
        "secret": record.secret.hex() if game.over else None,
        "places": places_of(game),
        "events": list(map(to_json, record.events)),
    }
