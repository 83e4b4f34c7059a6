"""Checking an exported game: its commitment, every roll and every move."""

from dataclasses import dataclass

from ..common.errors import RulesError
from ..game import dice
from ..game.events import Begun, Event, Gap, Popped
from ..game.export import Exported, from_json
from ..game.game import Game
from .records import places_of


class Wrong(Exception):
    """The first thing in a record that is not as it should be."""


@dataclass(frozen=True)
class Checked:
    events: tuple[Event, ...]
    game: Game
    rolls_checked: bool
    loaded: int
    """How many rolls the simulator loaded."""
    inherited: int
    """How many were popped in the game that this goes on from, and so cannot be checked."""
    set_up: bool
    """Whether the game began from a position set in the simulator."""
    gaps: int


def check(exported: Exported, noted: str | None = None) -> Checked:
    """`noted` is the commitment, or its beginning, as someone wrote it down before play."""
    commitment = exported.commitment.lower()
    if noted is not None and not commitment.startswith(noted):
        raise Wrong(f"the commitment is {commitment[:64]!a}, not the one noted, {noted}")
    secret = secret_of(exported)
    events: list[Event] = []
    game: Game | None = None
    inherited = 0
    try:
        for event in map(from_json, exported.events):
            if game is None:
                game = Game.replay([event])
                if game.commitment.lower() != commitment:
                    raise RulesError("the game began with another commitment")
                inherited = event.inherited if isinstance(event, Begun) else 0
            else:
                if secret and isinstance(event, Popped) and len(events) >= inherited:
                    _check_roll(game, event, secret)
                game.apply(event)
            events.append(event)
    except RulesError as error:
        raise Wrong(f"event {len(events) + 1}: {error}".rstrip(".")) from None
    if game is None:
        raise Wrong("the game has no events")
    places = places_of(game)
    if places != [place.lower() for place in exported.places]:
        raise Wrong(f"the moves lead to the places {places}, not {ascii(exported.places)[:80]}")
    if game.over != (secret is not None):
        raise Wrong(
            "the game is over, but its secret is missing"
            if game.over
            else "the secret is given, but the events stop before the game ends"
        )
    return Checked(
        tuple(events),
        game,
        secret is not None,
        sum(isinstance(event, Popped) and event.loaded for event in events[inherited:]),
        sum(isinstance(event, Popped) for event in events[:inherited]),
        isinstance(events[0], Begun) and events[0].set_up,
        sum(isinstance(event, Gap) for event in events),
    )


def secret_of(exported: Exported) -> bytes | None:
    if exported.secret is None:
        return None
    try:
        secret = bytes.fromhex(exported.secret)
    except ValueError:
        secret = b""
    if len(secret) != dice.SECRET_BYTES:
        raise Wrong("the secret is not 64 hexadecimal digits")
    if dice.commitment(secret) != exported.commitment.lower():
        raise Wrong("the secret does not match the commitment")
    return secret


def _check_roll(game: Game, roll: Popped, secret: bytes) -> None:
    fair = game.fair_pop(secret)
    if not roll.loaded and roll.die != fair.die:
        raise RulesError(
            f"pop {game.pops} is recorded as a {roll.die}; the secret gives {fair.die}"
        )
    if not roll.loaded and None not in (roll.second, fair.second) and roll.second != fair.second:
        raise RulesError(
            f"pop {game.pops}'s second die is recorded as a {roll.second}; the secret gives "
            f"{fair.second}"
        )
    if not roll.loaded and roll.symbol != fair.symbol:
        raise RulesError(
            f"pop {game.pops} has the symbol {roll.symbol}; the secret gives {fair.symbol}"
        )
