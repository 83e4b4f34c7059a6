"""A maker's own player, as the board and `odds` ask it for moves."""

from pathlib import Path

from ..game.game import Game
from ..rules import Move
from .process import Failed, Heard, NewRunner, Process, ProcessEnded, Runner

CHOICE_S = 3
LOAD_S = 30
STRIKES = 3
"""After stalling or crashing this many times, it is asked no more."""


class PlayerFailed(Exception):
    """The message is the reason, as the end of a sentence."""


class OwnPlayer:
    """For one thread at a time, though any may `close` it."""

    def __init__(self, name: str, folder: Path, runner: NewRunner = Process) -> None:
        self._name = name
        self._folder = folder
        self._runner = runner
        self._process: Runner | None = None
        self._why: str | None = None
        self._strikes = 0
        self._given_up: str | None = None

    def load(self) -> None:
        if self._given_up:
            raise PlayerFailed(self._given_up)
        if self._process is None:
            try:
                self._ask(LOAD_S, "load_player", self._name, self._folder)
            except PlayerFailed as failure:
                self.close(str(failure))
                raise

    def choose(self, game: Game, seed: int) -> Move:
        """The game holds nothing from which a coming roll follows."""
        self.load()
        choice = self._ask(CHOICE_S, "choose", game, seed)
        if choice is None or choice not in range(len(game.moves)):
            raise PlayerFailed("it chose no legal move")
        return game.moves[choice]

    def close(self, why: str = "it has been stopped") -> None:
        self._given_up = self._given_up or why
        if process := self._process:
            process.kill()

    def _ask(self, seconds: float, *message: object) -> int | None:
        self._why = None
        try:
            process = self._process = self._process or self._runner(self._hear)
            process.send(*message)
            done = None if self._given_up else process.wait(seconds)
            if done is None:
                process.kill()
                raise ProcessEnded(f"took more than {seconds:g} seconds")
        except ProcessEnded as ended:
            self._process, self._strikes = None, self._strikes + 1
            if self._strikes >= STRIKES:
                self.close(f"it {ended}")
            raise PlayerFailed(f"it {ended}") from None
        if self._why:
            raise PlayerFailed(self._why)
        return done.choice

    def _hear(self, message: Heard) -> None:
        if isinstance(message, Failed):
            self._why = message.why
