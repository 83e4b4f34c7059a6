"""Editions, and the switches that can be set on top of them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from typing import Annotated, Any, get_args

from ..boards import COLOURS, Board
from ..common.bits import mask
from ..common.errors import RulesError
from . import traits
from .clashes import Clash, first_clash
from .switches import Switch, Value, written

_HASBRO: dict[str, Any] = {
    "one": "free-entry",
    "sixes": "once",
    "finish": "any",
    "first": "chosen",
    "double_trouble": True,
}
EDITIONS: dict[str, dict[str, Any]] = {
    "classic": {},
    "travel": {"dots": True},
    "hasbro": _HASBRO,
    "warp": {"double_trouble": True, "warp": True},
    "power-die": {**_HASBRO, "power_die": True},
    "quick": {
        "finish": "easy",
        "tries": "three",
        "entry": "one-or-six",
        "head_start": True,
        "goal": "2",
    },
    "two-dice": {"two_dice": True, "goal": "2"},
    "headache": {},
}
_ALIASES = {"frustration": "classic", "kimble": "classic"}


@dataclass(frozen=True)
class Rules:
    """Each switch is declared here and nowhere else. A mix that makes no sense cannot be made.

    Its default must be the game as it was before the switch existed, since that is how a stored
    game without it is replayed. A new one goes last: callers may pass these by position.
    """

    edition: str = "classic"
    one: Annotated[
        str,
        Switch(
            "Popping a 1",
            "A 1 moves one hole, or gives every other player a free entry.",
            {"move": "Moves one hole", "free-entry": "Lets the others out"},
        ),
    ] = "move"
    sixes: Annotated[
        str,
        Switch(
            "A 6 pops again",
            "Every 6 earns another pop, or only the first of a turn.",
            {"unlimited": "Every time", "once": "Once a turn"},
        ),
    ] = "unlimited"
    finish: Annotated[
        str,
        Switch(
            "Into FINISH",
            "How exactly a peg must count into FINISH.",
            {"exact": "By exact count", "easy": "May overshoot", "any": "By any count"},
        ),
    ] = "exact"
    first: Annotated[
        str,
        Switch(
            "Who starts",
            "A roll-off decides who starts, or the players choose.",
            {"roll-off": "Highest roll", "chosen": "The players choose"},
        ),
    ] = "roll-off"
    double_trouble: Annotated[
        bool, Switch("Double Trouble", "Landing on XX earns another turn.")
    ] = False
    warp: Annotated[bool, Switch("Warps", "A warp carries a peg to its far end.")] = False
    bump_bonus: Annotated[bool, Switch("Bump bonus", "A bump earns another turn.")] = False
    two_colours: Annotated[
        bool, Switch("Two colours each", "Two players take two opposite colours each.", colours=4)
    ] = False
    play_on: Annotated[bool, Switch("Play on", "After a win, the others race for places.")] = False
    power_die: Annotated[
        bool, Switch("Power die", "A second die gives shields and extra turns.")
    ] = False
    dots: Annotated[bool, Switch("Dots", "The die shows dots, not numerals.")] = False
    board: Board = field(default_factory=Board)
    tries: Annotated[
        str,
        Switch(
            "Tries to get out",
            "With no peg on the track, a player has one pop a turn, or up to three.",
            {"one": "One", "three": "Three"},
        ),
    ] = "one"
    entry: Annotated[
        str,
        Switch(
            "A peg comes out on",
            "The numbers that bring a peg out of HOME.",
            {"six": "A 6", "one-or-six": "A 1 or a 6"},
        ),
    ] = "six"
    head_start: Annotated[
        bool, Switch("Head start", "Begin with one peg on START.", handicap=True)
    ] = False
    goal: Annotated[
        str,
        Switch(
            "Pegs to win",
            "How many pegs a colour needs in FINISH.",
            {"all": "All", "1": "1", "2": "2", "3": "3"},
            counts=True,
            handicap=True,
        ),
    ] = "all"
    teams: Annotated[
        bool, Switch("Teams", "Four players, with opposite colours as partners.", colours=4)
    ] = False
    two_dice: Annotated[bool, Switch("Two dice", "Each die moves a different peg.")] = False
    handicaps: tuple[tuple[str, Value], ...] = ()
    """Switches that differ for one colour, as `("red.goal", "2")`."""

    def __post_init__(self) -> None:
        board = self.board
        changed = {n: v for n, v in self.switches.items() if v != _DEFAULTS[n.rpartition(".")[2]]}
        for name in changed.keys() & DECLARED:
            if not DECLARED[name].fits(board):
                raise RulesError(
                    f"{name} needs {DECLARED[name].colours} colours, and the {board.title} "
                    f"board has {len(board.colours)}; leave it out"
                )
        chosen = {name.rpartition(".")[2]: written(name, value) for name, value in changed.items()}
        chosen |= {"headache": "the headache edition"} if self.headache else {}
        if clash := first_clash(chosen):
            raise Clash(chosen[clash[0]], chosen[clash[1]], clash[2])
        if not board.lane and not self.headache:
            raise RulesError(
                f"edition cannot be {self.edition} on the {board.title} board, which has no "
                "FINISH; use headache"
            )
        if self.safe_holes == board.track_holes:
            raise RulesError(
                f"edition cannot be headache on the {board.title} board, where every hole would be "
                "safe; use fewer XX holes"
            )

    @classmethod
    def of(
        cls,
        edition: str = "classic",
        switches: Mapping[str, object] | None = None,
        board: Board | None = None,
    ) -> "Rules":
        """An edition with switches on top, however the names and values were typed."""
        name, board = edition_named(edition), board or Board()
        typed = dict(read_switch(*pair) for pair in (switches or {}).items())
        values: dict[str, Any] = _DEFAULTS | EDITIONS[name]
        values |= {key: value for key, value in typed.items() if key in DECLARED}
        handicaps = []
        for key in sorted(typed.keys() - DECLARED):
            colour, _, switch = key.partition(".")
            board.seat(colour)
            if typed[key] != values[switch]:
                handicaps.append((key, typed[key]))
        return cls(edition=name, board=board, handicaps=tuple(handicaps), **values)

    @classmethod
    def fitting(cls, edition: str, switches: Mapping[str, object], board: Board) -> "Rules":
        """The same, but leaving out each switch that cannot go with what comes before it."""
        typed = dict(read_switch(*pair) for pair in switches.items())
        kept = {key: value for key, value in typed.items() if value == _DEFAULTS.get(key)}
        rules = cls.of(edition, kept, board)
        for key in [key for key in typed if key not in kept]:
            with suppress(RulesError):
                rules = cls.of(edition, kept | {key: typed[key]}, board)
                kept[key] = typed[key]
        return rules

    @classmethod
    def parse(cls, text: str, board: Board | None = None) -> "Rules":
        """Read `hasbro finish=easy bump_bonus`, where a switch that stands alone is turned on.

        The edition may be left out, for the board's first.
        """
        words = "=".join(part.strip() for part in text.split("=")).replace(",", " ").split()
        named = words and _stands_for_an_edition(words[0])
        edition = words.pop(0) if named else editions_for(board or Board())[0]
        parts = (word.partition("=") for word in words)
        return cls.of(
            edition, {name: value if sign else "true" for name, sign, value in parts}, board
        )

    @property
    def switches(self) -> dict[str, Value]:
        """Every one, and then any handicaps."""
        return {name: getattr(self, name) for name in DECLARED} | dict(self.handicaps)

    @property
    def house_rules(self) -> dict[str, Value]:
        """The switches that differ from the edition's, for everyone."""
        plain = _DEFAULTS | EDITIONS[self.edition]
        return {name: getattr(self, name) for name in plain if getattr(self, name) != plain[name]}

    def __str__(self) -> str:
        changes = (*self.house_rules.items(), *self.handicaps)
        return " ".join([self.edition, *(written(*change) for change in changes)])

    @property
    def headache(self) -> bool:
        """For the rules alone. Everything else asks about what follows from it, below."""
        return self.edition == "headache"

    @property
    def terms(self) -> traits.Terms:
        return traits.HEADACHE if self.headache else traits.TROUBLE

    @property
    def symbol_die(self) -> traits.SymbolDie | None:
        if self.power_die:
            return traits.SymbolDie("symbol", self.board.symbols, "again", ("shield",))
        return traits.RED_DOT_DIE if self.headache else None

    @cached_property
    def safe_holes(self) -> int:
        """The track holes where no move can end on a peg."""
        board = self.board
        safe = board.forks or (*map(board.start, board.seats), *board.xx)
        return mask(safe) if self.headache else 0

    def is_lucky(self, dice: Sequence[int]) -> bool:
        """Whether such a roll earns another pop, as a rule."""
        return dice[0] == dice[1] if len(dice) == 2 else dice[0] == 6 and not self.headache

    @property
    def partnered(self) -> bool:
        """Whether opposite colours are on one side."""
        return self.two_colours or self.teams

    @property
    def fewest_colours(self) -> int:
        return 4 if self.partnered else 2

    def _for_seat(self, name: str, seat: int) -> Value:
        own = dict(self.handicaps).get(f"{self.board.colours[seat]}.{name}")
        return getattr(self, name) if own is None else own

    def goal_of(self, seat: int) -> int:
        """How many pegs a seat needs in FINISH, if it has lost none."""
        goal = self._for_seat("goal", seat)
        return self.board.pegs if goal == "all" else min(int(goal), self.board.pegs)

    def with_goals_at_most(self, most: int) -> "Rules":
        """For a game in which some colour has only that many pegs."""
        if self.headache or all(self.goal_of(seat) <= most for seat in self.board.seats):
            return self
        switches = self.switches
        for key, goal in switches.items():
            if key.rpartition(".")[2] == "goal" and (goal == "all" or int(goal) > most):
                switches[key] = str(most)
        return Rules.of(self.edition, switches, self.board)

    @cached_property
    def head_starts(self) -> tuple[int, ...]:
        """For each seat, its START as a set if it begins with a peg there."""
        board = self.board
        return tuple(bool(self._for_seat("head_start", n)) << board.start(n) for n in board.seats)


