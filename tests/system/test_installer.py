import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import need
from trouble_pi import config, pi_models
from trouble_pi.errors import Problem
from trouble_pi.store.database import SYSTEM_DIR
from trouble_pi.system import boot, installer, service
from trouble_pi.system.target import Target

SOURCES = installer.CHECKOUT / "systemd"
BOOT = "boot/firmware/config.txt"
CONFIG = config.SYSTEM_PATH.relative_to("/")


def tree(root):
    files = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    return {
        str(p.relative_to(root)): p.readlink() if p.is_symlink() else p.read_bytes() for p in files
    }


@pytest.fixture
def install(monkeypatch, capsys, program):
    def install(root, *flags, status=0):
        monkeypatch.setattr(sys, "argv", ["install", "--root", str(root), *flags])
        monkeypatch.setattr(os, "umask", lambda _: None)
        assert installer.main() == status
        return "".join(capsys.readouterr())

    return install


@pytest.mark.parametrize(
    ("model", "clock"),
    [
        ("Raspberry Pi Zero 2 W Rev 1.0", {"core_freq": "250"}),
        ("Raspberry Pi 3 Model B Plus Rev 1.3", {"core_freq": "250"}),
        ("Raspberry Pi 4 Model B Rev 1.5", {"core_freq": "500", "core_freq_min": "500"}),
        ("Raspberry Pi 5 Model B Rev 1.0", {}),
    ],
)
def test_each_model_is_set_up_and_a_second_run_changes_nothing(make_pi, install, model, clock):
    root = make_pi(model)
    stock = tree(root)
    printed = install(root)
    settings = boot.read(root / BOOT, model, pi_models.family(model))
    assert settings.is_on("spi")
    assert {key: value for key, value in settings.values.items() if "core" in key} == clock
    assert (
        f"http://kitchen.local:{config.load().companion_port}/" in printed
        and "sudo reboot" in printed
    )
    assert "systemctl restart" not in printed
    assert config.load(root / CONFIG) == config.load()
    once = tree(root)
    assert once[f"{BOOT}.1.bak"] == stock[BOOT]
    assert service.UNIT_PATH in once.values() and str(service.UNIT_PATH)[1:] in once
    install(root)
    assert tree(root) == once


def test_the_script_needs_only_the_standard_library_and_a_dry_run_changes_nothing(
    make_pi, program, tmp_path
):
    root = make_pi()
    before = tree(root)
    program("python3", f'exec "{sys.executable}" -S "$@"')
    env = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}"}
    command = [SOURCES / "install", "--dry-run", "--root", root]
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"would write {root / BOOT}" in done.stdout and "would run apt-get" in done.stdout
    assert tree(root) == before


