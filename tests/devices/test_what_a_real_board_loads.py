import subprocess
import sys

CHECK = """
import sys
from trouble_pi import config, web
from trouble_pi.cli import calibrate, doctor, run, selftest
from trouble_pi.devices.gpio import header, pi
from trouble_pi.devices.pico import driver
from trouble_pi.web import server
built = config.load()
built.hardware.sensors.reed_test(built.wiring.reeds, built.board.names, 4)
print([n for n in sys.modules if n.startswith("trouble_pi.sim") or n.endswith(".simulated")])
"""


def test_the_commands_of_a_real_board_load_nothing_of_the_simulator():
    assert subprocess.check_output([sys.executable, "-c", CHECK], text=True) == "[]\n"
