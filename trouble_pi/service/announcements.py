"""Everything that the controller announces, and the log's words for it."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from ..players.games import stand_in_note
from ..referee import story
from ..referee.events import Event
from ..referee.news import News, Played, replayed
from ..rules import Board
from ..store import folders
from ..store.database import Rescue
from ..store.journal import Journal

LOG_LINES = 200
logger = logging.getLogger("trouble_pi")


class GameFound(Struct, frozen=True):
    """The game that was in play when the board stopped goes on."""


class GameNotResumed(Struct, frozen=True):
    """That game cannot go on."""

    why: str

    def __str__(self) -> str:
        return f"The last game could not be resumed: {self.why}."


class WarningChanged(Struct, frozen=True):
    warning: str | None
    """What is wrong with the store or the link now."""


class StoreRescued(Struct, frozen=True):
    rescue: Rescue

    def __str__(self) -> str:
        def named(numbers: list[int], fate: str) -> str:
            listed = ", ".join(map(str, numbers[:10])) + " and others" * (len(numbers) > 10)
            games = f"Game {listed} was" if len(numbers) == 1 else f"Games {listed} were"
            return f" {games} {fate}." if numbers else ""

        old_file, lost, cut = self.rescue
        return (
            f"The store was damaged.{named(lost, 'lost')}{named(cut, 'cut short')} "
            f"What could be read is kept; the old file is {old_file}."
        )


class StoreForgets(Struct, frozen=True):
    """What is saved will be gone at the next boot."""

    why: str

    def __str__(self) -> str:
        return f"{self.why} See “A read-only card” in the manual."


class StandIn(Struct, frozen=True):
    """`tips` will play for a computer player that cannot play here."""

    player: str


class CodeFailed(Struct, frozen=True):
    """A maker's player or hook."""

    words: str


Notice = GameNotResumed | StoreRescued | StoreForgets
"""What the ring and the companion warn of until a game begins."""
Announcement = News | Notice | GameFound | WarningChanged | StandIn | CodeFailed


def line_for(announcement: Announcement, board: Board) -> str | None:
    """A line for the log, if this is worth one."""
    match announcement:
        case GameFound():
            return "The last game goes on from where it stopped."
        case GameNotResumed() | StoreRescued() | StoreForgets():
            return str(announcement)
        case WarningChanged(warning):
            return warning or "The board is connected and saving."
        case CodeFailed(words):
            return words
        case StandIn(player):
            return stand_in_note(player, board)
        case _:
            return story.line_for(announcement, board)


class LogLine(NamedTuple):
    number: int
    text: str


class Log:
    """The newest lines, for the pages. Each also goes to the program's own log."""

    def __init__(self) -> None:
        self.lines: tuple[LogLine, ...] = ()
        self._numbers = count(1)

    def retell(self, events: Sequence[Event]) -> None:
        """Begin again with the lines of a stored game."""
        newest = deque(replayed(events), LOG_LINES)
        texts = filter(None, (story.line_for(played, played.after.board) for played in newest))
        self.lines = tuple(LogLine(next(self._numbers), text) for text in texts)

    def hear(self, announcement: Announcement, board: Board) -> None:
        if text := line_for(announcement, board):
            self.lines = (*self.lines[1 - LOG_LINES :], LogLine(next(self._numbers), text))
            levels: dict[type, int] = {Played: logging.DEBUG, GameFound: logging.INFO}
            logger.log(levels.get(type(announcement), logging.WARNING), "%s", text)


# What is wrong just now, and saying so once.


_FAILURES_LIMIT = 50


class Alerts:
    def __init__(self, journal: Journal, announce: Callable[[Announcement], None]) -> None:
        self._journal = journal
        self._announce = announce
        self._fault: str | None = None
        self._notices: list[Notice] = []
        self._rescues_told = 0
        self._failures: set[str] = set()

    @property
    def warning(self) -> str | None:
        """What is wrong with the store or the link; or else any notices."""
        return self._fault or " ".join(map(str, self._notices)) or None

    @property
    def amber(self) -> bool:
        """Whether the ring warns. A lost link has a sign of its own."""
        return bool(self._journal.warning or self._notices)

    def check_the_disk(self) -> None:
        if why := self._journal.folder and folders.why_lost(self._journal.folder):
            self._notify(StoreForgets(why))

    def not_resumed(self, why: str | None) -> None:
        self._notices = [one for one in self._notices if not isinstance(one, GameNotResumed)]
        if why:
            self._notify(GameNotResumed(why))

    def game_begins(self) -> None:
        self._notices, self._failures = [], set()

    def code_failed(self, words: str) -> None:
        """A maker's mistake may come again at every pop, and would crowd the log."""
        if words not in self._failures and len(self._failures) < _FAILURES_LIMIT:
            self._failures.add(words)
            self._announce(CodeFailed(words))

    def review(self, link_problem: str | None) -> None:
        if (fault := link_problem or self._journal.warning) != self._fault:
            self._fault = fault
            self._announce(WarningChanged(fault))
        for rescue in self._journal.rescues[self._rescues_told :]:
            self._rescues_told += 1
            (self._notify if rescue.lost or rescue.cut else self._announce)(StoreRescued(rescue))

    def _notify(self, notice: Notice) -> None:
        self._notices.append(notice)
        self._announce(notice)
