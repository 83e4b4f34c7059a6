"""Editions, and the switches that can be set on top of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, NamedTuple, get_args

from ..boards import Board
from ..errors import RulesError


class Switch(NamedTuple):
    """What the configuration, the scripts, the store and the pages need to know of a switch."""

    label: str
    help: str
    choices: Mapping[str, str] = {}
    """Each value with its label. A switch with none is on or off."""
    colours: int = 2
    """How many colours the board must have for it to be changed."""

    @property
    def values(self) -> tuple[str | bool, ...]:
        return tuple(self.choices) or (False, True)

    def fits(self, board: Board) -> bool:
        return len(board.colours) >= self.colours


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
}
_ALIASES = {"frustration": "classic", "kimble": "classic"}
_TRUTHS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


@dataclass(frozen=True)
class Rules:
    """Each switch is declared here and nowhere else.

    Its default must be the game as it was before the switch existed, since that is how a stored
    game without it is replayed. A new one goes below `board`: callers may pass these by position.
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

    @classmethod
    def of(
        cls,
        edition: str = "classic",
        switches: Mapping[str, object] | None = None,
        board: Board | None = None,
    ) -> "Rules":
        """An edition with switches on top, however the names and values were typed."""
        name = edition.lower().replace("_", "-")
        name = _ALIASES.get(name, name)
        if name not in EDITIONS:
            raise RulesError(f"{edition[:20]!r} is not an edition; use {', '.join(EDITIONS)}")
        values = dict(EDITIONS[name])
        values.update(_switch(*pair) for pair in (switches or {}).items())
        rules = cls(edition=name, board=board or Board(), **values)
        for key, value in values.items():
            if value != getattr(cls, key) and not DECLARED[key].fits(rules.board):
                raise RulesError(
                    f"{key} needs {DECLARED[key].colours} colours, and the {rules.board.title} "
                    f"board has {len(rules.board.colours)}; leave it out"
                )
        return rules

    @classmethod
    def parse(cls, text: str, board: Board | None = None) -> "Rules":
        """Read `hasbro bump_bonus=true`. The edition may be left out, for classic."""
        words = "=".join(part.strip() for part in text.split("=")).replace(",", " ").split()
        edition = words.pop(0) if words and "=" not in words[0] else "classic"
        for word in words:
            if "=" not in word:
                raise RulesError(f"{word[:20]!r} is not a switch; write one as finish=easy")
        return cls.of(edition, dict(word.split("=", 1) for word in words), board)

    @property
    def switches(self) -> dict[str, str | bool]:
        return {name: getattr(self, name) for name in SWITCHES}

    @property
    def house_rules(self) -> dict[str, str | bool]:
        """The switches that differ from the edition's."""
        plain = replace(Rules(board=self.board), **EDITIONS[self.edition]).switches
        return {name: value for name, value in self.switches.items() if value != plain[name]}

    @property
    def fewest_colours(self) -> int:
        return 4 if self.two_colours else 2

    def __str__(self) -> str:
        changes = (f"{name}={str(value).lower()}" for name, value in self.house_rules.items())
        return " ".join([self.edition, *changes])


DECLARED: dict[str, Switch] = {
    one.name: note
    for one in fields(Rules)
    for note in get_args(one.type)
    if isinstance(note, Switch)
}
SWITCHES: dict[str, tuple[str | bool, ...]] = {name: one.values for name, one in DECLARED.items()}


def switches_for(board: Board) -> dict[str, Switch]:
    """The switches that can be changed on this board."""
    return {name: switch for name, switch in DECLARED.items() if switch.fits(board)}


def _switch(typed_name: str, typed_value: object) -> tuple[str, str | bool]:
    name = typed_name.lower().replace("-", "_").replace("color", "colour")
    if name not in SWITCHES:
        raise RulesError(f"{typed_name[:20]!r} is not a switch; use {', '.join(SWITCHES)}")
    word = str(typed_value).lower().replace("_", "-")
    value = _TRUTHS.get(word, word)
    if value not in SWITCHES[name]:
        allowed = " or ".join(str(choice).lower() for choice in SWITCHES[name])
        raise RulesError(f"{name} cannot be {word[:20]!r}; use {allowed}")
    return name, value
