"""The service when it cannot play, on a clock that moves only while it sleeps."""

from contextlib import closing
from itertools import groupby
from types import SimpleNamespace

import pytest

from trouble_pi import config, web
from trouble_pi.cli import main, run, standby
from trouble_pi.devices.gpio import pi
from trouble_pi.devices.pixels.strip import PixelProblem
from trouble_pi.show import lights, milliamps
from trouble_pi.sim.rigs import RIGS
from trouble_pi.sim.tabletop import Electronics
from trouble_pi.store.database import SYSTEM_DIR, Database

BAD = "[light]\nbrightness = 300\n"


class Played(Exception):
    pass


class Service:
    """`trouble-pi run` as the service, up to where it would open the whole board."""

    def __init__(self, tmp_path, monkeypatch):
        self.file, self.games = tmp_path / "config.toml", tmp_path / "games"
        self.file.write_text("")
        self.pixels_work, self.opens_the_store = True, False
        self.edits = {}
        pulse = SimpleNamespace(beat=self._beat)
        monkeypatch.setenv("STATE_DIRECTORY", str(SYSTEM_DIR))
        monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
        monkeypatch.setattr(run, "_Pulse", lambda: pulse)
        monkeypatch.setattr(run, "open_devices", self._open_devices)
        monkeypatch.setattr(standby, "clock", lambda: self.now)
        monkeypatch.setattr(standby.time, "sleep", self._sleep)
        monkeypatch.setattr(pi, "open_buzzer", lambda *_: self)
        monkeypatch.setattr(pi, "open_pixels", self._open_pixels)
        monkeypatch.setattr(web, "start_standby_page", self._start_page)

    def start(self, stop_ms=200_000):
        self.now, self._stop_ms, self.openings = 0, stop_ms, 0
        self.tones, self.frames, self.statuses, self.pages = [], [], [], []
        try:
            return main(["run", "--config", str(self.file), "--data-dir", str(self.games)])
        except Played as played:
            return played.args[0]

    @property
    def notes(self):
        return [hertz for hertz, _ in groupby(self.tones) if hertz]

    def _beat(self, status):
        self.statuses.append(status)
        if self.now >= self._stop_ms:
            raise run._Stopped

    def _sleep(self, seconds):
        self.now += round(1000 * seconds)
        if self.now in self.edits:
            self.file.write_text(self.edits.pop(self.now))

    def _open_devices(self, hardware, _):
        self._open_pixels()
        if not self.opens_the_store:
            raise Played(hardware)
        loaded = config.load()
        return RIGS["ideal"](Electronics(loaded), loaded).power_on()

    def _open_pixels(self, *_):
        self.openings += 1
        if not self.pixels_work:
            raise PixelProblem("no SPI")
        return self

    def _start_page(self, reason, port, names, language, _):
        self.language = language
        self.pages.append((str(reason), port, names))
        return lambda: None

    def sound(self, hertz):
        self.tones.append(hertz)

    def show(self, now, chain):
        self.frames.append(chain)


@pytest.fixture
def service(tmp_path, monkeypatch):
    return Service(tmp_path, monkeypatch)


def test_a_bad_file_drives_no_pin_and_is_told_of_on_the_settings_that_last_loaded(service):
    service.file.write_text("[companion]\nport = 81\nnames = ['a.box']")
    service.start()
    service.file.write_text(f"companion.port = 82\n{BAD}")
    assert service.start(stop_ms=125_000) == 0
    ((reason, port, names),) = service.pages
    assert "brightness" in reason and (port, names) == (81, ("a.box",))
    assert set(service.statuses) == {f"Not playing: {reason}"}
    assert (service.tones, service.openings) == ([], 0)


def test_the_page_keeps_the_language_that_last_loaded(service):
    service.file.write_text("language = 'fi'")
    service.start()
    service.file.write_text(BAD)
    service.start(stop_ms=1000)
    assert service.language == "fi"


def test_the_page_follows_from_one_mistake_to_the_next(service):
    service.start()
    service.file.write_text(BAD)
    service.edits = {5000: BAD.replace("300", "200")}
    service.start(stop_ms=15_000)
    assert ["be 200" in reason for reason, *_ in service.pages] == [False, True]


