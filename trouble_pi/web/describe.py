"""The board and the game as JSON for the pages, which know no rules of their own."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from .. import __version__
from ..boards.layout import DOME_RADIUS_MM, Layout
from ..common.bits import each
from ..config import Config
from ..players.games import stand_in_note
from ..referee.advice import HINTER
from ..referee.events import NAME_LIMIT, REGROUPINGS
from ..referee.game import Game
from ..referee.story import rule_names, upshot
from ..referee.view import View
from ..rules import Board, Rules, RulesError
from ..rules.editions import editions_for, switches_for
from ..show.displays import Shape
from . import cards
from .source import Scene

_VIEWER = 270
"""The angle from which a screen is read."""


def drawing(board: Board, layout: Layout) -> dict[str, Any]:
    """Where everything is, on every board of this one's shape."""
    return {
        "size": layout.size,
        "dome_radius": DOME_RADIUS_MM,
        "holes": layout.holes,
        "track": board.track,
        "onward": board.onward,
        "seats": [
            {
                "start": board.start(seat),
                "home": list(each(board.home_holes[seat])),
                "finish": list(each(board.finish_holes[seat])),
            }
            for seat in board.seats
        ],
    }


def _picture(config: Config) -> dict[str, Any]:
    """How many of the die's pixels draw its pictures, and how to stand each seat's upright."""
    piece, layout = config.die.pieces[0], config.layout
    square = piece.shape is Shape.SQUARE
    quarters = (round(4 * layout.turn(seat)) * square for seat in config.board.seats)
    return {
        "pixels": 0 if piece.shape is Shape.RING else sum(piece.rows),
        "clockwise": [layout.seat_angles[0] - 90 * turned - _VIEWER for turned in quarters],
    }


def kit(config: Config) -> dict[str, Any]:
    """What stays the same for as long as the board runs."""
    board = config.board
    return {
        "version": __version__,
        "companion": config.companion,
        "simulator": False,
        "board": config.board.title,
        **drawing(config.board, config.layout),
        "dome": config.die.places(config.layout.seat_angles[0]),
        "picture": _picture(config),
        "no_expert": stand_in_note(HINTER, config.board),
        "gamma": config.look.gamma,
        "current_ma": config.look.current_ma,
        "editions": {name: cards.card(Rules.of(name, board=board)) for name in editions_for(board)},
        "switches": {
            name: one._asdict() | {"choices": cards.choices(one, board.pegs)}
            for name, one in switches_for(board).items()
        },
        "players": config.settings.kinds,
        "name_limit": NAME_LIMIT,
    }


def printing(rules: Rules) -> dict[str, Any]:
    board = rules.board
    return {
        "colours": board.colours,
        "names": board.names,
        "xx": board.xx if rules.double_trouble else (),
        "safe": list(each(rules.safe_holes)),
        "warps": board.warps if rules.warp else (),
    }


def pegs(board: Board, owners: Mapping[int, int]) -> dict[str, str]:
    return {board.names[hole]: board.colours[seat] for hole, seat in sorted(owners.items())}


def _believed(view: View) -> dict[int, int]:
    """The pegs that the reeds can feel, in the colours that the game gives them."""
    board, felt = view.board, view.full | view.faulty
    starts = {board.start(n): n for n in view.seats if view.rules.head_starts[n]}
    owners = view.game.owners if view.game else starts
    found = {hole: seat for hole, seat in owners.items() if view.blind or felt >> hole & 1}
    for seat, home in enumerate(board.home_holes):
        # Half way through a bump, the victim is felt in HOME while the game still has it out.
        room = board.pegs - list(found.values()).count(seat)
        found |= dict.fromkeys(list(each(home & view.full))[:room], seat)
    return found


def _regroupings(game: Game) -> Iterator[tuple[str, str, int, str]]:
    """Those that are possible, each with anything to be said before it is done."""
    for seat, colour in enumerate(game.board.colours):
        for kind in REGROUPINGS:
            with suppress(RulesError):
                yield kind.tag, colour, game.engine.pegs[seat], upshot(game, kind(seat))


def table(scene: Scene) -> dict[str, Any]:
    """The snapshot without what changes with every frame, and what else a page shows."""
    view, settings, game = scene.view, scene.view.settings, scene.view.game
    board, colours = view.board, settings.board.colours
    moment = scene.state(b"")
    for key in ("time_ms", "pixels", "dome_pixels", "tone"):
        del moment[key]
    return {
        "state": moment,
        "board": printing(view.rules),
        "pegs": pegs(board, _believed(view)),
        "popper": board.colours[view.roll.player] if view.roll else None,
        "teams": {
            board.colours[seat]: board.colours[game.engine.player(seat) if game else seat]
            for seat in view.seats
        },
        "rule_names": rule_names(view.rules),
        "names": dict(zip(board.colours, (game or settings).seated.names, strict=True)),
        "kinds": dict(zip(board.colours, (game or settings).seated.players, strict=True)),
        "stamp": game.stamp if game else None,
        "ranks": {
            board.colours[player]: game.engine.place(game.state, player)
            for player in (game.state.places if game else ())
            if game
        },
        "racing": [board.colours[seat] for seat in (game.racing if game else view.seats)],
        "partners": {
            board.colours[n]: board.colours[n ^ 2] for n in view.seats if view.rules.teams
        },
        "next": cards.on_offer(settings),
        "can_undo": view.can_undo,
        "regroupings": list(_regroupings(game)) if game else [],
        "settings": {
            "edition": settings.rules.edition,
            "house_rules": settings.rules.house_rules,
            "handicaps": settings.handicaps,
            "mixes": settings.mixes,
            "first": None if settings.first is None else colours[settings.first],
            "players": dict(zip(colours, settings.players, strict=True)),
            "names": dict(zip(colours, settings.names, strict=True)),
            "hints": settings.hints,
            "brightness": settings.brightness,
            "mute": settings.mute,
            "reminders": settings.reminders,
        },
    }
