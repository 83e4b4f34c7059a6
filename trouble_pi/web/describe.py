"""The board and the game as JSON for the pages, which know no rules of their own."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from .. import __version__
from ..boards import Board
from ..boards.layout import DOME_RADIUS_MM, Layout
from ..common.bits import each
from ..common.errors import RulesError
from ..config import Config
from ..game.events import NAME_LIMIT, REGROUPINGS
from ..game.game import Game, Phase
from ..game.settings import Settings
from ..players import HINTER, stand_in_note
from ..rules import Move, Rules
from ..rules.switches import HANDICAPS, SWITCHES, Clash, Value, editions_for, switches_for
from ..service.scene import Scene
from ..show import story
from ..show.displays import Outline
from ..show.snapshot import as_json
from ..show.speech import open_move
from ..show.status import waiting_for
from ..view import View
from ..words import LANGUAGES, Message, catalogue
from .wording import Passage, passage

_AS_THEY_ARE = (
    *("handicaps", "mixes", "hints", "brightness", "mute"),
    *("volume", "voice", "language", "reminders"),
)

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
    square = piece.shape is Outline.SQUARE
    quarters = (round(4 * layout.turn(seat)) if square else 0 for seat in config.board.seats)
    return {
        "pixels": 0 if piece.shape is Outline.RING else sum(piece.rows),
        "clockwise": [layout.seat_angles[0] - 90 * turned - _VIEWER for turned in quarters],
    }


def _worth_offering(name: str, board: Board) -> tuple[Value, ...]:
    switch = SWITCHES[name]
    if switch.counts:
        return (switch.values[0], *map(str, range(1, max(board.pegs, 3))))
    return switch.values


def _switch(name: str, board: Board) -> dict[str, Any]:
    values = [value for value in _worth_offering(name, board) if isinstance(value, str)]
    wins = (SWITCHES[name].handicap or {}).items()
    return {
        "label": Message(f"switch.{name}.label"),
        "choices": [(value, story.value_label(name, value)) for value in values],
        "handicap": [(story.value_label(name, value), percent) for value, percent in wins],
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
        "no_expert": stand_in_note(HINTER, board),
        "gamma": config.look.gamma,
        "current_ma": config.look.current_ma,
        "editions": editions_for(board),
        "switches": {name: _switch(name, board) for name in switches_for(board)},
        "players": config.settings.kinds,
        "languages": {one: catalogue(one)["language.name"] for one in LANGUAGES},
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


def _regroupings(game: Game) -> Iterator[tuple[str, str, int, Passage]]:
    """Those that are possible, each with anything to be said before it is done."""
    for seat, colour in enumerate(game.board.colours):
        for name, kind in REGROUPINGS.items():
            with suppress(RulesError):
                yield name, colour, game.book.pegs[seat], passage(story.upshot(game, kind(colour)))


@lru_cache(maxsize=2)
def _switches(rules: Rules) -> dict[str, dict[str, Any]]:
    """Each switch and handicap: its value, what that does, and why another would make no sense."""
    board, switches, found = rules.board, rules.switches, {}
    handicaps = [f"{colour}.{name}" for colour in board.colours for name in HANDICAPS]
    for key in (*switches_for(board), *handicaps):
        name, barred = key.rpartition(".")[2], {}
        # A handicap gives way to a rule for everyone, but not to another handicap.
        others = rules.house_rules | dict(rules.handicaps if key in handicaps else ())
        for value in _worth_offering(name, board):
            try:
                Rules.of(rules.edition, others | {key: value}, board)
            except RulesError as error:
                barred[str(value).lower()] = (
                    error.why if isinstance(error, Clash) else error.args[0]
                )
        now = switches.get(key, switches[name])
        # One that is off says what it would do.
        means = story.rule_sentence(name, now or True)
        found[key] = {"value": now, "means": means, "barred": barred}
    return found


def _next_game(settings: Settings) -> dict[str, Any]:
    rules, editions = settings.rules, editions_for(settings.board)
    mixes = (pair for pair in settings.games.items() if pair[0] not in editions)
    return {
        "rules": str(rules),
        "chosen": settings.chosen,
        "summary": story.rules_in_words(rules, settings.first),
        "mixes": [(name, story.rule_names(mix)) for name, mix in mixes],
        "switches": _switches(rules),
    }


def _choice(game: Game, move: Move) -> dict[str, Any]:
    label = Message(f"page.seat.{story.kind_of(game.board, move)}")
    if move.victims:
        label = Message(f"page.seat.{game.book.rules.taking}", victims=story.victims(game, move))
    where = passage(open_move(game, move))
    return {
        "name": move.name,
        "from": move.source,
        "to": move.target,
        "label": label,
        "where": where,
    }


def _seat(view: View) -> dict[str, Any]:
    """What a seat on a phone needs, on its turn."""
    game = view.game
    return {
        "stamp": view.seat_stamp,
        "moves": [_choice(game, move) for move in game.moves] if game and game.to_move else [],
        "chosen": view.chosen and view.chosen.name,
        "may_pass": bool(game and game.passing),
        "entering": [move.colour for move in view.moves if view.phase == Phase.FREE_ENTRY],
    }


def settings_of(settings: Settings) -> dict[str, Any]:
    """Those that a page may change, as it would send them."""
    colours = settings.board.colours
    return {
        "edition": settings.rules.edition,
        "house_rules": settings.rules.house_rules,
        "first": None if settings.first is None else colours[settings.first],
        "players": dict(zip(colours, settings.players, strict=True)),
        "names": dict(zip(colours, settings.names, strict=True)),
        **{name: getattr(settings, name) for name in _AS_THEY_ARE},
    }


def table(scene: Scene) -> dict[str, Any]:
    """The snapshot without what changes with every frame, and what else a page shows."""
    view, settings, game = scene.view, scene.view.settings, scene.view.game
    board, rules = view.board, view.rules
    waiting, warning = waiting_for(view), passage(scene.warning) if scene.warning else None
    return {
        "state": as_json(view)
        | {"waiting": passage(waiting), "power": scene.powered, "warning": warning},
        "plain": passage(waiting, holes=False),
        "board": printing(rules),
        "pegs": pegs(board, _believed(view)),
        "popper": view.roll.colour if view.roll else None,
        "teams": {
            board.colours[seat]: board.colours[rules.player(seat) if game else seat]
            for seat in view.seats
        },
        "rule_names": story.rule_names(rules),
        "names": dict(zip(board.colours, (game or settings).names, strict=True)),
        "kinds": dict(zip(board.colours, (game or settings).players, strict=True)),
        "stamp": game.stamp if game else None,
        "seat": _seat(view),
        "ranks": {
            board.colours[player]: game.book.place(game.position, player)
            for player in (game.position.places if game else ())
            if game
        },
        "racing": [board.colours[seat] for seat in (game.racing if game else view.seats)],
        "partners": {
            board.colours[n]: board.colours[rules.partner(n)] for n in view.seats if rules.teams
        },
        "next": _next_game(settings),
        "can_undo": view.can_undo,
        "paused": view.paused,
        "regroupings": list(_regroupings(game)) if game else [],
        "settings": settings_of(settings) | {"change_mind": settings.change_mind},
    }
