from pathlib import Path

import pytest

SCENARIOS = sorted((Path(__file__).parents[1] / "scenarios").rglob("*.scenario"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario_on_the_pico_build(pico, scenario):
    pico.run(scenario.read_text().splitlines())
    assert pico.sim.rig.pico.usb.fullest <= 512
