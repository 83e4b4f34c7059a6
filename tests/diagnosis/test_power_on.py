import pytest

from tests.tables import glyph
from trouble_pi.diagnosis.power_on import PowerOnPrompt


@pytest.fixture(params=["gpio", "pico"])
def switch_on(request, make_table):
    def switch_on(held):
        table = make_table(request.param)
        sim, plain = table.sim, table.sim.rig.power_on
        sim.power_off()
        sim.tabletop.press(held)
        prompt = PowerOnPrompt(plain(), sim.config)
        sim.rig.power_on = lambda: prompt.devices
        sim.power_on()
        sim.settle()
        return table, prompt

    return switch_on


def prompting(table):
    pixels = table.sim.electronics.pixels
    return {n for n in range(97) if any(pixels[3 * n : 3 * n + 3])} == glyph("question")


def test_letting_go_on_the_prompt_asks_for_the_self_test(switch_on):
    table, prompt = switch_on(held=True)
    assert prompting(table("wait 1500")) and not prompt.asked
    table("release; wait 100")
    assert prompt.asked and table.view.game is None


def test_a_stuck_dome_does_nothing_and_the_game_still_starts(switch_on):
    table, prompt = switch_on(held=True)
    assert not prompting(table("wait 9000"))
    table("release; wait 200; press; wait 80; release; wait 200")
    assert not prompt.asked and table.view.game is not None


@pytest.mark.parametrize(("held", "lines"), [(True, "wait 100"), (False, "press; wait 2000")])
def test_only_a_hold_from_power_on_until_the_prompt_counts(switch_on, held, lines):
    table, prompt = switch_on(held)
    assert not prompting(table(lines))
    table("release; wait 2000")
    assert not prompt.asked


def test_with_the_dome_up_at_power_on_the_game_has_the_real_devices(switch_on):
    table, prompt = switch_on(held=False)
    assert prompt not in vars(prompt.devices).values()
    assert table("press; wait 80; release; wait 200").view.game is not None
