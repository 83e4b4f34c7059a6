"""Asking the computer players, on a worker, so that the loop never waits for one."""

from concurrent.futures import Executor, Future

from .. import players
from ..players.games import plays_as
from ..referee.advice import HINTER, Question
from ..referee.events import PERSON
from ..referee.view import View
from ..rules import Move


def _think(question: Question) -> Move:
    kind = plays_as(question.kind, question.engine.rules.board)
    return players.choose(*question._replace(kind=kind))


class Thinker:
    def __init__(self, worker: Executor) -> None:
        self._worker = worker
        self._thought: tuple[Question, Future[Move]] | None = None
        self._seen = {PERSON}
        self.busy = False

    def consider(self, question: Question | None) -> tuple[Question, Move] | None:
        """Begin on this question unless busy. Returns a question and its answer, once ready."""
        if question and not self._thought:
            self._thought, self.busy = (question, self._worker.submit(_think, question)), True
        if self._thought and self._thought[1].done():
            (asked, answer), self._thought, self.busy = self._thought, None, False
            return asked, answer.result()
        return None

    def newly_replaced(self, view: View) -> list[str]:
        """The players that `tips` must stand in for, each only the first time that it is chosen."""
        chosen = {*(view.game or view.settings).seated.players, *[HINTER] * view.settings.hints}
        new, self._seen = chosen - self._seen, chosen | self._seen
        return [kind for kind in sorted(new) if plays_as(kind, view.board) != kind]

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
