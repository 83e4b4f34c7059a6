"""One class and one line in SENSORS is a kind of sensor: configured, played on and diagnosed."""

from dataclasses import dataclass

import pytest

from tests.tables import configured
from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.common.keys import Key
from trouble_pi.devices.pins import PIN, PinUse
from trouble_pi.devices.sensors import SENSORS, SensorKind
from trouble_pi.devices.sensors.simulated import Circuit

CLOCK_AND_DATA = [4, 5]


@dataclass(frozen=True)
class Stepper(SensorKind):
    """A counter that puts the next reed on a data line at each pulse of a clock line."""

    lines: tuple
    count: int

    @classmethod
    def keys(cls, holes):
        return {"pins.stepper": Key(list[PIN], CLOCK_AND_DATA, "Clock and data.", "two pins")}

    @classmethod
    def configured(cls, values, holes):
        return cls(tuple(values["pins.stepper"]), holes)

    @property
    def inputs(self):
        return self.count

    @property
    def pins(self):
        return [PinUse(pin, "pins.stepper", "the stepper") for pin in self.lines]

    def scanner(self, pins):
        clock, data = pins.output(self.lines[0]), pins.input(self.lines[1])

        def scan():
            closed = 0
            for reed in range(self.count):
                clock.state = False
                closed |= (not data.state) << reed
                clock.state = True
            return closed

        return scan

    def circuit(self, contacts):
        return StepperCircuit(contacts, self.count)


class StepperCircuit(Circuit):
    def __init__(self, contacts, count):
        self.contacts, self.count, self.at = contacts, count, -1

    @property
    def active(self):
        return (self.contacts.closed >> self.at & 1) << 1

    def drive(self, line, low):
        self.at = (self.at + 1) % self.count if low else self.at


@pytest.fixture
def file(monkeypatch, tmp_path):
    monkeypatch.setitem(SENSORS, "stepper", Stepper)
    (path := tmp_path / "config.toml").write_text(
        "board.file = 'starter'\nsensors.kind = 'stepper'\n"
    )
    return path


def test_its_keys_are_printed_and_checked_in_place_of_the_matrixs(file):
    printed = config.template(config.load(file).keys)
    assert "# stepper = [4, 5]" in printed and "rows =" not in printed
    with pytest.raises(Exception, match=r"pins\.stepper and pins\.dome both have pin 3"):
        configured("sensors.kind = 'stepper'; pins.stepper = [3, 4]")


def test_a_game_is_played_on_it(file, make_table):
    assert make_table("gpio", config.load(file))("bounce 2")("play").state["places"]


def test_it_is_calibrated_and_its_faults_are_found(file, capsys):
    flags = ["--sim", "--config", str(file), "--fault", "rewired:3"]
    assert main(["selftest", *flags]) == 1
    assert main(["calibrate", *flags]) == main(["selftest", *flags]) == 0
    assert main(["selftest", *flags, "--fault", "dead-reed:T3", "--fault", "cross-talk:T5,T6"]) == 1
    printed = capsys.readouterr().out
    assert "Dead reed at T3 (input " in printed and "a peg in T5 also closes T6" in printed
