"""A position, as a value."""

from typing import Any, NamedTuple

NOBODY = -1


class Extra(NamedTuple):
    """What only some rules have to remember."""

    missed: int = 0
    """Under `tries=three`, the pops that whoever is to pop has just missed."""
    dice: tuple[int, ...] = ()
    """With two dice, the numbers that the next move may use."""
    moved: int = 0
    """The hole of the peg that has used one of them, as a set. If there is one, a move is due."""
    again: bool = False
    """Whether that first move, or a double, has earned another pop."""
    captured: tuple[int, ...] = ()
    """A seat once for each peg of its own that is in HOME for good."""


_NOTHING = Extra()


class State(NamedTuple):
    """A position between pops. A player is known by the first seat that they play."""

    pegs: tuple[int, ...]
    """For each seat, the set of holes that its pegs fill outside HOME."""
    turn: int
    """Who pops next; NOBODY once the game is over."""
    earned: bool = False
    """Whether a 6, or a double, earned this pop."""
    shield: int = 0
    """The shielded peg's hole, as a set."""
    entries: tuple[int, ...] = ()
    """Players who still have a free entry."""
    places: tuple[int, ...] = ()

    @property
    def extra(self) -> Extra:
        return _NOTHING

    def having(self, **extra: Any) -> "State":
        """With these fields of its `extra` changed."""
        return _with(self, self.extra._replace(**extra))

    def passed_to(self, player: int) -> "State":
        """At the beginning of that player's turn."""
        passed = State(self.pegs, player, False, self.shield, self.entries, self.places)
        return _with(passed, Extra(captured=self.extra.captured))


class _StateWithExtra(State):
    """Callers may unpack a state into six, so the rest is kept beside the tuple and not in it."""

    extra: Extra = _NOTHING

    def _replace(self, **changes: Any) -> State:  # type: ignore[override]
        return _with(State(*self)._replace(**changes), self.extra)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (*self, self.extra) == (*other, other.extra)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.extra))

    def __repr__(self) -> str:
        return f"{State(*self)} with {self.extra}"


def _with(state: State, extra: Extra) -> State:
    if extra == _NOTHING:
        return tuple.__new__(State, state)
    made = tuple.__new__(_StateWithExtra, state)
    made.extra = extra
    return made
