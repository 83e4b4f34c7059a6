"""The errors that a person is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class Problem(Exception):
    """Something the user can put right. The message names the cause and the cure."""


class RulesError(ValueError):
    """A board, name, switch, position or move that the rules do not allow."""


class Impossible(Problem, ValueError):
    """A Problem that a user's own program may meet, and so is what Python leads them to expect."""


@contextmanager
def as_value_errors() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise Impossible(*problem.args) from None
