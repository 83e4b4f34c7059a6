"""What the expert makes of a game."""

from collections.abc import Mapping
from typing import Any

from .. import players
from ..players.expert import has_network
from ..referee.game import Game


def chances(game: Game) -> dict[str, float]:
    engine = game.engine
    if engine.lost and not game.over:
        # The expert has never seen a colour play short.
        return {}
    if game.contenders and has_network(game.board):
        shares = dict.fromkeys(engine.players, 1 / len(set(map(engine.side, engine.players))))
    else:
        shares = players.chances(engine, game.state)
    return {game.rules.board.colours[player]: round(share, 3) for player, share in shares.items()}


def percentages(game: Game, shares: Mapping[str, float]) -> dict[str, int]:
    """Whole ones, which come to 100 over the sides."""
    sides = {colour: game.engine.side(game.board.seat(colour)) for colour in shares}
    exact = {side: 100 * shares[colour] for colour, side in sides.items()}
    whole = {side: int(share) for side, share in exact.items()}
    for side in sorted(exact, key=lambda n: whole[n] - exact[n])[: 100 - sum(whole.values())]:
        whole[side] += 1
    return {colour: whole[side] for colour, side in sides.items()}


def _hint(game: Game) -> dict[str, str] | None:
    move, roll, board = game.hint, game.roll, game.rules.board
    if move is None or roll is None:
        return None
    return {
        "from": board.name(move.source, move.seat),
        "to": board.names[move.target],
        "reason": players.reason(game.engine, game.state, roll.die, roll.symbol or "blank", move),
    }


def about(game: Game | None) -> dict[str, Any]:
    shares = chances(game) if game else {}
    return {
        "chances": shares,
        "percentages": percentages(game, shares) if game else {},
        "hint": _hint(game) if game else None,
    }
