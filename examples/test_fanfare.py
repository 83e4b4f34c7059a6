"""Tests of the hooks in fanfare.py. Install pytest, and run it in this folder."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from trouble_pi.events import Bumped
from trouble_pi.testing import Table

G4 = 392


@pytest.fixture
def table() -> Iterator[Table]:
    with Table(hooks=[Path(__file__).with_name("fanfare.py")]) as table:
        yield table


@pytest.mark.parametrize("roll", [5, 6])
def test_only_a_six_gets_the_fanfare(table: Table, roll: int) -> None:
    table.position(red="T6", blue="T9")
    table.tones.clear()
    table.pop(roll)
    table.wait(1000)
    assert (G4 in table.tones) == (roll == 6)


def test_a_bump_lights_the_track_in_the_bumpers_colour_for_a_while(table: Table) -> None:
    table.position(red="T6", blue="T9", turn="red")
    table.pop(3)
    table.move("T9", "BH")
    table.move("T6", "T9")
    assert Bumped(colour="blue", hole="T9", by="red") in table.events
    red, green, blue = table.pixels["T20"]
    assert red > 0 == green == blue
    table.wait(2000)
    assert table.pixels["T20"] == (0, 0, 0)
