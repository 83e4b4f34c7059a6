"""What the players choose, on the companion or with a peg and the dome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeVar

from ..boards import Board
from ..common.bits import each
from ..common.errors import RulesError
from ..players import KINDS
from ..rules import Rules
from ..rules.switches import Value, editions_for
from ..words import AUTO, LANGUAGES, Message
from .events import PERSON, Seated
from .game import Game

PLAYERS = (PERSON, *KINDS)
MIX_LIMIT = 8
OWN = ""
"""Among the rules that can be chosen, the family's own that have no name."""
T = TypeVar("T")
BRIGHTNESS_STEPS = (20, 40, 60, 80, 100)


@dataclass(frozen=True)
class Settings:
    """Rules and the first player apply to the next game; the rest at once."""

    board: Board = field(default_factory=Board)
    edition: str = ""
    """Left empty, it is the first that the board can play."""
    house_rules: Mapping[str, Value] = field(default_factory=dict)
    first: int | None = None
    """A seat that starts with no roll-off, or None to follow the rules."""
    players: tuple[str, ...] = ()
    """By seat, like `names`. Left empty, they are people with no names."""
    names: tuple[str, ...] = ()
    hints: bool = False
    change_mind: bool = True
    brightness: int = 60
    mute: bool = False
    volume: int = 100
    voice: bool = True
    language: str = AUTO
    reminders: bool = True
    idle_minutes: float = 10
    handicaps: Mapping[str, Value] = field(default_factory=dict)
    """As `{"red.goal": "2"}`. They belong to a player, so they outlast a change of edition."""
    mixes: Mapping[str, str] = field(default_factory=dict)
    """The family's own rules, by name."""
    own_rules: str = ""
    """Those with no name, kept for as long as others are chosen."""
    own_players: tuple[str, ...] = ()
    """The makers' players that the configuration names. No other code can take a seat."""

    def __post_init__(self) -> None:
        seats = self.board.seats
        object.__setattr__(self, "edition", self.edition or editions_for(self.board)[0])
        object.__setattr__(self, "players", self.players or (PERSON,) * len(seats))
        object.__setattr__(self, "names", self.names or ("",) * len(seats))
        if self.first not in (None, *seats):
            raise RulesError("the first player must be one of the board's colours")
        if not set(self.players) <= set(self.kinds):
            raise RulesError(f"each seat must be one of {', '.join(self.kinds)}")
        if not len(self.players) == len(self.names) == len(seats):
            raise RulesError(f"the board has {len(seats)} seats")
        for name in ("brightness", "volume"):
            if not 1 <= getattr(self, name) <= 100:
                raise RulesError(f"{name} must be from 1 to 100")
        if self.language not in (AUTO, *LANGUAGES):
            raise RulesError(f"language must be one of {', '.join((AUTO, *LANGUAGES))}")
        if len(self.mixes) > MIX_LIMIT:
            raise RulesError(Message("refusal.too_many_mixes", limit=MIX_LIMIT))
        _ = self.rules, self.seated, (self.mixes or self.own_rules) and self.games

    @property
    def kinds(self) -> tuple[str, ...]:
        """Who can take a seat."""
        return PLAYERS + self.own_players

    @cached_property
    def rules(self) -> Rules:
        """A handicap rests while the edition has no use for it."""
        return Rules.fitting(self.edition, {**self.house_rules, **self.handicaps}, self.board)

    @cached_property
    def games(self) -> dict[str, Rules]:
        """What there is to choose from: each edition, each mix, and any `OWN` rules."""
        board = self.board
        games = {name: Rules.of(name, board=board) for name in editions_for(board)}
        games |= {name: Rules.parse(text, board) for name, text in self.mixes.items()}
        for rules in (Rules.parse(self.own_rules, board), self.rules.without_handicaps):
            if rules not in games.values():
                games[OWN] = rules
        return games

    @cached_property
    def chosen(self) -> str:
        """Which of `games` the rules are, handicaps apart."""
        plain = self.rules.without_handicaps
        return next(name for name, rules in self.games.items() if rules == plain)

    @cached_property
    def seated(self) -> Seated:
        return _seated(self.board, self.names, self.players)

    def choosing(self, name: str) -> "Settings":
        """One of `games`, exactly as it is."""
        if name not in self.games:
            raise RulesError(Message("refusal.no_such_mix", name=name[:30]))
        rules, own = self.games[name], str(self.games.get(OWN, ""))
        return replace(self, edition=rules.edition, house_rules=rules.house_rules, own_rules=own)

    def reprinted(self, board: Board) -> "Settings":
        """On the same holes in other colours. Who plays a colour goes where that colour goes."""
        seats = seats_before(self.board.colours, board.colours)
        return replace(
            self,
            board=board,
            names=tuple(self.names[seat] for seat in seats),
            players=tuple(self.players[seat] for seat in seats),
            first=None if self.first is None else seats.index(self.first),
        )

    def reseating(self, game: Game, before: "Settings") -> Seated | None:
        """A game's seats with whatever has been changed since `before`, if that changes them."""
        seats = seats_before(self.board.colours, game.board.colours)
        was = before.reprinted(self.board)

        def changed(own: Sequence[str], old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
            return tuple(own[n] if new[at] == old[at] else new[at] for n, at in enumerate(seats))

        names = changed(game.names, was.names, self.names)
        players = changed(game.players, was.players, self.players)
        same = (names, players) == (game.names, game.players)
        return None if same else _seated(game.board, names, players)


def _seated(board: Board, names: Sequence[str], players: Sequence[str]) -> Seated:
    return Seated(*(dict(zip(board.colours, row, strict=True)) for row in (names, players)))


def seats_before(before: Sequence[str], after: Sequence[str]) -> list[int]:
    """The seat that each colour had. One that is new takes a seat whose colour has gone."""
    vacated = (seat for seat, colour in enumerate(before) if colour not in after)
    return [before.index(colour) if colour in before else next(vacated) for colour in after]


# Choosing at the board: which hole chooses what, and what a press does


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
    colour, plain = rules.board.colours[seat], rules.without_handicaps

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
            own = [f"{settings.board.colours[seat]}.{name}" for name in ("head_start", "goal")]
            others = {key: value for key, value in settings.handicaps.items() if key not in own}
            return replace(settings, handicaps=others | steps[(step + 1) % len(steps)])
        case Topic.BRIGHTNESS:
            brighter = [step for step in BRIGHTNESS_STEPS if step > settings.brightness]
            return replace(settings, brightness=(brighter or BRIGHTNESS_STEPS)[0])
        case Topic.SOUND:
            return replace(settings, mute=not settings.mute)
        case Topic.HINTS:
            return replace(settings, hints=not settings.hints)
