"""Declaring a key of a TOML file: its type, its default and what it is for."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from .errors import Problem


class Key(NamedTuple):
    kind: Any
    default: Any
    about: object
    """What it is for, as anything that `str` can word."""
    allowed: str
    """What to write, as the end of a sentence that begins "use"."""
    keeps_case: bool = False


Keys = dict[str, Key]
"""By dotted name in lower case, such as `light.brightness`."""
Values = Mapping[str, Any]
"""Checked values, by the same names."""


def choice(default: str, about: object, choices: Iterable[str]) -> Key:
    words = tuple(choices)
    return Key(Literal[words], default, about, "one of " + ", ".join(f'"{word}"' for word in words))


def flag(default: bool, about: object) -> Key:
    return Key(bool, default, about, "true or false")


def within(low: float, high: float) -> Any:
    """The type of the numbers in a range; whole ones, if `low` is."""
    return Annotated[type(low), Meta(ge=low, le=high)]


def number(default: float, about: str, low: float, high: float) -> Key:
    whole = "a whole number" if isinstance(low, int) else "a number"
    return Key(within(low, high), default, about, f"{whole} from {low:g} to {high:g}")


def all_different(uses: Iterable[tuple[str, str]], cure: str) -> None:
    """Each use is a key, and the thing that it claims."""
    users: dict[str, str] = {}
    for key, thing in uses:
        if users.get(thing) == key:
            raise Problem(f"{key} has {thing} twice; {cure}.")
        if thing in users:
            raise Problem(f"{users[thing]} and {key} both have {thing}; {cure}.")
        users[thing] = key
