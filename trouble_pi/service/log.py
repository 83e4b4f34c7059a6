"""What the pages are told: the newest lines of the log, and what is wrong just now."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from ..boards import Board
from ..game.events import Event
from ..game.news import Played, replayed
from ..show import story
from ..store import folders
from ..store.journal import Journal
from ..view import News
from ..words import Message, worded

LOG_LINES = 200
_FAILURES_LIMIT = 50
logger = logging.getLogger("trouble_pi")

Said = Sequence[Message | str]


@dataclass(frozen=True, eq=False)
class LogLine:
    number: int
    said: Said

    @property
    def text(self) -> str:
        """In English."""
        return worded(self.said)


class Log:
    """Each line also goes to the program's own log."""

    def __init__(self, journal: Journal) -> None:
        self.lines: tuple[LogLine, ...] = ()
        self._journal = journal
        self._numbers = count(1)
        self._fault: Message | str | None = None
        self._notices: dict[str, Said] = {}
        """What the ring and the companion warn of until a game begins, by its subject."""
        self._rescues_told = 0
        self._failures: set[str] = set()

    def write(self, said: Said, level: int = logging.WARNING) -> None:
        self.lines = (*self.lines[1 - LOG_LINES :], self._line(said))
        logger.log(level, "%s", self.lines[-1].text)

    def _line(self, said: Said) -> LogLine:
        return LogLine(next(self._numbers), said)

    def hear(self, news: News, board: Board) -> None:
        if said := story.line_for(news, board):
            self.write(said, logging.DEBUG if isinstance(news, Played) else logging.WARNING)

    def retell(self, events: Sequence[Event]) -> None:
        """Begin again with the lines of a stored game."""
        newest = deque(replayed(events), LOG_LINES)
        lines = (story.line_for(played, played.after.board) for played in newest)
        self.lines = tuple(self._line(said) for said in lines if said)

    # What is wrong

    @property
    def warning(self) -> Said:
        """What is wrong with the store or the link; or else any notices."""
        return [self._fault] if self._fault else list(chain(*self._notices.values()))

    @property
    def amber(self) -> bool:
        """Whether the ring warns. A lost link has a sign of its own."""
        return bool(self._journal.warning or self._notices)

    def check_the_disk(self) -> None:
        if why := self._journal.folder and folders.why_lost(self._journal.folder):
            self._notify("disk", [why, Message("notice.read_only")])

    def not_resumed(self, why: Said) -> None:
        self._notices.pop("resuming", None)
        if why:
            self._notify("resuming", [Message("notice.not_resumed"), *why])

    def game_begins(self) -> None:
        self._notices, self._failures = {}, set()

    def code_failed(self, words: str) -> None:
        """A maker's mistake may come again at every pop, and would crowd the log."""
        if words not in self._failures and len(self._failures) < _FAILURES_LIMIT:
            self._failures.add(words)
            self.write([words])

    def review(self, link_problem: Message | str | None) -> None:
        if (fault := link_problem or self._journal.warning) != self._fault:
            self._fault = fault
            self.write([fault or Message("notice.all_well")])
        for rescue in self._journal.rescues[self._rescues_told :]:
            self._rescues_told += 1
            if rescue.salvaged.whole:
                self.write(rescue.said)
            else:
                self._notify(f"rescue {self._rescues_told}", rescue.said)

    def _notify(self, subject: str, said: Said) -> None:
        self._notices = self._notices | {subject: said}
        self.write(said)
