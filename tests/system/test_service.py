import os
import signal

import pytest

from trouble_pi import config
from trouble_pi.cli import calibrate, main, selftest
from trouble_pi.common.errors import Problem
from trouble_pi.sim.maker import FaultyBoard
from trouble_pi.system import service


@pytest.mark.parametrize("state", ["active", "activating"])
def test_a_paused_service_starts_again_even_after_an_error(systemd, state):
    systemd.state.write_text(f"{state}\n")
    with pytest.raises(KeyboardInterrupt), service.paused():
        assert systemd.done == ["stop"]
        raise KeyboardInterrupt
    assert systemd.done == ["stop", "start"]


def test_a_paused_service_starts_again_when_the_terminal_hangs_up(systemd):
    before = signal.getsignal(signal.SIGHUP)
    with pytest.raises(SystemExit), service.paused():
        os.kill(os.getpid(), signal.SIGHUP)
    assert systemd.done == ["stop", "start"] and signal.getsignal(signal.SIGHUP) == before


def test_a_stopped_service_stays_stopped(systemd):
    systemd.state.write_text("inactive\n")
    with service.paused():
        pass
    assert systemd.done == []


def test_nothing_is_paused_where_nothing_is_installed(systemd, monkeypatch, tmp_path):
    monkeypatch.setattr(service, "UNIT_PATH", tmp_path / "absent")
    with service.paused():
        pass
    assert systemd.done == []


def test_pausing_without_the_right_says_to_use_sudo(systemd):
    systemd.refuses.touch()
    with pytest.raises(Problem, match=r"Access denied.*sudo"), service.paused():
        pass


def test_calibrating_an_installed_board_writes_its_file_while_it_is_paused(
    systemd, monkeypatch, tmp_path
):
    installed = tmp_path / "etc/config.toml"
    for module in (config, config.file):
        monkeypatch.setattr(module, "SYSTEM_PATH", installed)
    faulty = FaultyBoard(config.load(), "gpio", ["order:rgb"], print)
    monkeypatch.setattr(selftest, "open_devices", lambda *_: faulty.rig.power_on())
    monkeypatch.setattr(selftest, "TerminalPrompter", lambda: faulty)
    save, when = calibrate.editing.save, []
    monkeypatch.setattr(calibrate.editing, "save", lambda *a: when.extend(systemd.done) or save(*a))
    assert main(["calibrate"]) == 0
    assert config.load(config.find()).hardware.strip.order == "RGB"
    assert (when, systemd.done) == (["stop"], ["stop", "start"])
    assert installed.stat().st_mode & 0o777 == 0o644
