from random import Random

import pytest


@pytest.mark.parametrize("seed", range(8))
def test_simulated_hands_clear_up_any_mess_and_play_on(make_table, seed):
    table, random = make_table(seed=seed), Random(seed)
    table("position red=T1,T5,RF2 blue=T9,T20 green=;dice 4;pop")
    pegs = list(table.sim.tabletop.pegs.values())
    table.sim.tabletop.arrange(dict(zip(random.sample(range(60), 10), [*pegs, 2], strict=False)))
    assert table("wait 200").play_until(lambda at: at.view.game.pops == 6).view.faulty == 0


@pytest.mark.parametrize("fault", ["T0 open", "T9 closed", "RH1 open", "BH4 closed", "RF4 open"])
def test_simulated_hands_play_round_a_dead_reed(table, fault):
    table(f"stick {fault}")("play")
    assert table.sim.tabletop.pegs.items() >= table.view.game.owners.items()
