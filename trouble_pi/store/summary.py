"""What a game came to, and how each player has fared against what chance expects."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field

from ..referee.events import PERSON, Entered, Gap, Hinted, Joined, Moved, Popped, Started, Withdrawn
from ..referee.game import Game
from ..rules import Board
from .records import Record


class Player(Struct):
    colour: str
    name: str = ""
    kind: str = PERSON
    place: int | None = None
    bumps: int = 0
    rolls: list[int] = field(default_factory=lambda: [0] * 6)
    """How often each face came up, loaded rolls left out."""


class Summary(Struct):
    number: int
    started_at: str
    commitment: str
    rules: str = ""
    over: bool = False
    pops: int = 0
    players: list[Player] = []
    loaded: bool = False
    """Whether the simulator loaded a roll or set the position."""
    gaps: int = 0
    hints: int = 0
    board: str = Board().title
    problem: str | None = None
    """Why it cannot be replayed. Then nothing is known of it but its first three fields."""


def summarise(record: Record) -> Summary:
    started = record.events[0]
    assert isinstance(started, Started)
    game, loaded = Game.begin(started), started.set_up
    players = {p: Player(started.rules.board.colours[p]) for p in game.engine.players}
    bumps = []
    for event in record.events[1:]:
        before, game = game, game.apply(event)
        if isinstance(event, Joined):
            players.setdefault(event.seat, Player(game.board.colours[event.seat]))
        elif isinstance(event, Popped):
            loaded |= event.loaded
            for die in event.dice:
                players[event.player].rolls[die - 1] += not event.loaded
        elif isinstance(event, Moved | Entered) and game.last_move:
            bumps.append(len(event.bumps))
            players[before.mover(game.last_move)].bumps += bumps[-1]
        elif isinstance(event, Withdrawn):
            players[game.state.turn].bumps -= bumps.pop()
    for seat, player in players.items():
        player.name, player.kind = game.seated.names[seat], game.seated.players[seat]
        player.place = game.engine.place(game.state, seat)
    return Summary(
        record.number,
        record.started_at,
        game.commitment,
        str(game.rules),
        game.over,
        game.pops,
        [players[seat] for seat in sorted(players)],
        loaded,
        sum(isinstance(event, Gap) for event in record.events),
        sum(isinstance(event, Hinted) for event in record.events),
        game.board.title,
    )


def standings(summaries: Iterable[Summary]) -> list[dict[str, Any]]:
    """Totals for each player, known by name or else by colour, those with most games first.

    Chance expects an equal share of each game's win and bumps, and a sixth of the rolls a face.
    """
    totals: dict[str, dict[str, Any]] = {}
    for summary in summaries:
        if summary.problem:
            continue
        share = 1 / len(summary.players)
        winners = sum(player.place == 1 for player in summary.players)
        bumps = sum(player.bumps for player in summary.players)
        for player in summary.players:
            person = player.name or player.colour.capitalize()
            name = person if player.kind == PERSON else f"Computer ({player.kind})"
            counts = ("games", "wins", "expected_wins", "bumps", "expected_bumps", "expected_rolls")
            row = totals.setdefault(
                name.casefold(), {"name": name, "rolls": [0] * 6, **dict.fromkeys(counts, 0)}
            )
            row["games"] += bool(winners)
            row["wins"] += player.place == 1
            row["expected_wins"] += winners * share
            row["bumps"] += player.bumps
            row["expected_bumps"] += bumps * share
            row["rolls"] = [a + b for a, b in zip(row["rolls"], player.rolls, strict=True)]
            row["expected_rolls"] = sum(row["rolls"]) / 6
    return sorted(totals.values(), key=lambda row: (-row["games"], row["name"]))
