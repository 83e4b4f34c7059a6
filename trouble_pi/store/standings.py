"""How each player has fared, against what chance expects."""

from collections.abc import Iterable

from msgspec import Struct, field

from ..referee.events import PERSON
from .summary import Player, Summary


class Standing(Struct):
    name: str
    kind: str
    games: int = 0
    wins: int = 0
    expected_wins: float = 0
    bumps: int = 0
    expected_bumps: float = 0
    rolls: list[int] = field(default_factory=lambda: [0] * 6)
    expected_rolls: float = 0
    """Of each face."""


def _known_as(player: Player) -> str:
    if player.kind == PERSON:
        return player.name or player.colour.capitalize()
    return f"{player.name} (computer)" if player.name else f"Computer ({player.kind})"


def standings(summaries: Iterable[Summary]) -> list[Standing]:
    """Totals for each player, known by name or else by colour, those with most games first.

    Chance expects an equal share of each game's win and bumps, and a sixth of the rolls a face. A
    game is its last sitters', and counts once for a player however many seats they had.
    """
    totals: dict[str, Standing] = {}

    def row_of(player: Player) -> Standing:
        name = _known_as(player)
        return totals.setdefault(name.casefold(), Standing(name, player.kind))

    for summary in summaries:
        seats, everyone = summary.players, [*summary.players, *summary.earlier]
        winners = sum(player.place == 1 for player in seats)
        for row in {id(row): row for row in map(row_of, seats)}.values() if winners else ():
            own = [player for player in seats if row_of(player) is row]
            row.games += 1
            row.wins += any(player.place == 1 for player in own)
            row.expected_wins += min(winners * len(own) / len(seats), 1)
        bumps = sum(player.bumps for player in everyone)
        for player in everyone:
            rolls = sum(sum(one.rolls) for one in everyone if one.colour == player.colour)
            share = sum(player.rolls) / rolls if rolls else float(any(player is p for p in seats))
            row = row_of(player)
            row.bumps += player.bumps
            row.expected_bumps += bumps * share / len(seats)
            row.rolls = [a + b for a, b in zip(row.rolls, player.rolls, strict=True)]
            row.expected_rolls = sum(row.rolls) / 6
    return sorted(totals.values(), key=lambda row: (-row.games, row.name))