DECLARED: dict[str, Switch] = {
    one.name: note
    for one in fields(Rules)
    for note in get_args(one.type)
    if isinstance(note, Switch)
}
SWITCHES: dict[str, tuple[Value, ...]] = {name: one.values for name, one in DECLARED.items()}
_DEFAULTS: dict[str, Value] = {name: getattr(Rules, name) for name in DECLARED}
FIRST_EDITIONS, FIRST_SWITCHES = list(EDITIONS)[:5], list(DECLARED)[:11]
"""Those that every release knows."""
HANDICAPS = [name for name, switch in DECLARED.items() if switch.handicap]


def switches_for(board: Board) -> dict[str, Switch]:
    """The switches that can be changed on this board."""
    return {name: switch for name, switch in DECLARED.items() if switch.fits(board)}


@lru_cache(maxsize=4)
def editions_for(board: Board) -> tuple[str, ...]:
    """Those that can be played on this board. The first is its default."""
    found = []
    for edition in EDITIONS:
        with suppress(RulesError):
            found.append(Rules.of(edition, board=board).edition)
    return tuple(found)


def _stands_for_an_edition(word: str) -> bool:
    """So does a word that is neither an edition nor a switch, so that the error lists editions."""
    name = word.lower().replace("-", "_").replace("color", "colour").rpartition(".")[2]
    return "=" not in word and (name not in DECLARED or name.replace("_", "-") in EDITIONS)


def edition_named(typed: str) -> str:
    name = typed.lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name not in EDITIONS:
        raise RulesError(f"{typed[:20]!r} is not an edition; use {', '.join(EDITIONS)}")
    return name


def switch_named(typed_name: str) -> str:
    """It may begin with a colour, for a handicap."""
    key = typed_name.lower().replace("-", "_").replace("color", "colour")
    colour, dot, name = key.rpartition(".")
    if name not in DECLARED or (dot and colour not in COLOURS):
        raise RulesError(
            f"{typed_name[:20]!r} is not a switch; use {', '.join(DECLARED)}, or for one colour "
            f"{' or '.join(f'red.{name}' for name in HANDICAPS)}"
        )
    if dot and name not in HANDICAPS:
        raise RulesError(f"{name} cannot be set for one colour; only {' and '.join(HANDICAPS)} can")
    return key


def read_switch(typed_name: str, typed_value: object) -> tuple[str, Value]:
    key = switch_named(typed_name)
    return key, DECLARED[key.rpartition(".")[2]].read(key, typed_value)
