"""A bad configuration, through the Pi's real libraries."""

import pytest

from tests.kernel.hand import SETTINGS, Hand
from trouble_pi.store.database import SYSTEM_DIR

pytestmark = pytest.mark.long


@pytest.mark.parametrize("model", ["zero-2-w", "5"])
def test_it_drives_no_pin_and_then_plays_in_the_same_process(boot, monkeypatch, model):
    monkeypatch.setenv("STATE_DIRECTORY", str(SYSTEM_DIR))
    pi = boot(model, SETTINGS)
    hand, first_row = Hand(pi), pi.wires.config.hardware.sensors.rows[0]
    pi.settings.write_text(f"rules.edition = ludo\n{SETTINGS}")
    pi.start("run", "--data-dir", pi.folder / "games")
    pi.until(lambda: "Not playing" in pi.said)
    assert not pi.wires.frames
    assert [use for use in pi.wires.config.hardware.pins if pi.wires.writes(use.number)] == []
    pi.settings.write_text(SETTINGS)
    pi.until(lambda: pi.wires.writes(first_row))
    hand.start_game()
    hand.pop()
    hand.move()
    assert pi.stop() == 0
