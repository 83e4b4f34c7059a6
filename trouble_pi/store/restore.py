"""Restoring, which only adds. A game goes in whole or not at all, so it is safe to stop anywhere.

It is done by whoever asks, in any thread or process, while the board plays on.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from ..common.errors import Problem, RulesError
from ..game.events import NAME_LIMIT
from ..game.settings import MIX_LIMIT
from ..words import Message
from . import folders, verify
from .archive import CHOICE_LIMIT, Archive, Stored, Unreadable
from .backup import Backup
from .database import Access, reason
from .records import Record
from .salvage import about_games
from .summary import summarise

_NOT_PLAY = ("start", "seats", "hint", "leave", "resume", "gap")
"""Two copies of a game may differ in these events, and still have been played alike."""
_LABELS = {
    "edition": "store.restore.rules",
    "house_rules": "store.restore.house_rules",
    "own_rules": "page.mix.own",
    "handicaps": "store.restore.handicaps",
    "names": "store.restore.names",
    "players": "page.players.title",
    "mute": "page.settings.sound",
} | {
    name: f"page.settings.{name}"
    for name in ("first", "hints", "brightness", "volume", "voice", "language", "reminders")
}


@dataclass
class Changes:
    """What a backup would change, or has changed. Games are known by their numbers in it."""

    new: list[int] = field(default_factory=list)
    further: list[int] = field(default_factory=list)
    differing: list[int] = field(default_factory=list)
    damaged: dict[int, str] = field(default_factory=dict)
    mixes: list[str] = field(default_factory=list)
    no_room: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)

    @property
    def said(self) -> list[Message]:
        said = [Message("store.restore.new", count=len(self.new))]
        if self.further:
            said.append(Message("store.restore.further", count=len(self.further)))
        if self.differing:
            said.append(about_games("store.restore.differing", self.differing))
        if self.damaged:
            said.append(about_games("store.restore.damaged", list(self.damaged)))
            number, why = next(iter(self.damaged.items()))
            said.append(Message("store.restore.why", number=number, why=why))
        labels = [Message(_LABELS[name]) for name in self.settings]
        lists = {"mixes": self.mixes, "no_room": self.no_room, "settings": labels}
        return said + [Message(f"store.restore.{k}", names=v) for k, v in lists.items() if v]


def plan(ask: Access, backup: Backup) -> Changes:
    """Changes nothing. Every roll and move that would be taken is checked."""
    changes, here = Changes(), ask(Archive.numbers)
    for number in backup.numbers:
        try:
            theirs = backup.game(number)
            ours = ask(partial(_copy_of, theirs)) if theirs.commitment in here else None
            if _merged(ours, theirs):
                backup.check(number)
                # A game that can be played must not give way to a copy that cannot.
                if ours:
                    theirs.replayed()
                (changes.further if ours else changes.new).append(number)
            elif ours and _play(ours)[: len(_play(theirs))] != _play(theirs):
                changes.differing.append(number)
        except (verify.Wrong, Unreadable) as wrong:
            changes.damaged[number] = str(wrong).rstrip(".")
    _choices(ask(Archive.choices), backup.choices, changes)
    return changes


def carry_out(
    ask: Access, folder: Path, backup: Backup, planned: Changes, keep_settings: bool
) -> Changes:
    """The board may have played on since the plan was made, so each game is compared again."""
    done = Changes(differing=planned.differing, damaged=planned.damaged)
    try:
        for number in sorted(planned.new + planned.further):
            theirs = backup.game(number)
            ours = ask(partial(_copy_of, theirs))
            if (game := _merged(ours, theirs)) is None:
                continue
            replacing = len(ours.events) if ours else 0
            if ask(partial(Archive.put, game=_summarised(game), replacing=replacing)):
                (done.further if ours else done.new).append(number)
                if ours:
                    folders.note_a_restore(folder)
        theirs_now = {
            key: value
            for key, value in backup.choices.items()
            if key.startswith("mixes") or not keep_settings
        }
        if chosen := _choices(ask(Archive.choices), theirs_now, done):
            ask(lambda archive: archive.write([], chosen))
        if chosen or done.new:
            folders.note_a_restore(folder)
        ask(Archive.checkpoint)
    except (Problem, OSError) as error:
        why = error if isinstance(error, Problem) else f"{reason(error)}."
        raise Problem(Message("store.restore.stopped", problem=why)) from None
    return done


# Games


def _copy_of(game: Stored, archive: Archive) -> Stored | None:
    number = archive.number_of(game.commitment)
    return archive.stored(number) if number else None


def _play(game: Stored) -> list[Any]:
    """Without its times, which a copy may have lost, or made again on another board."""
    return [
        event | {"ms": None} if isinstance(event, dict) else event
        for event in game.events
        if not (isinstance(event, dict) and event.get("type") in _NOT_PLAY)
    ]


def _merged(ours: Stored | None, theirs: Stored) -> Stored | None:
    """What the board should hold, if not what it does. Either copy may lack the secret."""
    if ours is None:
        return theirs
    played, offered = _play(ours), _play(theirs)
    further = len(offered) > len(played) and offered[: len(played)] == played
    game = (theirs if further else ours)._replace(secret=ours.secret or theirs.secret)
    return None if game == ours else game


def _summarised(game: Stored) -> Stored:
    try:
        record = Record.of(game.secret, game.started_at, game.events)
        return game._replace(summary=summarise(record))
    except RulesError:
        return game


# Choices


def _choices(
    ours: dict[str, dict[str, Any]], theirs: dict[str, dict[str, Any]], changes: Changes
) -> dict[str, dict[str, Any]]:
    """Those that are to be kept in place of ours, which are noted in `changes`."""
    chosen = {}
    for key, offered in theirs.items():
        own = ours.get(key, {})
        if key.startswith("mixes"):
            offered = _with_mixes(own, offered, changes)
        else:
            differing = (name for name in _LABELS if _setting(own, name) != _setting(offered, name))
            changes.settings += [name for name in differing if name not in changes.settings]
        if offered != own:
            chosen[key] = offered
    return chosen


def _setting(settings: dict[str, Any], name: str) -> object:
    """Some are kept by seat, and so mean nothing without the order of the colours."""
    by_seat = name in settings and name in ("names", "players", "first")
    return settings.get(name), by_seat and settings.get("colours")


def _with_mixes(own: dict[str, Any], offered: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """A mix is known by its rules. One whose name is taken is given a number."""
    mixes = dict(own)
    for name, rules in offered.items():
        if not isinstance(rules, str) or rules in mixes.values():
            continue
        taken = {one.casefold() for one in mixes}
        names = (f"{name[: NAME_LIMIT - 2]} {n}" if n > 1 else name for n in count(1))
        free = next(one for one in names if one.casefold() not in taken)
        more = mixes | {free: rules}
        if len(more) > MIX_LIMIT or len(msgspec.json.encode(more)) > CHOICE_LIMIT:
            changes.no_room.append(name)
        else:
            mixes = more
            changes.mixes.append(free)
    return mixes
