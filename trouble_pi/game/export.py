"""The documented JSON that events are stored and exported as. See docs/games.md."""

import os
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ..boards import Board, on_track, warp_ends
from ..common import text
from ..common.bits import each, mask
from ..common.errors import Problem, RulesError, as_value_errors
from ..rules import Rules
from .events import STORED, Begun, Event

FORMAT, VERSION = "trouble-pi-game", 6
SIZE_LIMIT = 4 * 1024 * 1024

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


def time_of(item: dict[str, Any]) -> int | None:
    """Of an event that `from_json` has taken. Nothing in a game depends on it."""
    ms = item.get("ms")
    return ms if type(ms) is int and 0 <= ms < 2**53 else None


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
    pegs: Annotated[dict[str, list[str]], msgspec.Meta(min_length=1)]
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


# A whole game


class Exported(msgspec.Struct):
    commitment: str
    secret: str | None
    places: list[str]
    events: list[Any]


def read(source: str) -> Exported:
    """This and `exported` raise Problem if it is not an exported game at all."""
    try:
        return exported(msgspec.json.decode(source))
    except (msgspec.DecodeError, RecursionError) as error:
        if (games := source.count(f'"{FORMAT}"')) > 1:
            raise Problem(f"this has {games:,} games; take one line of it at a time.") from None
        raise Problem(f"this is not JSON ({str(error)[:80]}); export the game again.") from None


def exported(document: object) -> Exported:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Problem("this is not an exported game; make one with `trouble-pi games --export N`.")
    if document.get("version") not in range(1, VERSION + 1):
        found = ascii(document.get("version"))[:20]
        raise Problem(
            f"its version is {found}, and the newest known is {VERSION}; upgrade trouble-pi."
        )
    try:
        return msgspec.convert(document, Exported)
    except msgspec.ValidationError as error:
        raise Problem(f"{str(error)[:200]}; export the game again.") from None


Export = str | os.PathLike[str] | Mapping[str, Any]
"""Its file, or its JSON as text or decoded."""


def events_in(export: Export) -> list[Event]:
    """ValueError says why there are none to be had."""
    with as_value_errors():
        if isinstance(export, str) and export.lstrip().startswith("{"):
            whole = read(export)
        elif isinstance(export, str | os.PathLike):
            whole = read(text.read(Path(export), SIZE_LIMIT))
        else:
            whole = exported(export)
    return list(map(from_json, whole.events))
