"""What was done at the bench, written down as a script that replays it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap

from ... import __version__
from ...boards import Board
from ...common.bits import each
from ...common.errors import Problem
from ...game.events import Popped, Seated
from ...game.export import to_json
from ...game.game import Phase
from ...game.news import Played
from ...game.settings import Settings
from ...rules.switches import written
from ...service.commands import ChangeSettings
from ...show.snapshot import as_json
from ...store.records import Record
from ...view import News, Signal, View
from ..phrases import LONGEST_WAIT_MS
from ..script import FILE_LIMIT

_ROLLS_A_LINE = 30
_ROOM = FILE_LIMIT // 2
_NEVER_SHOWN = "1"
ON = {True: "on", False: "off"}


def _rules_lines(settings: Settings) -> str:
    """Together, since `rules` sets the handicaps too, but takes none that it has no use for."""
    if settings.handicaps == dict(settings.rules.handicaps):
        return f"rules {settings.rules}"
    handicaps = " ".join(starmap(written, settings.handicaps.items()))
    return f"rules {settings.rules}\nhandicaps {handicaps}"


def settings_lines(settings: Settings) -> list[str]:
    """Everything but the names, which a bug report has no need of."""
    board = settings.board
    xx = ",".join(board.names[hole] for hole in board.xx)
    warps = ",".join(f"{board.names[near]}-{board.names[far]}" for near, far in board.warps)
    size = f" track={board.track} pegs={board.pegs}" if board.shape != Board().shape else ""
    if board.paths:
        size += " paths={},{}".format(*board.paths)
    return [
        f"board colours={','.join(board.colours)}{size} xx={xx} warps={warps} "
        f"symbols={','.join(board.symbols)}",
        _rules_lines(settings),
        f"mixes {' / '.join(settings.mixes.values()) or 'none'}",
        f"own {settings.own_rules or 'none'}",
        f"set first {'none' if settings.first is None else board.colours[settings.first]}",
        f"set hints {ON[settings.hints]}",
        f"set change_mind {ON[settings.change_mind]}",
        f"set brightness {settings.brightness}",
        f"set mute {ON[settings.mute]}",
        f"set volume {settings.volume}",
        f"set voice {ON[settings.voice]}",
        f"set language {settings.language}",
        f"set reminders {ON[settings.reminders]}",
        f"set idle_minutes {settings.idle_minutes:g}",
        *(f"seat {c} {player}" for c, player in zip(board.colours, settings.players, strict=True)),
    ]


def changed_lines(before: Settings, after: Settings) -> list[str]:
    return [line for line in settings_lines(after) if line not in settings_lines(before)]


def lines_for_change(change: ChangeSettings, before: Settings, after: Settings) -> list[str]:
    """Never none, since even a new name wakes the board."""
    lines = changed_lines(before, after)
    if isinstance(change.teach, bool):
        lines.append(f"set teach {ON[change.teach]}")
    return lines or [f"set hints {ON[after.hints]}"]


def record_line(record: Record) -> str:
    nameless = (replace(e, names={}) if isinstance(e, Seated) else e for e in record.events)
    return "record " + json.dumps(list(map(to_json, nameless)), separators=(",", ":"))


def written_roll(die: int, symbol: str | None) -> str:
    return str(die) if symbol in (None, "blank") else f"{die}+{symbol}"


def _roll(roll: Popped) -> str:
    return " ".join(written_roll(die, roll.symbol) for die in roll.dice)


def _expectations(view: View) -> Iterator[str]:
    state = as_json(view)
    for field in ("phase", "turn", "die"):
        yield f"expect {field} {state[field] or 'none'}"
    for colour, holes in state["pegs"].items():
        out = [hole for hole in holes if not hole.endswith("H")]
        yield f"expect pegs {colour} {','.join(out) or 'none'}"
    for field in ("places", "faulty"):
        yield f"expect {field} {','.join(state[field]) or 'none'}"


class Recording:
    def __init__(self, wiring: str, view: View, resumed: Record | None) -> None:
        self._head = [
            f"# Recorded at the bench of trouble-pi {__version__}. To replay it:",
            f"#   trouble-pi sim --wiring {wiring} --script FILE",
        ]
        self._head += settings_lines(view.settings)
        self._lines = [record_line(resumed)] if resumed else []
        if view.faulty:
            self._lines.append(f"faulty {','.join(view.board.names[h] for h in each(view.faulty))}")
        self._size = 0
        self._rolls: list[str] = []
        self._rolling_in: str | None = None
        self._unseen = _NEVER_SHOWN
        self._waited = 0

    def wait(self, ms: int) -> None:
        self._waited += ms

    def _waits(self) -> list[str]:
        hours, rest = divmod(self._waited, LONGEST_WAIT_MS)
        return [f"wait {ms}" for ms in [LONGEST_WAIT_MS] * hours + [rest] if ms]

    def add(self, *lines: str) -> None:
        added = [*self._waits(), *lines]
        self._waited = 0
        self._size += sum(len(line) + 1 for line in added)
        if self._size <= _ROOM:
            self._lines += added

    def hear(self, news: News, view: View) -> None:
        if news is Signal.ROLLING:
            self._rolling_in = view.commitment
            self._unseen = " ".join([_NEVER_SHOWN] * (view.game.dice_a_pop if view.game else 1))
        elif isinstance(news, Played) and isinstance(news.event, Popped):
            self._rolls.append(_roll(news.event))
            self._rolling_in = None

    def look(self, view: View) -> None:
        """A roll that a power cut interrupts is shown at the next start, with no announcement."""
        if self._rolling_in and view.phase != Phase.ROLLING:
            roll = view.roll if view.commitment == self._rolling_in else None
            self._rolls.append(_roll(roll) if roll else self._unseen)
            self._rolling_in = None

    def script(self, view: View) -> str:
        if self._size > _ROOM:
            raise Problem("too much has been done to fit a script; restart the simulator")
        rolls = self._rolls
        dice = [
            "dice " + " ".join(rolls[at : at + _ROLLS_A_LINE])
            for at in range(0, len(rolls), _ROLLS_A_LINE)
        ]
        parts = (self._head + dice, self._lines + self._waits(), _expectations(view))
        return "\n\n".join("\n".join(part) for part in parts) + "\n"
