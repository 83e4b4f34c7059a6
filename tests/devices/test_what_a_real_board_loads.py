import subprocess
import sys

CHECK = """
import sys
from trouble_pi import config, web
from trouble_pi.cli import calibrate, doctor, run, selftest
from trouble_pi.devices.gpio import header, pi
from trouble_pi.devices.pico import driver
from trouble_pi.web import server
PRETENCE = ".simulated", "trouble_pi.testing", "pytest"
assert config.load().hardware.sensors.reed_test
print([n for n in sys.modules if n.startswith("trouble_pi.sim") or n.endswith(PRETENCE)])
"""


def test_the_commands_of_a_real_board_load_nothing_of_the_simulator():
    assert subprocess.check_output([sys.executable, "-c", CHECK], text=True) == "[]\n"


def test_starting_loads_nothing_that_only_backups_or_pages_need():
    check = "import sys, trouble_pi.cli.run; print({'zipfile', 'aiohttp', 'ssl'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_the_companion_loads_no_tls():
    check = (
        "import sys, trouble_pi.web as web; web._load_aiohttp_without_tls();"
        "import trouble_pi.web.server; print('_ssl' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"
