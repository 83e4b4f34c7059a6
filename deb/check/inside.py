"""Run by the package's arm64 Python, in an empty folder, with the folder of its libraries."""

import ctypes
import importlib
import importlib.util
import os
import platform
import sys
from pathlib import Path

from trouble_pi.common.errors import Problem
from trouble_pi.devices.gpio import pi

site = Path(sys.argv[1])
assert platform.machine() == "aarch64"
assert Path(pi.__file__).is_relative_to(site), pi.__file__

# The service cannot write byte code, so any that is stale would be compiled at every start.
for source in site.rglob("*.py"):
    header = Path(importlib.util.cache_from_source(str(source))).read_bytes()[:12]
    changed = int(source.stat().st_mtime).to_bytes(4, "little")
    assert header == importlib.util.MAGIC_NUMBER + bytes(4) + changed, source

# The real lgpio, which finds no pins here, must say so plainly and leave nothing behind.
pi.gpio_chip = lambda root: 99  # type: ignore[assignment, misc]
try:
    pi.open_factory("lgpio")
except Problem as problem:
    assert "cannot use the GPIO pins" in str(problem), problem
else:
    sys.exit("there should be no such chip")
assert sys.modules["lgpio"]._notify_thread.is_alive()
assert not any(Path().iterdir()), list(Path().iterdir())

compiled = {
    ".".join(path.relative_to(site).parts).partition(".cpython")[0]: path
    for path in site.rglob("*.cpython-*.so")
}
assert {"RPi._GPIO", "_rpi_ws281x", "_lgpio", "gpiod._ext", "msgspec._core"} <= compiled.keys()
for name in compiled:
    try:
        importlib.import_module(name)
    except RuntimeError as error:
        # Its own C code says this, so it has loaded.
        assert name == "RPi._GPIO" and "only be run on a Raspberry Pi" in str(error), error

pixels = ctypes.CDLL(str(compiled["_rpi_ws281x"]), os.RTLD_NOW)
assert pixels.rpi_hw_detect and pixels.ws2811_render
print(f"Python {platform.python_version()}: {len(compiled)} compiled modules load")
