"""The Raspberry Pis that can run a board, and what each needs of its core clock."""

import re
from pathlib import Path
from typing import NamedTuple


class Family(NamedTuple):
    pattern: str
    section: str
    """What config.txt calls it."""
    clock: dict[str, str]
    """SPI follows the core clock, so the pixels need one that never changes."""


ZERO_2 = Family("Zero 2", "pi02", {"core_freq": "250"})
PI_3 = Family("(Compute Module )?3", "pi3", {"core_freq": "250"})
PI_4 = Family("(Compute Module )?4", "pi4", {"core_freq": "500", "core_freq_min": "500"})
PI_5 = Family("(Compute Module )?5", "pi5", {})
SUPPORTED = "a Raspberry Pi Zero 2 W, 3, 4 or 5"


def model(root: Path = Path("/")) -> str | None:
    """The Raspberry Pi's name for itself, or None on any other computer."""
    try:
        name = (root / "proc/device-tree/model").read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return name if name.startswith("Raspberry Pi") else None


def family(name: str) -> Family | None:
    families = (ZERO_2, PI_3, PI_4, PI_5)
    return next((one for one in families if re.match(f"Raspberry Pi {one.pattern}", name)), None)
