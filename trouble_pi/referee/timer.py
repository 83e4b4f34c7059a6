"""The time, and the earliest moment at which anything is waiting for it."""

from math import inf


class Timer:
    def __init__(self, now: float) -> None:
        self.now = now
        self.due = now

    def begin(self, now: float) -> None:
        self.now = max(self.now, now)
        self.due = inf

    def reached(self, when: float) -> bool:
        """Whether that time has come. If not, the table will be looked at again then."""
        if self.now >= when:
            return True
        self.due = min(self.due, when)
        return False