def test_an_upgrade_keeps_games_and_configuration_and_builds_before_it_stops(make_pi, install):
    root = make_pi()
    install(root)
    mine = {CONFIG: "[companion]\nport = 80\n", f"{SYSTEM_DIR}/games.sqlite"[1:]: "games"}
    for name, content in {**mine, "dev/spidev0.0": "", str(service.UNIT_PATH)[1:]: "old"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    printed = install(root)
    assert {name: (root / name).read_text() for name in mine} == mine
    assert (root / f"{service.UNIT_PATH}.1.bak"[1:]).read_text() == "old"
    assert re.search(r"(?s) wheel .*systemctl stop.*--no-index.*systemctl restart", printed)
    assert "kitchen.local:80/" in printed and "reboot" not in printed


@pytest.mark.parametrize("stock", [b"[pi5]\nx=1\n", b"x=1", b"# caf\xe9\r\nx=1\r\n", b""])
def test_uninstalling_leaves_only_the_configuration_and_backups(make_pi, install, stock):
    root = make_pi()
    (root / BOOT).write_bytes(stock)
    before = tree(root)
    install(root)
    install(root, "--uninstall")
    after = {name: data for name, data in tree(root).items() if not name.endswith(".bak")}
    assert after.pop(str(CONFIG)) and after == before


def test_lines_added_below_the_block_survive_a_new_model_and_its_removal():
    text = boot.with_block("[cm4]\nx=1\n", pi_models.PI_3) + "y=2\n"
    moved = boot.with_block(text, pi_models.PI_4)
    assert "=250" not in moved and moved.endswith("end\ny=2\n")
    assert boot.without_block(moved) == "[cm4]\nx=1\n\n[all]\ny=2\n"


def test_the_pico_build_leaves_the_boot_settings_alone_from_then_on(make_pi, install):
    root = make_pi()
    stock = (root / BOOT).read_text()
    for flags in (["--pico"], []):
        assert "trouble-pi flash" in install(root, *flags)
        assert config.load(root / CONFIG).hardware.build == "pico"
        assert (root / BOOT).read_text() == stock


def test_only_missing_packages_are_fetched(make_pi, install):
    root = make_pi()
    (status := root / "var/lib/dpkg/status").parent.mkdir(parents=True)
    states = dict.fromkeys(installer.PACKAGES, "install ok installed")
    states["gcc"] = "deinstall ok config-files"
    status.write_text("".join(f"Package: {p}\nStatus: {s}\n\n" for p, s in states.items()))
    assert "--no-install-recommends gcc\n" in install(root)


@pytest.mark.parametrize("model", ["Raspberry Pi Zero W Rev 1.1", "A laptop"])
def test_another_computer_is_refused_untouched(make_pi, install, model):
    root = make_pi(model)
    before = tree(root)
    assert "Zero 2 W, 3, 4 or 5" in install(root, status=2)
    assert tree(root) == before


def test_a_command_that_fails_stops_the_installer_with_its_cure(tmp_path, program):
    program("fetch", "exit 1")
    target = Target(tmp_path, dry=False)
    target.live = True
    with pytest.raises(Problem, match=r"`fetch it` failed\. Get online"):
        target.run("fetch", "it", cure="Get online")


def analyze(unit, *words):
    command = [need("systemd-analyze", "install systemd"), *words, unit]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_unit_verifies_as_it_would_not_with_a_misspelt_key(tmp_path):
    source = (SOURCES / "trouble-pi.service").read_text()
    source = source.replace("/opt/trouble-pi/bin/trouble-pi", sys.executable)
    unit = tmp_path / "trouble-pi.service"
    for text, good in ((source, True), (source.replace("WatchdogSec", "WatchdogSecs"), False)):
        unit.write_text(text)
        done = analyze(unit, "verify", "--recursive-errors=no")
        assert (done.returncode == 0) == good, done.stderr


def test_the_unit_is_confined_but_can_reach_its_devices():
    unit = SOURCES / "trouble-pi.service"
    done = analyze(unit, "security", "--offline=true", "--threshold=40")
    assert done.returncode == 0, done.stdout
    keys = dict(re.findall(r"(?m)^(\w+)=(.*)", unit.read_text()))
    hiding = {"PrivateDevices", "PrivateUsers", "ProtectClock", "ProcSubset", "DeviceAllow"}
    assert not hiding & keys.keys() and "AF_UNIX" in keys["RestrictAddressFamilies"]
    assert keys["SupplementaryGroups"].split() == ["gpio", "spi", "i2c", "dialout"]
    assert Path("/var/lib", keys["StateDirectory"]) == SYSTEM_DIR
    assert keys["ExecStart"].endswith(f"run --data-dir {SYSTEM_DIR}")


@pytest.mark.parametrize(
    ("user", "action", "answer"),
    [
        ("trouble-pi", "power-off", "yes"),
        ("trouble-pi", "power-off-multiple-sessions", "yes"),
        ("trouble-pi", "reboot", "undefined"),
        ("guest", "power-off", "undefined"),
    ],
)
def test_the_service_alone_gains_only_the_right_to_power_off(user, action, answer):
    question = f'{{id: "org.freedesktop.login1.{action}"}}, {{user: "{user}"}}'
    polkit = f'polkit = {{Result: {{YES: "yes"}}, addRule: function (f) {{print(f({question}))}}}};'
    script = polkit + (SOURCES / "polkit.rules").read_text()
    said = subprocess.check_output([need("duk", "install duktape"), "-e", script], text=True)
    assert said.strip() == answer
