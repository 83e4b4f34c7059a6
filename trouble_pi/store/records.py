"""A game as the store keeps it, and its export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ..game import dice
from ..game.events import Begun, Event
from ..game.export import FORMAT, VERSION, from_json, time_of, to_json
from ..game.game import Game


@dataclass(frozen=True)
class Record:
    """A game's events, with what only the store keeps."""

    secret: bytes
    """Empty for an unfinished game from another board's backup."""
    started_at: str
    events: tuple[Event, ...]
    number: int = 0
    """Its number in the store; 0 before it has been stored."""
    times: tuple[int | None, ...] = ()
    """For each event, the milliseconds of play before it. In an older game each is None."""

    def __post_init__(self) -> None:
        count = len(self.events)
        object.__setattr__(self, "times", self.times[:count] + (None,) * (count - len(self.times)))

    @classmethod
    def of(cls, secret: bytes, started_at: str, items: Sequence[Any], number: int = 0) -> "Record":
        """From its events' JSON. RulesError says what is wrong with that."""
        events = tuple(map(from_json, items))
        return cls(secret, started_at, events, number, tuple(map(time_of, items)))

    def items(self, first: int = 0) -> list[dict[str, Any]]:
        """Its events from that one on, as JSON."""
        timed = zip(self.events[first:], self.times[first:], strict=True)
        return [to_json(event) | ({} if ms is None else {"ms": ms}) for event, ms in timed]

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
        return Record(secret, timestamp(), (start, *self.events[1:]), times=self.times)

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
        "events": record.items(),
    }
