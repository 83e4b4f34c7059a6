"""What `watch` sees, as a grid that redraws itself in a terminal."""

from collections import deque

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from .watch import Contact, Sight

_KEY = "● closed   ✓ has closed   · not yet"


class Screen:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=6)

    def drawn(self, sight: Sight) -> Group:
        cells = Columns(map(_cell, sight.contacts), equal=True, padding=(0, 2))
        problem = Text(sight.problem or "", "bold yellow")
        return Group(cells, Text(_KEY, "dim"), problem, *map(Text, list(self.lines)))


def _cell(contact: Contact) -> Text:
    mark, style = ("✓", "green") if contact.closings else ("·", "dim")
    if contact.closed:
        mark, style = "●", "bold reverse"
    return Text(f"{mark} {contact.name or '?':<4}", style)
