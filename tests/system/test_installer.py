import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from deb import build
from deb import install as installer
from deb.check import guide
from tests.tools import need
from trouble_pi import config
from trouble_pi.common import pi_models
from trouble_pi.common.errors import Problem
from trouble_pi.store.database import SYSTEM_DIR
from trouble_pi.system import boot, package, service, start
from trouble_pi.system.package import Target

SOURCES = build.CHECKOUT / "systemd"
BOOT = "boot/firmware/config.txt"
CONFIG = config.SYSTEM_PATH.relative_to("/")


def tree(root):
    files = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    return {
        str(p.relative_to(root)): p.readlink() if p.is_symlink() else p.read_bytes() for p in files
    }


@pytest.fixture
def install(monkeypatch, capsys, program, tmp_path):
    monkeypatch.setattr(build, "OUT", tmp_path / "dist")

    def install(root, *flags, status=0):
        monkeypatch.setattr(sys, "argv", ["install", "--root", str(root), *flags])
        monkeypatch.setattr(os, "umask", lambda _: None)
        assert installer.main() == status
        return "".join(capsys.readouterr())

    return install


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)


def reboot(root):
    (root / start.REBOOT).unlink(missing_ok=True)
    put(root, {start.SPI: ""})


CLOCKS = {
    "Raspberry Pi Zero 2 W Rev 1.0": {"core_freq": "250"},
    "Raspberry Pi 3 Model B Plus Rev 1.3": {"core_freq": "250"},
    "Raspberry Pi 4 Model B Rev 1.5": {"core_freq": "500", "core_freq_min": "500"},
    "Raspberry Pi 5 Model B Rev 1.0": {},
}
OLD_BLOCK = """
# trouble-pi: begin (the installer rewrites this block)
[all]
dtparam=spi=on
[pi4]
core_freq=500
core_freq_min=500
[all]
# trouble-pi: end
"""
OWNERS = {
    str(CONFIG): "[board]\nfile = 'classic'\n[companion]\nport = 80\n",
    f"{SYSTEM_DIR}/games.sqlite"[1:]: "games",
    "etc/systemd/system/trouble-pi.service.d/override.conf": "[Service]\nNice=0\n",
}


@pytest.mark.parametrize("model", CLOCKS)
def test_a_card_is_set_up_for_every_model_and_a_second_run_changes_nothing(make_pi, install, model):
    root = make_pi(model)
    stock = tree(root)
    printed = install(root)
    for other, clock in CLOCKS.items():
        settings = boot.read(root / BOOT, other, pi_models.family(other))
        assert settings.is_on("spi")
        assert {key: value for key, value in settings.values.items() if "core" in key} == clock
    assert config.load(root / CONFIG) == config.load()
    once = tree(root)
    assert once[f"{BOOT}.1.bak"] == stock[BOOT] and str(service.UNIT_PATH)[1:] in once
    assert "sudo trouble-pi setup" in printed and "sudo trouble-pi setup" in install(root)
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


def test_the_guides_five_commands_work_with_crlf_and_a_macs_files(make_pi, program, tmp_path):
    root, path = make_pi(), f"{tmp_path / 'bin'}:{os.defpath}"
    program("python3", f'exec "{sys.executable}" -S "$@"')
    program("sudo", f'exec "$@" --root "{root}"')
    _, copy, log_in, *on_the_pi = guide.commands("3. Install it")
    assert len(on_the_pi) == 2 and copy.split()[2] == f"{log_in.split()[1]}:"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", path)
        assert guide.foreign_archive(tmp_path).name == copy.split()[1]
    script = "\n".join(on_the_pi).replace("/tmp", str(tmp_path))
    done = subprocess.run(
        ["/bin/sh", "-ec", script], env={"PATH": path}, cwd=tmp_path, text=True, capture_output=True
    )
    assert done.returncode == 0 and "sudo trouble-pi setup" in done.stdout, done.stderr
    unpacked = tmp_path / "trouble-pi"
    assert (
        b"\r\n" in (unpacked / "systemd/install").read_bytes()
        and (unpacked / "deb/._build.py").exists()
    )
    assert build.fingerprint(unpacked) == build.fingerprint()
    for words in (["boards"], ["setup", "--sim", "--board=starter", "--build=pico"], ["examples"]):
        command = [sys.executable, "-m", "trouble_pi", *words]
        env = {"PYTHONPATH": str(unpacked)}
        said = subprocess.check_output(command, cwd=root, env=env, stdin=subprocess.DEVNULL)
        assert b"._" not in said and not list(root.glob("examples/._*"))


