"""What the processes under measurement share."""

import sys
from pathlib import Path

from ..config import Config, parse


def config(port: int) -> Config:
    """Everything on: the companion, and the expert in blue's seat."""
    return parse(f'seats.blue = "expert"\ncompanion.port = {port}')


def megabytes() -> float:
    """The most memory that this process has held."""
    if sys.platform == "linux":
        # getrusage would count what the parent held before this process was started.
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
