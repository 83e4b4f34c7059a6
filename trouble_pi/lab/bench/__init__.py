"""`trouble-pi bench`: a row of its results, and what the processes under measurement share.

Each such process is a module of its own, so that it loads only what a board would.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from ...config import Config, load


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def met(self) -> bool:
        too_high = self.most is not None and self.value > self.most
        return not too_high and not (self.least is not None and self.value < self.least)


def config(port: int, folder: Path) -> Config:
    """With the companion and an expert. It is a file, since reading one costs time and memory."""
    path = folder / "config.toml"
    path.write_text(f'seats.blue = "expert"\ncompanion.port = {port}', encoding="utf-8")
    return load(path)


def megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "linux":
        # getrusage would count what the parent held before this process was started.
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
