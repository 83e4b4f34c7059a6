"""The state of the board as JSON: a public interface, described in docs/scripts.md."""

from typing import Any

from ..common.bits import each
from ..referee import words
from ..referee.view import View
from ..rules import HOME


def snapshot(view: View, pixels: bytes, time_ms: float) -> dict[str, Any]:
    """`pixels` has red, green and blue for each hole, and then for the die's display."""
    board, game, roll = view.board, view.game, view.roll
    names, colours = board.names, board.colours
    shades = [list(pixels[at : at + 3]) for at in range(0, len(pixels), 3)]
    pegs = {}
    for seat in view.seats:
        out = [names[hole] for hole in each(game.state.pegs[seat])] if game else []
        waiting = game.at_home(seat) if game else board.pegs
        pegs[colours[seat]] = [board.name(HOME, seat)] * waiting + out
    return {
        "time_ms": round(time_ms),
        "phase": view.phase.value,
        "turn": None if view.turn is None else colours[view.turn],
        "die": roll.die if roll else None,
        "dice": list(roll.dice) if roll else [],
        "dice_left": list(game.dice_left) if game and roll else [],
        "tries": game.tries_left or None if game else None,
        "symbol": roll.symbol if roll else None,
        "pegs": pegs,
        "shield": names[game.state.shield.bit_length() - 1] if game and game.state.shield else None,
        "moves": [
            {
                "from": board.name(move.source, move.seat),
                "to": names[move.target],
                "bumps": [names[hole] for hole in game.bumps(move)],
            }
            for move in view.moves
            if game
        ],
        "cues": {names[hole]: cue.kind.value for hole, cue in sorted(view.cues.items())},
        "pixels": dict(zip(names, shades, strict=False)),
        "dome_pixels": shades[board.hole_count :],
        "places": [colours[player] for player in game.state.places] if game else [],
        "lost": [colours[seat] for seat in game.engine.lost] if game else [],
        "missing": None if view.missing is None else colours[view.missing],
        "captured": [colours[seat] for seat in game.state.extra.captured] if game else [],
        "faulty": [names[hole] for hole in each(view.faulty)],
        "offer": view.offer.kind.value if view.offer else None,
        "rules": str(view.rules),
        "waiting": words.waiting_for(view),
        "commitment": view.commitment,
        "secret": view.secret.hex() if view.secret else None,
    }
