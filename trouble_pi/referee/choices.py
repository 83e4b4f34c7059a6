"""Choosing settings with a peg and the dome: which hole chooses what, and what a press does."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..boards import Board
from ..rules import EDITIONS
from .settings import PLAYERS, Settings

T = TypeVar("T")
BRIGHTNESS_STEPS = (20, 40, 60, 80, 100)


class Topic(StrEnum):
    FIRST = "first"
    PLAYER = "player"
    EDITION = "edition"
    BRIGHTNESS = "brightness"
    SOUND = "sound"
    HINTS = "hints"

    @property
    def by_seat(self) -> bool:
        return self in (Topic.FIRST, Topic.PLAYER)


class Choice(NamedTuple):
    topic: Topic
    seat: int
    """Whom it is about, or else whom its picture faces."""


@lru_cache(maxsize=4)
def choices_on(board: Board) -> dict[int, Choice]:
    """By hole. They go in FINISH; any for which it has no room go on the track, from T1."""
    seats = board.seats
    wanted = [(1, Choice(Topic.FIRST, seat)) for seat in seats]
    wanted += [(2, Choice(Topic.PLAYER, seat)) for seat in seats]
    for_all = (topic for topic in Topic if not topic.by_seat)
    wanted += [(board.pegs, Choice(topic, n % len(seats))) for n, topic in enumerate(for_all)]
    found: dict[int, Choice] = {}
    left_over = []
    for depth, choice in wanted:
        hole = board.finish(choice.seat, depth)
        if depth <= board.pegs and hole not in found:
            found[hole] = choice
        else:
            left_over.append(choice)
    spare = (hole for hole in range(board.track) if hole not in map(board.start, seats))
    return found | dict(zip(spare, left_over, strict=False))


def _after(current: T, values: Sequence[T]) -> T:
    return values[(values.index(current) + 1) % len(values)]


def stepped(settings: Settings, choice: Choice) -> Settings:
    """The settings after one press of the dome with a peg on that choice."""
    seat = choice.seat
    match choice.topic:
        case Topic.FIRST:
            return replace(settings, first=None if settings.first == seat else seat)
        case Topic.PLAYER:
            players = list(settings.players)
            players[seat] = _after(players[seat], PLAYERS)
            return replace(settings, players=tuple(players))
        case Topic.EDITION:
            return replace(settings, edition=_after(settings.rules.edition, list(EDITIONS)))
        case Topic.BRIGHTNESS:
            brighter = [step for step in BRIGHTNESS_STEPS if step > settings.brightness]
            return replace(settings, brightness=(brighter or BRIGHTNESS_STEPS)[0])
        case Topic.SOUND:
            return replace(settings, mute=not settings.mute)
        case Topic.HINTS:
            return replace(settings, hints=not settings.hints)
