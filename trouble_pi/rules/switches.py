"""Which rules a game is played by: an edition, and the switches that are set on top of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..boards import COLOURS, HOLE_LIMIT, SYMBOLS, Board
from ..common.bits import mask
from ..common.errors import RulesError
from ..words import Message

Value = str | bool
ANOTHER_TURN = ("again", "dot")
EVERY_SYMBOL = (*SYMBOLS, "dot")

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
    "maedn": {"must_enter": True, "clear_start": True, "head_start": True},
    "kimble": {"may_pass": True},
}
_ALIASES = {"frustration": "classic"}
_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_COUNTS = [str(count) for count in range(1, HOLE_LIMIT // 4)]

_CLASHES = (
    ("entry", "one", "one_does_both"),
    *((f"finish={way}", "one", "one_is_needed") for way in ("in-order", "bounce")),
    ("teams", "two_colours", "four_or_two"),
    ("teams", "play_on", "nobody_to_race"),
    ("two_dice", "one", "one_ends_turn"),
    ("two_dice", "sixes", "double_earns"),
    ("two_dice", "power_die", "one_shield"),
    *(
        (name, "headache", "any_pop")
        for name in ("one", "entry", "tries", "must_enter", "clear_start")
    ),
    ("sixes", "headache", "six_earns_nothing"),
    *((name, "headache", "no_finish") for name in ("finish", "goal")),
    *((name, "headache", "safe_holes") for name in ("double_trouble", "safe_start")),
    ("never_bumped", "headache", "never_out"),
    ("warp", "headache", "warp_leads_nowhere"),
    *((name, "headache", "not_a_race") for name in ("two_colours", "teams", "play_on")),
    *((name, "headache", "red_dot") for name in ("power_die", "two_dice")),
)
"""Mixes that make no sense, and why. A name alone stands for any value but its default."""


class Clash(RulesError):
    def __init__(self, one: str, other: Message | str, why: Message) -> None:
        super().__init__(Message("refusal.clash", one=one, other=other, why=why))
        self.why = why


class Switch(NamedTuple):
    """One house rule. The catalogue has its label, its help and its values' labels."""

    values: tuple[Value, ...]
    """The first is its default."""
    colours: int = 2
    """How many colours the board must have for it to be changed."""
    counts: bool = False
    """Whether any number of pegs is a value too."""
    handicap: Mapping[Value, int] | None = None
    """If it can be set for one colour, as `red.goal`: the percentage of games that such a colour
    wins with each value, among four `tips` players of `classic`."""


def _switch(*choices: str, **traits: Any) -> Any:
    """With no choices it is off or on."""
    switch = Switch(choices or (False, True), **traits)
    return field(default=switch.values[0], metadata={"switch": switch})


