"""Debouncing, for every back end. This file also runs on the Pico, so it imports nothing."""


def debounce(seen: int, believed: int, unsure: int) -> tuple[int, int]:
    """Believe a contact's change once two scans in a row agree on it.

    Each argument has a bit for each contact. Returns the next `believed` and `unsure`.
    """
    differs = seen ^ believed
    sure = differs & unsure
    return believed ^ sure, differs ^ sure
