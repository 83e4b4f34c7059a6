"""Choosing settings with a peg and the dome: which hole chooses what, and what a press does."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeVar

from ..boards import Board
from ..common.bits import each
from ..rules import Rules
from ..rules.switches import Value
from .settings import Settings

T = TypeVar("T")
BRIGHTNESS_STEPS = (20, 40, 60, 80, 100)


class Topic(StrEnum):
    FIRST = "first"
    PLAYER = "player"
    EDITION = "edition"
    BRIGHTNESS = "brightness"
    SOUND = "sound"
    HINTS = "hints"
    HANDICAP = "handicap"

    @property
    def by_seat(self) -> bool:
        return self in (Topic.FIRST, Topic.PLAYER, Topic.HANDICAP)


class Choice(NamedTuple):
    topic: Topic
    seat: int
    """Whom it is about, or else whom its picture faces."""


def _lane(board: Board, seat: int) -> list[int]:
    """Its FINISH; or with none, up to four holes along the outer path from its START."""
    if board.lane:
        return list(each(board.finish_holes[seat]))
    starts = set(map(board.start, board.seats))
    return list(takewhile(lambda hole: hole not in starts, board.ways(board.start(seat), 4)[0]))


@lru_cache(maxsize=4)
def choices_on(board: Board) -> dict[int, Choice]:
    """By hole. They go in FINISH; any for which it has no room go on the track, from T1."""
    seats = board.seats
    lanes = [_lane(board, seat) for seat in seats]
    wanted = [(1, Choice(Topic.FIRST, seat)) for seat in seats]
    wanted += [(2, Choice(Topic.PLAYER, seat)) for seat in seats]
    for_all = (topic for topic in Topic if not topic.by_seat)
    wanted += [(len(lanes[0]), Choice(topic, n % len(seats))) for n, topic in enumerate(for_all)]
    wanted += [(3, Choice(Topic.HANDICAP, seat)) for seat in seats]
    found: dict[int, Choice] = {}
    left_over = []
    for depth, choice in wanted:
        lane = lanes[choice.seat]
        if depth <= len(lane) and lane[depth - 1] not in found:
            found[lane[depth - 1]] = choice
        else:
            left_over.append(choice)
    taken = {*found, *map(board.start, seats)}
    spare = (hole for hole in range(board.track) if hole not in taken)
    return found | dict(zip(spare, left_over, strict=False))


def _after(current: T, values: Sequence[T]) -> T:
    return values[(values.index(current) + 1) % len(values)]


@lru_cache(maxsize=4)
def handicap_steps(rules: Rules, seat: int) -> tuple[list[dict[str, Value]], int]:
    """From no help up: a head start, and then a peg fewer each. Also how many a seat has had."""
    colour, plain = rules.board.colours[seat], replace(rules, handicaps=())

    def with_goal(goal: int) -> Rules:
        more: dict[str, Value] = {f"{colour}.head_start": True, f"{colour}.goal": str(goal)}
        return Rules.fitting(plain.edition, plain.house_rules | more, plain.board)

    def help_in(one: Rules) -> tuple[int, bool]:
        return -one.goal_of(seat), bool(one.head_starts[seat])

    steps = {help_in(plain): dict[str, Value]()}
    for one in map(with_goal, range(plain.goal_of(seat), 0, -1)):
        needed = (pair for pair in one.handicaps if pair[1] != str(plain.goal_of(seat)))
        steps.setdefault(help_in(one), dict(needed))
    return list(steps.values()), max(sum(step <= help_in(rules) for step in steps) - 1, 0)


def stepped(settings: Settings, choice: Choice) -> Settings:
    """The settings after one press of the dome with a peg on that choice."""
    seat = choice.seat
    match choice.topic:
        case Topic.FIRST:
            return replace(settings, first=None if settings.first == seat else seat)
        case Topic.PLAYER:
            players = list(settings.players)
            players[seat] = _after(players[seat], settings.kinds)
            return replace(settings, players=tuple(players))
        case Topic.EDITION:
            return settings.choosing(_after(settings.chosen, list(settings.games)))
        case Topic.HANDICAP:
            steps, step = handicap_steps(settings.rules, seat)
            own = f"{settings.board.colours[seat]}."
            others = {k: v for k, v in settings.handicaps.items() if not k.startswith(own)}
            return replace(settings, handicaps=others | steps[(step + 1) % len(steps)])
        case Topic.BRIGHTNESS:
            brighter = [step for step in BRIGHTNESS_STEPS if step > settings.brightness]
            return replace(settings, brightness=(brighter or BRIGHTNESS_STEPS)[0])
        case Topic.SOUND:
            return replace(settings, mute=not settings.mute)
        case Topic.HINTS:
            return replace(settings, hints=not settings.hints)
