"""What happens at the board, as hooks and the live feed are told of it. See docs/extending.md."""

from .game.events import Bumped, Event, Left, Moved, Popped, Started, Turn, Withdrawn, Won

__all__ = ["Bumped", "Event", "Left", "Moved", "Popped", "Started", "Turn", "Withdrawn", "Won"]
