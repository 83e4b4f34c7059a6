"""Makers' own players in a match. Each keeps one process for all the games that this one plays."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from ..common.errors import Problem
from ..extend.own_player import OwnPlayer, PlayerFailed
from ..game.game import Game
from ..players import Chooser
from ..players.tips import Tips
from ..rules import Move, Position, Rulebook

_running: dict[str, OwnPlayer] = {}


def _player(name: str) -> OwnPlayer:
    return _running.setdefault(name, OwnPlayer(name, Path.cwd()))


def check(name: str) -> None:
    """One that cannot even be loaded is refused, since `tips` would play all its games."""
    try:
        _player(name).load()
    except PlayerFailed as failure:
        raise Problem(f"{name} did not load: {failure}.") from None


def chooser(name: str, book: Rulebook, whim: Random, failed: Callable[[str, str], None]) -> Chooser:
    player, tips = _player(name), Tips(book)

    def choose(position: Position, moves: list[Move]) -> Move:
        try:
            return player.choose(Game.at(book, position), whim.getrandbits(32))
        except PlayerFailed as failure:
            failed(name, str(failure))
            return tips.choose(position, moves)

    return choose


def close() -> None:
    while _running:
        _running.popitem()[1].close()