@pytest.mark.parametrize("disk_full", [False, True])
def test_a_companion_that_was_turned_off_stays_off(service, monkeypatch, disk_full):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    service.start()
    if disk_full:
        monkeypatch.setattr(standby.files, "replace", refuse)
    service.file.write_text("companion.enabled = false")
    assert service.start().buzzer_pin == 18
    service.file.write_text(BAD)
    assert (service.start(stop_ms=1000), service.pages) == (0, [])


@pytest.mark.parametrize("record", [None, b"", b"\xff\0", b'{"port": 80}'])
def test_with_no_settings_on_record_only_systemd_is_told(service, record):
    if record is not None:
        service.games.mkdir()
        (service.games / "companion.json").write_bytes(record)
    service.file.write_text(BAD)
    assert service.start(stop_ms=1000) == 0
    assert (service.tones, service.openings, service.pages) == ([], 0, [])
    assert "brightness cannot be 300" in service.statuses[0]


@pytest.mark.parametrize(
    "wiring", ["", f"wiring.dome = {list(range(37))}"], ids=["plain", "calibrated"]
)
def test_a_first_kit_that_is_upgraded_waits_untouched_until_its_board_is_named(service, wiring):
    with closing(Database(service.games)) as older_version:
        older_version.use(lambda _: None)
    stored = {path: path.read_bytes() for path in service.games.iterdir()}
    source = f"companion.port = 81\n{wiring}\n"
    service.file.write_text(source)
    assert service.start(stop_ms=10_000) == 0
    ((reason, port, _),) = service.pages
    assert 'add file = "classic"' in reason and str(service.file) in reason and port == 81
    assert (service.tones, service.openings) == ([], 0)
    assert {path: path.read_bytes() for path in service.games.iterdir()} == stored
    service.edits = {1000: f"{source}board.file = 'classic'"}
    assert service.start() == config.load(board="classic").hardware


def test_a_new_install_plays_the_default_board_with_or_without_games(service):
    assert service.start() == config.load(board="tiles").hardware
    with closing(Database(service.games)) as store:
        store.use(lambda _: None)
    assert service.start() == config.load(board="tiles").hardware


def test_it_plays_the_mended_file_and_not_one_that_is_half_saved(service):
    service.file.write_text(BAD)
    service.edits = {1950: "", 2050: "pins.buzzer = 14"}
    assert service.start().buzzer_pin == 14


def test_pixels_that_cannot_be_opened_are_beeped_once_and_tried_again_by_systemd(service):
    service.pixels_work = False
    for notes, waited in (([330] * 6, 10_000), ([], 60_000)):
        assert service.start() == 2
        assert (service.notes, service.now, service.openings) == (notes, waited, 1)
        assert service.pages == [("no SPI", 8080, ())]


@pytest.fixture
def store_in_use(service):
    service.start()
    service.opens_the_store = True
    with closing(Database(service.games)) as other:
        other.use(lambda _: None)
        yield


def test_a_store_that_is_in_use_is_sounded_once_and_the_lights_settle_to_a_glow(
    service, store_in_use
):
    assert service.start() == 2
    assert "another trouble-pi is using" in service.pages[0][0]
    assert service.notes == [660, 440] * 3 and len(set(service.frames[:40])) > 5
    assert service.start() == 2
    (glow,) = set(service.frames)
    assert not service.notes and any(glow[:3]) and not any(glow[3:9])


def test_a_pico_is_given_the_whole_tune_however_late_it_answers(service, store_in_use, monkeypatch):
    source = "board.build = 'pico'\n"
    electronics = Electronics(loaded := config.parse(source))
    rig, sleep, heard = RIGS["pico"](electronics, loaded), service._sleep, []

    def pass_time(seconds):
        sleep(seconds)
        electronics.tabletop.now = service.now
        if service.now > 1000:
            rig.run(service.now)
        heard.append((electronics.tone, any(electronics.pixels)))

    monkeypatch.setattr(standby, "open_devices", lambda *_: rig.power_on())
    monkeypatch.setattr(standby.time, "sleep", pass_time)
    service.file.write_text(source)
    service.start(stop_ms=7000)
    assert [hertz for hertz, _ in groupby(tone for tone, _ in heard) if hertz] == [660, 440] * 3
    assert any(lit for _, lit in heard)


@pytest.mark.parametrize("count", [1, 23, 97, 512])
def test_the_sign_keeps_within_the_least_budget_that_a_file_could_set(count):
    assert count < milliamps(lights.standby_pixels(1000, count)) <= max(count + 100, 200)
    assert any(lights.standby_pixels(10**9, count))