class SymbolDie(NamedTuple):
    """A die that pops beside the number."""

    stream: str
    """Its name in the committed rolls."""
    faces: tuple[str, ...]
    again: str
    """Its symbol for another turn."""
    others: tuple[str, ...] = ()
    """The rest that such a die can have, besides the blank."""

    def nearest(self, symbol: str) -> str:
        """What it shows when it is loaded with any die's symbol."""
        if symbol in ANOTHER_TURN:
            return self.again
        return symbol if symbol in self.others else "blank"


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Each switch is declared here and nowhere else. A mix that makes no sense cannot be made.

    A default must be the game as it was before that switch existed, since that is how a stored game
    without it is replayed.
    """

    board: Board = field(default_factory=Board)
    edition: str = "classic"
    one: str = _switch("move", "free-entry")
    sixes: str = _switch("unlimited", "once", "third-forfeits")
    finish: str = _switch(
        "exact",
        "easy",
        "any",
        "in-order",
        "bounce",
        handicap={"easy": 29, "any": 34, "in-order": 9, "bounce": 25},
    )
    first: str = _switch("roll-off", "chosen")
    double_trouble: bool = _switch()
    warp: bool = _switch()
    bump_bonus: bool = _switch()
    two_colours: bool = _switch(colours=4)
    play_on: bool = _switch()
    power_die: bool = _switch()
    dots: bool = _switch()
    tries: str = _switch("one", "three", handicap={"three": 48})
    entry: str = _switch("six", "one-or-six", handicap={"one-or-six": 48})
    head_start: bool = _switch(handicap={True: 31})
    goal: str = _switch("all", "1", "2", "3", counts=True, handicap={"1": 95, "2": 77, "3": 53})
    teams: bool = _switch(colours=4)
    two_dice: bool = _switch()
    must_enter: bool = _switch()
    clear_start: bool = _switch()
    must_bump: bool = _switch()
    safe_start: bool = _switch()
    never_bumped: bool = _switch(handicap={True: 84})
    may_pass: bool = _switch()
    handicaps: tuple[tuple[str, Value], ...] = ()
    """Switches that differ for one colour, as `("red.goal", "2")`."""

    def __post_init__(self) -> None:
        board = self.board
        changed = {n: v for n, v in self.switches.items() if v != _DEFAULTS[n.rpartition(".")[2]]}
        for name in changed.keys() & SWITCHES:
            if len(board.colours) < SWITCHES[name].colours:
                raise RulesError(
                    f"{name} needs {SWITCHES[name].colours} colours, and the {board.title} "
                    f"board has {len(board.colours)}; leave it out"
                )
        chosen = {}
        for key, value in changed.items():
            name = key.rpartition(".")[2]
            chosen[name] = chosen[written(name, value)] = written(key, value)
        if self.headache:
            chosen["headache"] = "the headache edition"
        for one, other, why in _CLASHES:
            if one in chosen and other in chosen:
                raise Clash(chosen[one], chosen[other], Message(f"clash.{why}"))
        if self._could_jam:
            raise Clash(chosen["never_bumped"], Message("clash.this_board"), Message("clash.jam"))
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

    @property
    def _could_jam(self) -> bool:
        """Pegs that cannot be landed on may fill a short track. This keeps a third of it open."""
        board, safe = self.board, self.seats_with("never_bumped")
        walls = {*safe, *map(self.partner, safe)}
        barred = sum(board.pegs if seat in walls else self.safe_start for seat in board.seats)
        return len(safe) > 1 and 3 * (barred + self.warp * len(board.warps)) > 2 * board.track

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
        values |= {key: value for key, value in typed.items() if key in SWITCHES}
        handicaps = []
        for key in sorted(typed.keys() - SWITCHES):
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
        """Read `hasbro finish=easy bump_bonus`. With no edition, it is the board's first."""
        words = words_of(text)
        named = words and _stands_for_an_edition(words[0])
        edition = words.pop(0) if named else editions_for(board or Board())[0]
        return cls.of(edition, switches_in(words), board)

    @property
    def switches(self) -> dict[str, Value]:
        """Every one, and then any handicaps."""
        return {name: getattr(self, name) for name in SWITCHES} | dict(self.handicaps)

    @property
    def house_rules(self) -> dict[str, Value]:
        """The switches that differ from the edition's, for everyone."""
        plain = _DEFAULTS | EDITIONS[self.edition]
        return {name: getattr(self, name) for name in plain if getattr(self, name) != plain[name]}

    @property
    def without_handicaps(self) -> "Rules":
        return replace(self, handicaps=())

    def __str__(self) -> str:
        changes = (*self.house_rules.items(), *self.handicaps)
        return " ".join([self.edition, *(written(*change) for change in changes)])

    # What follows from the switches

    @cached_property
    def headache(self) -> bool:
        """For the rules alone. Everything else asks about what follows from it."""
        return self.edition == "headache"

    @property
    def is_a_race(self) -> bool:
        """Whether it is won in FINISH."""
        return not self.headache

    @property
    def taking(self) -> str:
        """The game's own word for landing on a rival."""
        return "capture" if self.headache else "bump"

    @property
    def symbol_die(self) -> SymbolDie | None:
        if self.power_die:
            return SymbolDie("symbol", self.board.symbols, "again", ("shield",))
        return SymbolDie("dot", ("dot", *["blank"] * 5), "dot") if self.headache else None

    def holes_for(self, seat: int) -> int:
        """Where its pegs can be, outside HOME."""
        return self.board.track_holes | (0 if self.headache else self.board.finish_holes[seat])

    @cached_property
    def safe_holes(self) -> int:
        """The track holes where no move can end on a peg."""
        board = self.board
        safe = board.forks or (*map(board.start, board.seats), *board.xx)
        return mask(safe) if self.headache else 0

    # Who is on whose side

    @property
    def partnered(self) -> bool:
        """Whether opposite colours are on one side."""
        return self.two_colours or self.teams

    @property
    def fewest_colours(self) -> int:
        return 4 if self.partnered else 2

    def partner(self, seat: int) -> int:
        """The other colour of its side; or itself, if it has none."""
        return (seat + 2) % 4 if self.partnered else seat

    def side(self, seat: int) -> int:
        """Those who win together are known by their first seat."""
        return min(seat, self.partner(seat))

    def player(self, seat: int) -> int:
        """So is whoever takes the turns of two colours."""
        return self.side(seat) if self.two_colours else seat

    def seats_of(self, player: int) -> tuple[int, ...]:
        return (player, self.partner(player)) if self.two_colours else (player,)

    # What can differ for one colour

    @cached_property
    def own(self) -> tuple[dict[str, Value], ...]:
        """For each seat, the switches that its pegs play by."""
        every = self.switches
        return tuple(
            {name: every.get(f"{colour}.{name}", every[name]) for name in SWITCHES}
            for colour in self.board.colours
        )

    def seats_with(self, name: str, value: Value = True) -> list[int]:
        return [seat for seat in self.board.seats if self.own[seat][name] == value]

    @cached_property
    def three_tries(self) -> tuple[bool, ...]:
        """For each player. One who pops for two colours has the handicap of either."""
        tries = ({self.own[seat]["tries"] for seat in self.seats_of(n)} for n in self.board.seats)
        return tuple((own - {self.tries} or own) == {"three"} for own in tries)

    def goal_of(self, seat: int) -> int:
        """How many pegs a seat needs in FINISH, if it has lost none."""
        goal = self.own[seat]["goal"]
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
        return tuple(
            1 << self.board.start(seat) if self.own[seat]["head_start"] else 0
            for seat in self.board.seats
        )


