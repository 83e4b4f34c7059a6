from pathlib import Path

import pytest

SCENARIOS = sorted((Path(__file__).parent / "scenarios").glob("*.scenario"))


@pytest.mark.parametrize("wiring", ["gpio", "ideal"])
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(make_table, scenario, wiring):
    lines = scenario.read_text().splitlines()
    assert any(line.startswith("expect") for line in lines)
    make_table(wiring).script.run(lines)
