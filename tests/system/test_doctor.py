import os
import re
from contextlib import closing
from types import SimpleNamespace

import pytest

from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.devices.gpio import pi_pixels
from trouble_pi.store.database import FILE_NAME, Database
from trouble_pi.system import boot, checks, doctor
from trouble_pi.system.doctor import examine

PI_4, PI_5 = "Raspberry Pi 4 Model B Rev 1.5", "Raspberry Pi 5 Model B Rev 1.0"
BOOT = "boot/firmware/config.txt"
LIBRARIES = {
    "gpiozero": "2.0.1.post3",
    "Adafruit-Blinka": "10.0.0",
    "gpiod": "2.5.0",
    "RPi.GPIO": "0.7.1",
    "lgpio": "0.2.2.0",
    "rpi-ws281x": "5.0.0",
    "adafruit-circuitpython-neopixel": "6.4.2",
    "adafruit-circuitpython-neopixel-spi": "1.0.16",
    "pyserial": "3.5",
    "mpremote": "1.29.0",
}


@pytest.fixture
def installed(make_pi, systemd, program, monkeypatch):
    """A healthy Pi, on which whoever runs the tests stands for the service's user."""

    def make(model=PI_4):
        root = make_pi(model)

        def add(name, text=""):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            with (root / name).open("a") as file:
                file.write(text)

        add(BOOT, boot.with_block(""))
        add("config.toml")
        for device in ("gpiochip0", "gpiomem", "spidev0.0"):
            add(f"dev/{device}")
            (root / "dev" / device).chmod(0o660)
        group = (root / "dev/gpiomem").stat().st_gid
        add("etc/group", f"gpio:x:{group}:\nspi:x:{group}:\n")
        add("etc/group", f"i2c:x:{group}:\naudio:x:29:\nvideo:x:44:\n")
        add("etc/passwd", f"trouble-pi:x:{os.getuid()}:{group}::/:/bin/false\n")
        program("vcgencmd", "echo throttled=0x0")
        games = root / "var/lib/trouble-pi"
        database = Database(games)
        database.use(lambda archive: archive.kept())
        database.close()
        versions = dict(LIBRARIES)
        monkeypatch.setattr(checks, "version", versions.get)

        def failures():
            results = examine(root / "config.toml", games, root)
            return [f"{t}: {r.what} | {r.cure}" for t, r in results if r.verdict != "ok"]

        return SimpleNamespace(
            root=root, add=add, versions=versions, games=games, failures=failures
        )

    return make


def only(pi, *parts):
    (failure,) = pi.failures()
    assert all(part in failure for part in parts), failure


@pytest.mark.parametrize("model", ["Raspberry Pi Zero 2 W", "Raspberry Pi 3 Model B", PI_4, PI_5])
def test_a_healthy_pi_passes_and_its_game_is_not_disturbed(installed, systemd, model):
    assert installed(model).failures() == [] and systemd.done == []


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("dtparam=spi=off", ("SPI is off", "dpkg-reconfigure")),
        ("core_freq_min=200", ("core_freq_min is 200", "need 500")),
        ("dtparam=audio=on,i2c_arm", ("pin 3 is for the dome", "Remove the dtparam=i2c_arm")),
        ("[pi4]\ndtoverlay=w1-gpio", ("pin 4 is for row 0", "Remove the dtoverlay=w1-gpio")),
        ("dtoverlay=gpio-fan,gpiopin=17,temp=60000", ("pin 17 is for column 1",)),
        ("include more.txt", ("pin 3 is for the dome, but gpio-shutdown",)),
    ],
)
def test_a_boot_setting_that_would_stop_the_board_is_named(installed, lines, said):
    pi = installed()
    pi.add("boot/firmware/more.txt", "dtoverlay=gpio-shutdown\n")
    pi.add(BOOT, lines)
    only(pi, *said)


def test_settings_that_do_not_apply_or_do_no_harm_pass(installed):
    pi = installed()
    pi.add(BOOT, "enable_uart=1\ndtoverlay=w1-gpio\ndtparam=gpiopin=2\n")
    pi.add(BOOT, "[pi3]\ncore_freq=250\n[none]\n[pi4]\ndtparam=i2c_arm=on\n")
    assert pi.failures() == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"gpiod": None}, "gpiod is missing"),
        ({"gpiozero": "2.0.1"}, "gpiozero 2.0.1 is older"),
        ({"rpi-lgpio": "0.6"}, "RPi.GPIO and rpi-lgpio overwrite"),
        ({"board": "1.0"}, "Adafruit-Blinka and board overwrite"),
    ],
)
def test_a_missing_old_or_clashing_library_is_named(installed, monkeypatch, change, said):
    monkeypatch.setattr(checks, "_place", lambda name: 0)
    pi = installed()
    pi.versions.update(change)
    only(pi, said, "pip install")


