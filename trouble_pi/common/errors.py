"""The errors that a person is meant to read."""


class Problem(Exception):
    """Something the user can put right. The message names the cause and the cure."""


class RulesError(ValueError):
    """A board, name, switch, position or move that the rules do not allow."""
