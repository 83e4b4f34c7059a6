"""The one optional configuration file, on top of a board file."""

from .file import (
    SYSTEM_PATH,
    Config,
    find,
    for_board,
    keys_in,
    load,
    names_a_board,
    parse,
    template,
)

__all__ = [
    "SYSTEM_PATH",
    "Config",
    "find",
    "for_board",
    "keys_in",
    "load",
    "names_a_board",
    "parse",
    "template",
]