def test_a_package_is_built_unless_there_is_one_of_this_checkout_for_this_system(make_pi, install):
    root = make_pi()
    put(root, {"etc/os-release": "VERSION_CODENAME=bookworm\n"})
    ours = f"trouble-pi_1.{build.fingerprint()}~deb12_arm64.deb"
    put(build.OUT, {"bookworm/trouble-pi_2.00000000~deb12_arm64.deb": "", f"trixie/{ours}": ""})
    assert re.search(r"(?s)deb.build --release bookworm.*--reinstall", install(root))
    put(build.OUT, {f"bookworm/{ours}": ""})
    printed = install(root)
    assert f"bookworm/{ours}" in printed and "deb.build" not in printed and "gcc" not in printed


def test_the_fingerprint_follows_the_source_and_not_its_byte_code(tmp_path):
    put(tmp_path, {"trouble_pi/dice.py": "1"})
    first = build.fingerprint(tmp_path)
    put(tmp_path, {"trouble_pi/__pycache__/dice.pyc": "1"})
    assert build.fingerprint(tmp_path) == first
    put(tmp_path, {"trouble_pi/dice.py": "2"})
    assert build.fingerprint(tmp_path) != first


def test_an_upgrade_keeps_what_is_the_owners_and_needs_no_reboot(make_pi, capsys):
    root = make_pi()
    put(root, {**OWNERS, BOOT: OLD_BLOCK, start.SPI: ""})
    assert package.main("configure", root) == 0
    after = tree(root)
    assert {name: after[name].decode() for name in OWNERS} == OWNERS
    printed = capsys.readouterr().out
    assert "doctor" in printed and "reboot" not in printed
    assert start.main(root) == 0


@pytest.mark.parametrize("stock", [b"[pi5]\nx=1\n", b"x=1", b"# caf\xe9\r\nx=1\r\n", b""])
def test_uninstalling_leaves_only_the_configuration_and_backups(make_pi, install, stock):
    root = make_pi()
    (root / BOOT).write_bytes(stock)
    before = tree(root)
    install(root)
    install(root, "--uninstall")
    (root / start.REBOOT).unlink()
    after = {name: data for name, data in tree(root).items() if not name.endswith(".bak")}
    assert after.pop(str(CONFIG)) and after == before


def test_lines_added_below_the_block_survive_its_rewriting_and_its_removal():
    text = boot.with_block(f"[cm4]\nx=1\n{OLD_BLOCK}y=2\n")
    assert "=250" in text and text.endswith("end\ny=2\n")
    assert boot.without_block(text) == "[cm4]\nx=1\n\n[all]\ny=2\n"


def test_the_pico_build_leaves_the_boot_settings_alone_from_then_on(make_pi, install):
    root = make_pi()
    stock = (root / BOOT).read_text()
    for flags in (["--pico"], []):
        install(root, *flags)
        assert config.load(root / CONFIG).hardware.build == "pico"
        assert (root / BOOT).read_text() == stock
    put(root, {CONFIG: "[board]\nbuild = 'pico'\nfile = 'starter'"})
    assert "trouble-pi flash" in install(root)


def test_a_computer_with_no_boot_settings_is_given_the_pico_build(tmp_path):
    assert package.main("configure", tmp_path) == 0
    assert list(tree(tmp_path)) == [str(CONFIG)]
    assert config.load(tmp_path / CONFIG).hardware.build == "pico"