@pytest.mark.parametrize(
    ("model", "setting", "said"),
    [
        (PI_5, "pins.library = 'rpigpio'", "does not work on a Pi 5"),
        (PI_4, "pins.rows = [4]", "the matrix needs 8"),
        (PI_4, "pins.pixels = 21\npins.rows = [2, 4, 5, 6, 12, 13, 19, 20]", "need root"),
    ],
)
def test_a_configuration_that_cannot_work_here_is_named(installed, model, setting, said):
    pi = installed(model)
    pi.add("config.toml", setting)
    only(pi, said)


def test_a_missing_or_closed_device_is_named(installed):
    pi = installed()
    (pi.root / "dev/spidev0.0").chmod(0o600)
    only(pi, "/dev/spidev0.0 is closed to the spi group")
    (pi.root / "dev/spidev0.0").unlink()
    only(pi, "/dev/spidev0.0 is missing", "reboot")


def test_a_user_outside_the_groups_is_told_how_to_join(installed, monkeypatch):
    pi = installed()
    monkeypatch.setattr(doctor.service, "UNIT_PATH", pi.root / "absent")
    for name, value in {"geteuid": 54321, "getegid": 54321, "getgroups": []}.items():
        monkeypatch.setattr(os, name, lambda value=value: value)
    groups, service, _ = pi.failures()
    assert "usermod -aG gpio,spi" in groups and "not installed" in service