SWITCHES: dict[str, Switch] = {
    one.name: one.metadata["switch"] for one in fields(Rules) if one.metadata
}
_DEFAULTS = {name: switch.values[0] for name, switch in SWITCHES.items()}
HANDICAPS = [name for name, switch in SWITCHES.items() if switch.handicap]


def switches_for(board: Board) -> dict[str, Switch]:
    """The switches that can be changed on this board."""
    return {name: one for name, one in SWITCHES.items() if len(board.colours) >= one.colours}


@lru_cache(maxsize=4)
def editions_for(board: Board) -> tuple[str, ...]:
    """Those that can be played on this board. The first is its default."""
    found = ["maedn"] if board.title == "maedn" and board.lane else []
    for edition in EDITIONS:
        with suppress(RulesError):
            found.append(Rules.of(edition, board=board).edition)
    return tuple(dict.fromkeys(found))


# Reading what was typed


def words_of(text: str) -> list[str]:
    return "=".join(part.strip() for part in text.split("=")).replace(",", " ").split()


def switches_in(words: list[str]) -> dict[str, Value]:
    """As they were typed. A switch that stands alone is turned on."""
    parts = (word.partition("=") for word in words)
    return {name: value if sign else "true" for name, sign, value in parts}


def _stands_for_an_edition(word: str) -> bool:
    """So does a word that is neither an edition nor a switch, so that the error lists editions."""
    name = word.lower().replace("-", "_").replace("color", "colour").rpartition(".")[2]
    return "=" not in word and (name not in SWITCHES or name.replace("_", "-") in EDITIONS)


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
    if name not in SWITCHES or (dot and colour not in COLOURS):
        raise RulesError(
            f"{typed_name[:20]!r} is not a switch; use {', '.join(SWITCHES)}, or for one colour "
            f"{', '.join(f'red.{name}' for name in HANDICAPS)}"
        )
    if dot and name not in HANDICAPS:
        raise RulesError(f"{name} cannot be set for one colour; only {', '.join(HANDICAPS)} can")
    return key


def read_switch(typed_name: str, typed_value: object) -> tuple[str, Value]:
    key = switch_named(typed_name)
    switch = SWITCHES[key.rpartition(".")[2]]
    word = str(typed_value).strip().lower().replace("_", "-")
    value = _TRUTHS.get(word, word)
    if value not in switch.values and not (switch.counts and value in _COUNTS):
        allowed = " or ".join(str(choice).lower() for choice in switch.values)
        if switch.counts:
            allowed = f"{switch.values[0]}, or a number of pegs from 1 to {_COUNTS[-1]}"
        raise RulesError(f"{key} cannot be {word[:20]!r}; use {allowed}")
    return key, value


def written(name: str, value: Value) -> str:
    return f"{name}={str(value).lower()}"
