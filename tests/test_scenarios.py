from pathlib import Path

import pytest

from tests.tables import configured

SCENARIOS = sorted((Path(__file__).parent / "scenarios").glob("*.scenario"))


@pytest.mark.parametrize("board", ["classic", "tiles"])
@pytest.mark.parametrize("wiring", ["gpio", "ideal"])
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(make_table, scenario, wiring, board):
    lines = scenario.read_text().splitlines()
    assert any(line.startswith("expect") for line in lines)
    make_table(wiring, configured(board=board)).run(lines)


OTHER_PARTS = {
    "expanders and a jewel": ("gpio", "sensors.kind = 'mcp23017'; die.kind = 'jewel'"),
    "the printed tiles on the Pico": ("pico", "board.file = 'tiles'; light.current_ma = 900"),
    "Hall switches and a ring": (
        "gpio",
        "sensors.kind = 'mcp23017'; sensors.active = 'high'; die.kind = 'ring'",
    ),
    "a wide matrix and a panel on the Pico": (
        "pico",
        "pins.rows = [4, 5, 6, 12, 13, 19]; die.kind = 'matrix8'; "
        "pins.columns = [16, 17, 20, 21, 22, 23, 24, 25, 26, 27]",
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("parts", OTHER_PARTS)
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_on_other_parts(make_table, scenario, parts):
    wiring, lines = OTHER_PARTS[parts]
    make_table(wiring, configured(lines)).run(scenario.read_text().splitlines())