def test_under_voltage_is_found_by_either_means(installed, program):
    pi = installed()
    program("vcgencmd", "echo throttled=0x50000")
    only(pi, "under-voltage since", "supply", "until it restarts")
    program("vcgencmd", "exit 1")
    pi.add("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    pi.add("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")
    only(pi, "under-voltage now")


def test_a_supply_that_is_good_now_is_not_said_to_have_been_good_all_along(installed, program):
    pi = installed()
    program("vcgencmd", "echo Cannot open device file: /dev/vcio; exit 255")
    pi.add("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    pi.add("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
    only(pi, "a past under-voltage cannot be checked", "video group")


@pytest.mark.parametrize("group", ["video", "audio", "i2c"])
def test_a_group_that_the_unit_names_must_exist_whatever_the_build(installed, group):
    pi = installed()
    groups = pi.root / "etc/group"
    groups.write_text(groups.read_text().replace(group, "other"))
    only(pi, f"the service lacks the group {group}", "dpkg-reconfigure")


def test_the_pico_is_asked_after_through_the_service_or_else_directly(installed, systemd):
    pi = installed()
    pi.add("config.toml", f"[board]\nbuild = 'pico'\nport = '{pi.root}/no-port'")
    systemd.status.write_text("Running | No Pico is plugged in.\n")
    only(pi, "board: No Pico")
    systemd.state.write_text("inactive\n")
    pico, service, _ = pi.failures()
    assert pico.startswith("Pico: ") and "no-port" in pico and "systemctl start" in service


def test_a_damaged_store_is_named_and_left_as_it_is(installed, systemd):
    pi = installed()
    (pi.games / FILE_NAME).write_bytes(b"rubbish" * 999)
    only(pi, "store: ", "rescues")
    systemd.status.write_text("Not playing: the store is damaged\n")
    service, _, reeds, dome = pi.failures()
    assert "Not playing" in service and "cannot be read" in reeds and "not checked" in dome
    assert (pi.games / FILE_NAME).read_bytes() == b"rubbish" * 999


def test_an_index_that_no_longer_matches_an_old_games_events_is_named(installed):
    pi = installed()
    with closing(Database(pi.games)) as store:
        store.use(lambda archive: archive.db.execute("INSERT INTO events VALUES (77, 99, 'x')"))
    data, row = (pi.games / FILE_NAME).read_bytes(), bytes([77, 99]) + b"x"
    assert data.count(row) == 1 and not pi.failures()
    (pi.games / FILE_NAME).write_bytes(data.replace(row, bytes([77, 98]) + b"x"))
    only(pi, "store: ", "is damaged")


def test_a_store_that_is_anothers_or_has_no_room_is_named(installed, monkeypatch):
    pi = installed()
    pi.add("etc/passwd", "trouble-pi:x:54321:1::/:/bin/false\n")
    only(pi, "chown -R trouble-pi:")
    monkeypatch.setattr(doctor.shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    assert "is full" in pi.failures()[0]


def test_the_command_prints_each_cure_and_exits_1(tmp_path, capsys, program):
    (file := tmp_path / "config.toml").write_text("[light]\nbrightness = 101")
    assert main(["doctor", "--config", str(file), "--data-dir", str(tmp_path)]) == 1
    assert f"FAIL  configuration: {file}: light.brightness" in capsys.readouterr().out


def test_a_board_file_that_the_services_sandbox_hides_is_named(installed, monkeypatch):
    pi = installed()
    monkeypatch.setattr(config, "SYSTEM_PATH", pi.root / "config.toml")
    monkeypatch.setattr(checks, "_HIDDEN", (str(pi.root / "home"),))
    pi.add("home/ours.toml", 'colours = ["red", "blue"]\ntrack = 8\npegs = 2')
    pi.add("config.toml", "board.file = 'home/ours.toml'")
    only(pi, "the service cannot see", "ours.toml", "Move it to /etc/trouble-pi")


def test_expanders_need_i2c_its_device_and_their_library(installed):
    pi = installed()
    pi.add("config.toml", "sensors.kind = 'mcp23017'")
    wanted = ("mcp230xx is missing", "/dev/i2c-1 is missing", "I²C is off")
    assert all(what in failure for what, failure in zip(wanted, pi.failures(), strict=True))
    assert "raspi-config nonint do_i2c 0" in pi.failures()[-1]
    pi.versions["adafruit-circuitpython-mcp230xx"] = "2.6.2"
    pi.add("dev/i2c-1")
    (pi.root / "dev/i2c-1").chmod(0o660)
    pi.add(BOOT, "dtparam=i2c_arm=on\n")
    assert pi.failures() == []


@pytest.mark.parametrize(("model", "most"), [(PI_4, 339), (PI_5, 165)])
def test_a_long_chain_needs_a_larger_spi_buffer(installed, model, most):
    pi = installed(model)
    (pi.root / "config.toml").write_text(f"pixels.count = {most}")
    assert pi.failures() == []
    (pi.root / "config.toml").write_text(f"pixels.count = {most + 1}")
    only(pi, "the kernel allows 4,096", "spidev.bufsiz=32768")
    pi.add("sys/module/spidev/parameters/bufsiz", "32768\n")
    assert pi.failures() == []


def test_a_revision_that_neopixel_does_not_know_is_a_fault_only_if_neopixel_is_asked_for(
    installed, monkeypatch
):
    monkeypatch.setattr(pi_pixels, "refuses_this_pi", lambda: True)
    pi = installed("Raspberry Pi 3 Model A Plus Rev 1.1")
    assert pi.failures() == []
    pi.add("config.toml", "pixels.library = 'neopixel'")
    only(pi, "does not know its revision", 'library = "auto"')


@pytest.mark.parametrize(
    ("folders", "said"),
    [
        ([["RPi.GPIO"], ["rpi-lgpio"]], ["does not work on a Pi 5"]),
        ([["rpi-lgpio"], ["RPi.GPIO"]], []),
        ([["rpi-lgpio", "RPi.GPIO"]], ["overwrite each other"]),
    ],
)
def test_rival_libraries_clash_only_in_one_folder_and_else_the_first_counts(
    installed, tmp_path, monkeypatch, folders, said
):
    pi = installed(PI_5)
    pi.add("config.toml", "pins.library = 'rpigpio'")
    pi.versions["rpi-lgpio"] = "0.6"
    for place, names in reversed(list(enumerate(folders))):
        for name in names:
            record = re.sub("[.-]", "_", name) + "-1.dist-info"
            (tmp_path / str(place) / record).mkdir(parents=True)
        monkeypatch.syspath_prepend(tmp_path / str(place))
    failures = pi.failures()
    assert len(failures) == len(said) and all(map(str.__contains__, failures, said)), failures
