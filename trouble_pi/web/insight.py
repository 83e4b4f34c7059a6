"""What the computer players make of a game: the chances, a hint, and how long it will take."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random
from typing import Any

from .. import players
from ..game.game import Game
from ..players.reasons import reason
from ..rules import Rulebook, Rules

_SECONDS_A_POP, _SECONDS_WITH_TWO_DICE = 6, 9
_POPS_TO_SAMPLE = 6_000


def chances(game: Game) -> dict[str, float]:
    return {game.board.colours[player]: round(share, 3) for player, share in game.shares.items()}


def percentages(game: Game, shares: Mapping[str, float]) -> dict[str, int]:
    """Whole ones, which come to 100 over the sides."""
    sides = {colour: game.book.rules.side(game.board.seat(colour)) for colour in shares}
    exact = {side: 100 * shares[colour] for colour, side in sides.items()}
    whole = {side: int(share) for side, share in exact.items()}
    for side in sorted(exact, key=lambda n: whole[n] - exact[n])[: 100 - sum(whole.values())]:
        whole[side] += 1
    return {colour: whole[side] for colour, side in sides.items()}


def about(game: Game | None) -> dict[str, Any]:
    if game is None:
        return {"chances": {}, "percentages": {}, "hint": None}
    shares, hint = chances(game), None
    if move := game.hint:
        why = reason(game.book, game.position, move)
        hint = {"from": move.source, "to": move.target, "reason": why}
    return {"chances": shares, "percentages": percentages(game, shares), "hint": hint}


@lru_cache(maxsize=64)
def usual_minutes(rules: Rules, count: int) -> int:
    """The mean of some games between `tips` players, so that it holds for any board and mix."""
    book, dice = Rulebook(rules, players.spread_out(rules, count)), Random(1)
    choosers = dict.fromkeys(book.players, players.chooser("tips", book, dice))
    games = pops = 0
    while pops < _POPS_TO_SAMPLE and games < 100:
        for first in book.players:
            games, pops = (
                games + 1,
                pops + sum(1 for _ in players.play(book, choosers, first, dice)),
            )
    minutes = pops / games * (_SECONDS_WITH_TWO_DICE if rules.two_dice else _SECONDS_A_POP) / 60
    return max(round(minutes), 1) if minutes < 12.5 else 5 * round(minutes / 5)
