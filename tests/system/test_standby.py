"""The service when it cannot play, on a clock that moves only while it sleeps."""

from contextlib import closing
from itertools import groupby
from types import SimpleNamespace

import pytest

from trouble_pi import config, web
from trouble_pi.boards.file import shipped
from trouble_pi.cli import main, run, standby
from trouble_pi.common.errors import Problem
from trouble_pi.config.salvage import salvage
from trouble_pi.devices.gpio import pi
from trouble_pi.devices.pixels.strip import PixelProblem
from trouble_pi.show import lights, milliamps
from trouble_pi.sim.rigs import RIGS
from trouble_pi.sim.tabletop import Electronics
from trouble_pi.store.database import SYSTEM_DIR, Database

BAD = "[light]\nbrightness = 300\n"
STARTER = shipped()["starter"].read_text(encoding="utf-8")


def salvaged(tmp_path, source, board=""):
    (tmp_path / "ours.toml").write_text(board, encoding="utf-8")
    (path := tmp_path / "config.toml").write_text(source, encoding="utf-8")
    with pytest.raises(Problem):
        config.load(path)
    return salvage(path)


@pytest.mark.parametrize(
    ("source", "buzzer"),
    [
        (BAD, 18),
        ("[lights]\nbrightness = 10", 18),
        ("this is not TOML", 18),
        ("[rules\nedition = hasbro\n[PINS]\nBuzzer = 14", 14),
        ("pins.buzzer = 14\n[board]\nxx = [\n  'T99',\n]", 14),
        ("[pins]\nrows = [4, 5, 6, 12, 13, 19, 20]", 18),
        (f"{BAD}[pins]\nbuzzer = 3\ndome = 18", 3),
        ("[wiring.pixels]\nT0 = 18", 18),
        ("[pins]\ndome = 18", None),
        ("[pins]\nrows = [4,\n  10]", None),
        ("[pins]\nbuzzer = 14,", None),
        ("[pins]\nbuzzer = 14\nbuzzer = 15", None),
        ("[pins]\nbuzer = 14", None),
        ("[pin]\nbuzzer = 14", None),
        ("[pin]\ndome = 18", None),
        ("[sound]\nbuzzer = 14", None),
        ("[pins]\ndome = 3\n- buzzer = 14", None),
        ("[board]\nbuild = pico", None),
        ("[bord]\nbuild = 'pico'", None),
        ("[board]\nfile = 'nowhere.toml'", None),
        ('[board]\nfile = "\\u0000"', None),
        ("[board]\nfile = '~no-such-user/ours.toml'", None),
        ("board = {file = 'nowhere.toml'}", None),
        ("\0" * 100, None),
        ("#" * 70_000, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_pin_is_driven_only_if_the_mistake_cannot_be_about_it(tmp_path, source, buzzer):
    hardware = salvaged(tmp_path, source).hardware
    assert (hardware and hardware.buzzer_pin) == buzzer


@pytest.mark.parametrize(
    ("board", "buzzer"),
    [
        (STARTER.replace("[places]", "[places]\nT99 = [0, 0]") + "[pins]\nbuzzer = 14", 14),
        (STARTER + "[pins]\nbuzzer = fourteen", None),
        (STARTER.replace("track = 8", "track = 7"), None),
    ],
    ids=["a place", "the buzzer", "its size"],
)
def test_a_bad_board_file_is_held_to_the_same(tmp_path, board, buzzer):
    hardware = salvaged(tmp_path, "board.file = 'ours.toml'", board).hardware
    assert (hardware and hardware.buzzer_pin) == buzzer


@pytest.mark.parametrize(
    ("lines", "companion"),
    [
        ("port = 80\nnames = [\n 'A.box',\n 'b.box', # ours\n]", (True, 80, ("a.box", "b.box"))),
        ("port = 0\nnames = ['*', 'a.box']", (True, 8080, ("a.box",))),
        ("enabled = True", (True, 8080, ())),
        ("enabled = false", (False, 8080, ())),
        ("enabled = no", (False, 8080, ())),
        ("on = false", (False, 8080, ())),
        ("enabeld = false", (False, 8080, ())),
    ],
)
def test_the_companion_keeps_what_can_be_read_and_stays_off_if_in_doubt(tmp_path, lines, companion):
    assert salvaged(tmp_path, f"[rules\n[companion]\n{lines}\n{BAD}")[1:] == companion


class Played(Exception):
    pass


class Service:
    """`trouble-pi run` as the service, up to where it would open the whole board."""

    def __init__(self, tmp_path, monkeypatch):
        self.file, self.games = tmp_path / "config.toml", tmp_path / "games"
        self.file.write_text("")
        self.pixels_work = True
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
        if not self.games.exists():
            raise Played(hardware)
        loaded = config.load()
        return RIGS["ideal"](Electronics(loaded), loaded).power_on()

    def _open_pixels(self, *_):
        self.openings += 1
        if not self.pixels_work:
            raise PixelProblem("no SPI")
        return self

    def _start_page(self, reason, port, *_):
        self.pages.append((reason, port))
        return lambda: None

    def sound(self, hertz):
        self.tones.append(hertz)

    def show(self, now, chain):
        self.frames.append(chain)


@pytest.fixture
def service(tmp_path, monkeypatch):
    return Service(tmp_path, monkeypatch)


def test_a_bad_file_is_sounded_once_and_the_lights_settle_to_a_glow(service):
    service.file.write_text(f"companion.port = 81\n{BAD}")
    assert service.start(stop_ms=125_000) == 0
    ((reason, port),) = service.pages
    assert "brightness" in reason and port == 81
    assert set(service.statuses) == {f"Not playing: {reason}"}
    assert service.notes == [660, 440] * 3
    assert len(set(service.frames[:40])) > 5
    (glow,) = set(service.frames[-40:])
    assert any(glow[:3]) and not any(glow[3:9]) and len(glow) == 3 * 97


def test_a_restart_does_not_sound_it_again_but_another_mistake_does(service):
    service.file.write_text(BAD)
    service.start(stop_ms=100)
    service.edits = {5000: BAD.replace("300", "200")}
    service.start(stop_ms=15_000)
    assert service.notes == [660, 440] * 3 and not any(service.tones[:100])
    assert ["be 200" in reason for reason, _ in service.pages] == [False, True]


def test_with_pins_in_doubt_and_the_companion_off_only_systemd_is_told(service):
    service.file.write_text("companion.enabled = false\npins.dome = 18")
    assert service.start(stop_ms=1000) == 0
    assert (service.tones, service.openings, service.pages) == ([], 0, [])
    assert "both have pin 18" in service.statuses[0]


def test_it_plays_the_mended_file_and_not_one_that_is_half_saved(service):
    service.file.write_text(BAD)
    service.edits = {1950: "", 2050: "pins.buzzer = 14"}
    assert service.start().buzzer_pin == 14


def test_pixels_that_failed_in_standby_are_left_to_the_next_process(service):
    service.file.write_text(BAD)
    service.pixels_work, service.edits = False, {1000: ""}
    assert (service.start(), service.openings) == (0, 1)
    assert service.now < 10_000


def test_pixels_that_cannot_be_opened_are_beeped_once_and_tried_again_by_systemd(service):
    service.pixels_work = False
    for notes, waited in (([330] * 6, 10_000), ([], 60_000)):
        assert service.start() == 2
        assert (service.notes, service.now, service.openings) == (notes, waited, 1)
        assert service.pages == [("no SPI", 8080)]


def test_a_store_that_is_in_use_is_told_of_on_the_board_and_the_page(service):
    with closing(Database(service.games)) as other:
        other.use(lambda _: None)
        assert service.start() == 2
    assert "another trouble-pi is using" in service.pages[0][0]
    assert service.notes and any(map(any, service.frames))


def test_a_pico_is_given_the_whole_tune_however_late_it_answers(service, monkeypatch):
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
    service.file.write_text(source + BAD)
    service.start(stop_ms=7000)
    assert [hertz for hertz, _ in groupby(tone for tone, _ in heard) if hertz] == [660, 440] * 3
    assert any(lit for _, lit in heard)


@pytest.mark.parametrize("count", [1, 23, 97, 512])
def test_the_sign_keeps_within_the_least_budget_that_a_file_could_set(count):
    assert count < milliamps(lights.standby_pixels(1000, count)) <= max(count + 100, 200)
    assert any(lights.standby_pixels(10**9, count))
