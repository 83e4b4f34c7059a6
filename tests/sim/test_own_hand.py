"""Taps and drags at the bench, through the real reeds."""

from random import Random

import pytest

from tests.sim.benches import Driven, Meaning
from tests.tables import news_at
from trouble_pi.service.commands import Undo
from trouble_pi.view import Signal

TWO_EACH = "position red=T2,T10 blue=T6,T20"


@pytest.fixture(params=["gpio", "pico"])
def bench(make_table, request):
    return Driven(make_table(request.param))


def seen(bench):
    return bench.bench.scene.extra


@pytest.mark.parametrize("pause", [0, 150, 2000])
@pytest.mark.parametrize("back", ["tap T6; tap T5", "take T6; put T5"])
def test_a_miscount_onto_a_rival_is_undone_by_picking_the_peg_up(bench, back, pause):
    bench(f"{TWO_EACH}; dice 3; pop; tap T2; tap T6; wait {pause}; {back}; wait 1000")
    bench.table("expect pegs red T5,T10; expect pegs blue T6,T20; expect turn blue")
    assert [seen(bench)["pegs"][name] for name in ("T5", "T6")] == ["red", "blue"]
    assert (bench.sim.view.cues, seen(bench)["wrong"]) == ({}, [])
    bench.check_replay()


def test_a_refused_press_does_not_make_a_miscount_final(bench):
    bench(f"{TWO_EACH}; dice 3; pop; tap T2; tap T6; press; release; tap T6")
    assert (seen(bench)["pegs"]["T6"], seen(bench)["held_from"]) == ("blue", "T2")


@pytest.mark.parametrize("bounce", [0, 20])
@pytest.mark.parametrize(
    ("position", "die", "source", "target"),
    [("red=T2 blue=T5", 3, "T2", "T5"), ("red= blue=T0", 6, "RH1", "T0")],
)
def test_a_bump_is_two_taps(bench, position, die, source, target, bounce):
    news = news_at(bench.table)
    bench(f"bounce {bounce}; position {position}; dice {die}; pop; tap {source}; tap {target}")
    bench("wait 300").table(f"expect pegs red {target}; expect pegs blue none; expect phase pop")
    assert "mistake" not in news


def test_nobody_is_told_to_carry_a_victim_that_will_go_by_itself(bench):
    bench("position red=T2 blue=T5; dice 3; pop; tap T2; wait 100")
    assert "goes HOME by itself" in str(seen(bench)["remark"])
    assert seen(bench("tap T5; wait 300"))["remark"] is None


def test_a_bump_can_be_taken_back_until_the_next_pop_and_no_longer(bench):
    bench("position red=T2 blue=T8; dice 6 1; pop; tap T2; tap T8; wait 300")
    bench.done(bench.bench.submit(Undo()))
    bench("tap T8; tap T2; wait 500").table("expect pegs blue T8; expect phase move")
    assert bench.sim.view.in_place
    bench("tap T2; tap T8; wait 300; press; release; tap T8")
    assert "T8" not in seen(bench)["pegs"]


def test_a_peg_that_bumps_on_a_warp_is_picked_up_to_go_on(bench):
    bench.set(edition="warp")
    bench("position red=T3 blue=T6,T20; dice 3; pop; tap T3; tap T6; tap T6; tap T20; wait 500")
    bench.table("expect pegs red T20; expect pegs blue none")


def test_another_of_your_own_pegs_is_a_change_of_mind(bench):
    bench(f"{TWO_EACH}; dice 3; pop; tap T2; tap T10; tap T13; wait 500")
    bench.table("expect pegs red T2,T13")


def test_a_tester_can_still_swap_two_pegs_and_send_one_to_the_wrong_home(bench):
    bench(f"{TWO_EACH}; tap T6; tap tray; tap T2; tap T6; tap tray blue; tap T2; tap T20; tap RH4")
    assert [seen(bench)["pegs"][name] for name in ("T2", "T6", "RH4")] == ["blue", "red", "blue"]


def test_the_simulators_hands_take_no_peg_out_of_a_persons_unless_asked_to(bench):
    bench.set(players={"blue": "tips"})
    bench("position red=T2 blue=T9 turn=blue; dice 3; wait 2000; tap T9; wait 5000")
    assert seen(bench)["held_from"] == "T9"
    bench("tap T9; wait 3000").table("expect pegs blue T12")
    assert bench("tap T2; tidy; wait 1000").sim.view.in_place and not seen(bench)["held"]


def test_a_peg_that_a_program_has_placed_is_no_longer_in_the_hand(bench):
    assert seen(bench(f"{TWO_EACH}; tap T2; place T3 red"))["held"] is None


@pytest.mark.parametrize("seed", range(10))
def test_after_any_taps_and_drags_each_peg_is_where_it_was_last_put(make_table, seed):
    random, bench = Random(seed), Driven(make_table("ideal", seed=seed))
    bench("position red=T2,T10,T11 blue=T6,T20,T5 green=T0,T7 yellow=T3")
    meant = Meaning(seen(bench), bench.sim.board.names)
    bench.sim.listeners.append(lambda news: news is Signal.ROLLING and meant.popped())
    for _ in range(300):
        gesture = random.choice(["tap"] * 8 + ["take", "put", "put back", "press; release"])
        if gesture in ("tap", "take", "put"):
            place = meant.somewhere(random)
            getattr(meant, gesture)(place)
            gesture += f" {place}" if place in meant.holes else f" tray {place}"
        elif gesture == "put back":
            meant.put_back()
        assert meant.is_shown_by(seen(bench(gesture))), gesture
    bench("wait 3000").check_replay()
