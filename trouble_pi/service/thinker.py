"""Asking the computer players, on a worker, so that the loop never waits for one."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Executor, Future
from pathlib import Path

from ..extend.own_player import OwnPlayer, PlayerFailed
from ..extend.process import NewRunner
from ..game.events import PERSON
from ..game.game import Game
from ..players import HINTER, plays_as, stand_in_note
from ..rules import Move
from ..view import View
from ..words import Message


class Thinker:
    def __init__(
        self, worker: Executor, own: Iterable[str], folder: Path, runner: NewRunner
    ) -> None:
        """`own` are the makers' players. Any other name that a stored game has is only text."""
        self._worker = worker
        self._own = {name: OwnPlayer(name, folder, runner) for name in own}
        self._seen = {PERSON, *self._own}
        self.thought: tuple[Game, Future[Move]] | None = None
        self.failures: deque[str] = deque()
        """Of those players, for the loop to take."""
        for name in self._own:
            worker.submit(self._load, name)

    def consider(self, view: View) -> tuple[Game, Move] | None:
        """Begin on what the view asks, unless busy. Returns a game and its move, once chosen."""
        if view.game and view.asking and not self.thought:
            self.thought = view.game, self._worker.submit(self._think, view.game, view.asking)
        if self.thought and self.thought[1].done():
            (game, answer), self.thought = self.thought, None
            return game, answer.result()
        return None

    def stand_ins(self, view: View) -> list[Message]:
        """Where `tips` must play for another, the first time that it is chosen."""
        chosen = set((view.game or view.settings).players)
        if view.settings.hints:
            chosen.add(HINTER)
        new, self._seen = chosen - self._seen, chosen | self._seen
        return [note for kind in sorted(new) if (note := stand_in_note(kind, view.board))]

    def close(self) -> None:
        for player in self._own.values():
            player.close()
        self._worker.shutdown(cancel_futures=True)

    def _load(self, name: str) -> None:
        try:
            self._own[name].load()
        except PlayerFailed as failure:
            self.failures.append(f"{name} did not load, so tips plays for it: {failure}.")

    def _think(self, game: Game, kind: str) -> Move:
        if kind in self._own and len(game.moves) > 1:
            try:
                return self._own[kind].choose(game, game.whim)
            except PlayerFailed as failure:
                self.failures.append(f"{kind} failed, so tips moved for it: {failure}.")
        return game.suggest(plays_as(kind, game.board))