def test_boot_settings_that_cannot_be_written_fail_with_the_cure(make_pi, monkeypatch, capsys):
    root = make_pi()
    put(root, OWNERS)

    def read_only(path, *_, **__):
        raise OSError(30, "Read-only file system", str(path))

    monkeypatch.setattr("trouble_pi.system.files.replace", read_only)
    assert package.main("configure", root) == 1
    assert re.search("Read-only.*config.txt.*dpkg --configure", capsys.readouterr().err)


@pytest.fixture
def slept(monkeypatch):
    slept = []
    monkeypatch.setattr(start.time, "sleep", slept.append)
    return slept


def test_the_pixels_stay_off_until_the_new_clock_is_in_force(make_pi, install, slept):
    root = make_pi()
    put(root, {**OWNERS, start.SPI: ""})
    assert "  sudo reboot" in install(root)
    assert start.main(root) == 1
    reboot(root)
    assert "  sudo reboot" not in install(root)
    assert start.main(root) == 0 and not slept


@pytest.mark.parametrize("line", ['build = "pico"', "BUILD=Pico", "board.build = 'pico'"])
def test_the_pico_build_waits_for_neither_a_reboot_nor_spi(make_pi, slept, line):
    root = make_pi()
    put(root, {CONFIG: f'# build = "gpio"\n{line}\n', start.REBOOT: ""})
    assert start.main(root) == 0 and not slept


def test_the_service_waits_for_the_spi_device_but_not_for_ever(make_pi, slept, monkeypatch):
    root = make_pi()
    assert start.main(root) == 0 and sum(slept) == pytest.approx(10)
    slept.clear()
    monkeypatch.setattr(start.time, "sleep", lambda s: slept.append(s) or reboot(root))
    assert start.main(root) == 0 and len(slept) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"etc/os-release": "VERSION_CODENAME=bullseye\n"},
        {"etc/os-release": "VERSION_CODENAME=trixie\n", "usr/lib/arm-linux-gnueabihf/libc": ""},
    ],
)
def test_a_system_that_has_no_package_is_refused_untouched(make_pi, install, files):
    root = make_pi()
    put(root, files)
    before = tree(root)
    assert "64-bit Raspberry Pi OS" in install(root, status=2)
    assert tree(root) == before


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
    source = re.sub(r"(?m)^(Exec\w+=)\S+", rf"\g<1>{sys.executable}", source)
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
    hiding = {"PrivateDevices", "PrivateUsers", "ProtectClock", "ProcSubset"}
    hiding |= {"DeviceAllow", "DevicePolicy"}
    made = re.findall(r"(?m)^g (\w+)", (SOURCES / "sysusers.conf").read_text())
    assert not hiding & keys.keys() and "AF_UNIX" in keys["RestrictAddressFamilies"]
    assert keys["SupplementaryGroups"].split() == made == list(service.GROUPS)
    assert keys["TimerSlackNSec"] == "1" and keys["RequiresMountsFor"] == str(SYSTEM_DIR)
    assert keys["ExecCondition"].split()[-1] == start.__name__
    assert Path("/var/lib", keys["StateDirectory"]) == SYSTEM_DIR
    assert keys["ExecStart"].endswith(f"run --data-dir {SYSTEM_DIR}")


@pytest.mark.parametrize(
    ("user", "action", "answer"),
    [
        ("trouble-pi", "power-off", "yes"),
        ("trouble-pi", "power-off-multiple-sessions", "yes"),
        ("trouble-pi", "reboot", "yes"),
        ("trouble-pi", "reboot-multiple-sessions", "yes"),
        ("trouble-pi", "reboot-ignore-inhibit", "undefined"),
        ("trouble-pi", "set-reboot", "undefined"),
        ("guest", "power-off", "undefined"),
    ],
)
def test_the_service_alone_gains_only_the_right_to_power_off_and_restart(user, action, answer):
    question = f'{{id: "org.freedesktop.login1.{action}"}}, {{user: "{user}"}}'
    polkit = f'polkit = {{Result: {{YES: "yes"}}, addRule: function (f) {{print(f({question}))}}}};'
    script = polkit + (SOURCES / "polkit.rules").read_text()
    said = subprocess.check_output([need("duk", "install duktape"), "-e", script], text=True)
    assert said.strip() == answer
