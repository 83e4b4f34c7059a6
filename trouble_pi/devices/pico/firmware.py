"""The files that go on a Pico."""

from pathlib import Path

from ... import layout
from ..hardware import Hardware
from ..wiring import Wiring

_PACKAGE = Path(__file__).parents[2]
_RING_PIXELS = 12


def folder() -> Path:
    """Inside the package in a wheel, and beside it in a clone."""
    inside = _PACKAGE / "firmware"
    return inside if inside.is_dir() else _PACKAGE.parent / "firmware"


def files(hardware: Hardware, wiring: Wiring, current_ma: int) -> dict[str, str]:
    """Each file's text by its path on the Pico, with main.py last."""
    settings = {
        "ROW_PINS": layout.PICO_ROW_PINS,
        "COLUMN_PINS": layout.PICO_COLUMN_PINS,
        "DOME_PIN": layout.PICO_DOME_PIN,
        "PIXEL_PIN": layout.PICO_PIXEL_PIN,
        "BUZZER_PIN": layout.PICO_BUZZER_PIN,
        "SETTLE_US": hardware.settle_us,
        "PIXEL_COUNT": layout.PIXEL_COUNT,
        "PIXEL_BYTES": len(hardware.pixel_order),
        "RING": wiring.pixels[-_RING_PIXELS:],
        "CAP_MA": current_ma,
    }
    root = folder()
    found = {"trouble/settings.py": "".join(f"{k} = {v!r}\n" for k, v in settings.items())}
    for path in (*sorted(root.glob("trouble/*.py")), root / "main.py"):
        found[path.relative_to(root).as_posix()] = path.read_text(encoding="utf-8")
    return found
