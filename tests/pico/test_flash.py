"""`trouble-pi flash`, with the real mpremote and a real MicroPython."""

from contextlib import closing, contextmanager

import pytest

from tests.pico import old_firmware
from tests.pico.desktop import DesktopPico
from tests.tables import CLASSIC
from trouble_pi.cli import main
from trouble_pi.common import shipped
from trouble_pi.common.errors import Problem
from trouble_pi.devices.pico.ports import SerialPorts
from trouble_pi.devices.pico.protocol import probe
from trouble_pi.system import service


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """No test may find a real Pico, or stop a real service."""
    seen = []

    @contextmanager
    def paused():
        seen.append("paused")
        try:
            yield
        finally:
            seen.append("resumed")

    monkeypatch.setattr(service, "paused", paused)
    monkeypatch.setattr(SerialPorts, "picos", lambda _: {})
    return seen


@pytest.fixture
def flash(tmp_path_factory):
    def run(*words, settings=""):
        path = tmp_path_factory.mktemp("config") / "config.toml"
        path.write_text(settings)
        return main(["flash", "--board", "classic", "--config", str(path), *words])

    return run


def test_flashing_keeps_the_owners_program_and_works_again_over_the_watchdog(
    flash, tmp_path, capsys, pauses
):
    (tmp_path / "main.py").write_text("mine = 1\n")
    with closing(DesktopPico(tmp_path)) as pico:
        assert flash("--port", pico.port) == 0
        assert "kept on it as main.py.old" in capsys.readouterr().out
        assert "capped at 1500 mA" in probe(pico.port, CLASSIC.hardware.pico)
        assert flash("--port", pico.port, settings="[light]\ncurrent_ma = 900") == 0
        assert "capped at 900 mA" in capsys.readouterr().out
        assert "MicroPython 1.29 on an rp2040" in probe(pico.port, CLASSIC.hardware.pico)
        assert pico.boots == 4
    assert [path.read_text() for path in tmp_path.glob("*.old")] == ["mine = 1\n"]
    for source in shipped.folder("firmware").rglob("*.py"):
        assert (
            tmp_path / source.relative_to(shipped.folder("firmware"))
        ).read_text() == source.read_text()
    assert pauses == ["paused", "resumed"] * 2


def test_old_firmware_is_replaced(flash, tmp_path):
    (tmp_path / "trouble").mkdir()
    for name, text in old_firmware.FILES.items():
        (tmp_path / name).write_text(text)
    with closing(DesktopPico(tmp_path)) as pico:
        with pytest.raises(Problem, match=r"another release.*Flash the Pico again"):
            probe(pico.port, CLASSIC.hardware.pico)
        assert flash("--port", pico.port) == 0
        assert "protocol 2" in probe(pico.port, CLASSIC.hardware.pico)
    assert not list(tmp_path.glob("*.old"))


def test_another_kind_of_board_is_left_alone(flash, tmp_path, capsys):
    with closing(DesktopPico(tmp_path, platform="esp32")) as other:
        assert flash("--port", other.port) == 2
    assert "not a Raspberry Pi Pico" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_pico_2_with_micropython_before_1_25_is_left_alone(flash, tmp_path, capsys):
    with closing(DesktopPico(tmp_path, machine="Pico2 with RP2350", release="1.24.1")) as pico:
        assert flash("--port", pico.port) == 2
    assert "Pico 2 has MicroPython 1.24, and needs 1.25" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("picos", "cure"), [({}, "Plug it in"), ({"one": "1", "two": "2"}, "name the board's")]
)
def test_there_must_be_exactly_one_pico(flash, monkeypatch, capsys, pauses, picos, cure):
    monkeypatch.setattr(SerialPorts, "picos", lambda _: picos)
    assert flash() == 2
    assert cure in capsys.readouterr().err
    assert pauses[-1] == "resumed"
