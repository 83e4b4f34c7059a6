"""A view as JSON: a public interface, described in docs/scripts.md."""

from collections.abc import Iterable
from typing import Any

from ..boards import HOME
from ..common.bits import each
from ..view import View
from ..words import worded
from .status import waiting_for


def snapshot(view: View, pixels: bytes, time_ms: float) -> dict[str, Any]:
    """`pixels` has red, green and blue for each hole, and then for the die's display."""
    shades = [list(pixels[at : at + 3]) for at in range(0, len(pixels), 3)]
    return {
        "time_ms": round(time_ms),
        **as_json(view),
        "pixels": dict(zip(view.board.names, shades, strict=False)),
        "dome_pixels": shades[view.board.hole_count :],
    }


def as_json(view: View) -> dict[str, Any]:
    """All of it that does not change from frame to frame."""
    board, game, roll = view.board, view.game, view.roll

    def colours(seats: Iterable[int]) -> list[str]:
        return [board.colours[seat] for seat in seats]

    at_home = {board.colours[seat]: [board.name(HOME, seat)] * board.pegs for seat in view.seats}
    shield = game.position.shield if game else 0
    return {
        "phase": view.phase.value,
        "turn": None if view.turn is None else board.colours[view.turn],
        "die": roll.die if roll else None,
        "dice": list(roll.dice) if roll else [],
        "dice_left": list(game.position.dice) if game else [],
        "tries": game.tries_left if game and game.tries_left else None,
        "symbol": roll.symbol if roll else None,
        "pegs": {colour: list(holes) for colour, holes in game.pegs.items()} if game else at_home,
        "shield": board.names[shield.bit_length() - 1] if shield else None,
        "moves": [{"from": m.source, "to": m.target, "bumps": list(m.bumps)} for m in view.moves],
        "cues": {board.names[hole]: cue.kind.value for hole, cue in sorted(view.cues.items())},
        "places": colours(game.position.places if game else ()),
        "lost": colours(view.lost),
        "missing": None if view.missing is None else board.colours[view.missing],
        "captured": colours(game.position.captured if game else ()),
        "faulty": [board.names[hole] for hole in each(view.faulty)],
        "offer": view.offer.kind.value if view.offer else None,
        "rules": str(view.rules),
        "waiting": worded(waiting_for(view), view.settings.language),
        "commitment": view.commitment,
        "secret": view.secret.hex() if view.secret else None,
    }
