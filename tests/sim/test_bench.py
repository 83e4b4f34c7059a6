"""The bench on the virtual clock: its hands, and the script that it writes."""

from contextlib import suppress
from random import Random

import pytest

from tests.sim.benches import Driven
from tests.tables import board_file, configured
from trouble_pi import __version__
from trouble_pi.common.errors import Problem, RulesError
from trouble_pi.referee.referee import DieRolling
from trouble_pi.rules.switches import HANDICAPS, SWITCHES
from trouble_pi.service.commands import Leave, Pause, Resume, Undo

POP = "press; wait 100; release; wait 750"


@pytest.fixture
def bench(table):
    return Driven(table)


def test_a_computers_peg_moves_by_itself_and_a_persons_does_not(bench):
    bench.set(players={"red": "tips"})
    bench(f"position red=T2 green=T20; dice 3 2; wait 5000; {POP}; wait 5000")
    bench.table("expect pegs red T5; expect turn green; expect phase move; expect pegs green T20")


def test_play_for_me_stops_at_the_win_and_can_be_asked_for_again(bench):
    bench("position red=T26,RF2,RF3,RF4 green=; dice 2; auto on; wait 9000")
    bench.table("expect places red; expect phase over")
    assert not bench.bench.scene.extra["auto"]
    won = bench.sim.view.commitment
    bench("auto on; wait 6000")
    assert bench.sim.view.commitment != won
    assert bench.sim.view.game.pops > 0


def test_a_spill_is_tidied_back_to_the_position(bench):
    bench("position red=T2 green=T20; spill; wait 500")
    assert bench.bench.scene.extra["pegs"] == {}
    bench("tidy; wait 2000")
    assert bench.sim.view.in_place


def test_a_hold_at_the_bench_lasts_as_long_as_asked(bench):
    bench("position red=T2 green=T20; dice 3; stick T5 open")
    bench(f"{POP}; lift T2; place T5; wait 300; hold 3200; wait 3000")
    assert bench.sim.tabletop.pressed
    bench("wait 500")
    bench.table("expect offer pegs-are-right")


def test_the_bench_takes_no_command_that_would_jump_the_clock(bench):
    for line in ("wait 3600000", "pop 3", "move T1", "show", "", "hold 3600000"):
        with pytest.raises(Problem, match="expected"):
            bench.done(bench.bench.act([line]))


def test_the_script_has_the_version_and_shown_rolls_but_no_name_or_coming_roll(bench):
    bench.set(names={"red": "Zoë"}, edition="warp")
    bench(f"position red=T2 green=; dice 2 5 4; {POP}; lift T2; place T4; wait 300")
    bench("press; wait 100")
    lines = bench.script.splitlines()
    assert __version__ in lines[0]
    assert [line for line in lines if line.startswith("dice")] == ["dice 2"]
    assert {"rules warp", "expect pegs red T4", "expect phase rolling"} <= set(lines)
    assert "zoë" not in bench.script.lower()
    bench.check_replay()


def test_the_script_replays_the_voice_and_the_lessons(bench):
    bench.set(language="en", volume=30, voice=False, teach=False)
    lines = {"set language en", "set volume 30", "set voice off", "set teach off"}
    assert lines <= set(bench.script.splitlines())
    bench.check_replay()


def test_a_roll_cut_short_by_the_power_is_replayed(bench):
    bench("position red=T2 green=T20; dice 5; press; wait 100; release; power off; wait 500")
    bench("power on; wait 500").table("expect die 5")
    assert "dice 5" in bench.script
    bench.check_replay()


def test_a_script_that_began_with_a_stored_game_carries_it_without_names(make_table, tmp_path):
    config = configured(change_mind=False, names=("Zoë", "", "", ""))
    earlier = make_table(config=config, data_dir=tmp_path)
    earlier.play_until(lambda at: at.view.game and at.view.game.pops > 30).close()
    bench = Driven(make_table(config=config, data_dir=tmp_path, seed=1))
    bench("auto on; wait 9000; power off; power on; wait 3000")
    assert "record [" in bench.script
    assert "Zo" not in bench.script
    assert "set change_mind off" in bench.script.partition("power on")[2]
    bench.check_replay()


def test_a_script_recorded_on_another_board_replays_without_its_file(make_table):
    bench = Driven(make_table("gpio", configured(board=board_file("three"))))
    bench.set(edition="warp")
    bench("auto on; wait 20000; power off; power on; wait 3000")
    assert bench.sim.view.game.pops > 5
    bench.check_replay()


def test_a_page_cannot_leave_mid_roll_and_a_position_waits_for_the_die(bench):
    bench("position red=T2 green=; dice 3; press; wait 100; release")
    with pytest.raises(DieRolling):
        bench.done(bench.bench.submit(Leave()))
    bench("position red=T9 blue=; wait 100")
    assert "Red pops a 3." in bench.table.log and "leave" not in bench.script
    bench.check_replay()


@pytest.mark.parametrize(("wiring", "seed"), [("gpio", 0), ("ideal", 1), ("ideal", 2), ("pico", 3)])
def test_whatever_is_done_at_the_bench_replays_to_the_same_state(make_table, wiring, seed):
    random, bench = Random(seed), Driven(make_table(wiring, seed=seed))
    names = bench.sim.view.rules.board.names

    def resume():
        record = bench.sim.journal.ask(lambda archive: archive.record(1)).result()
        return record and bench.done(bench.bench.submit(Resume(record)))

    actions = [
        *[lambda: bench("auto on; wait 2500")] * 4,
        lambda: bench("auto off"),
        lambda: bench(f"lift {names[random.choice(list(bench.sim.tabletop.pegs) or [0])]}"),
        lambda: bench(f"place {random.choice(names)}"),
        lambda: bench(f"stick {random.choice(names)} open"),
        lambda: bench("power off; wait 100; power on"),
        lambda: bench("unplug; wait 300; plug"),
        lambda: bench("bounce 3; dice 6 1"),
        lambda: bench("spill; wait 200; tidy; wait 1000"),
        lambda: bench("position red=T3 blue=T5 green=T20"),
        lambda: bench.set(edition="power-die", players={"blue": "random"}, hints=True),
        lambda: bench.done(bench.bench.submit(Undo())),
        lambda: bench.done(bench.bench.submit(Pause(random.random() < 0.3))),
        lambda: bench.done(bench.bench.submit(Leave())),
        resume,
    ]
    for _ in range(150 if wiring == "ideal" else 25):
        try:
            random.choice(actions)()
        except (Problem, RulesError):
            continue
        bench.bench.advance(random.randrange(200))
    assert "\ndice " in bench.script
    bench.check_replay()


def test_a_script_downloaded_after_a_restart_with_a_faulty_reed_replays(make_table, tmp_path):
    earlier = make_table(data_dir=tmp_path)("position red=T2 green=; dice 3; pop; stick T5 open")
    earlier("move T2 T5; hold 3200; pop; expect faulty T5").close()
    bench = Driven(make_table(data_dir=tmp_path, seed=1))
    assert "faulty T5\n" in bench("pop").script
    bench.check_replay()


@pytest.mark.parametrize("wiring", ["gpio", "pico"])
def test_presses_sent_with_no_time_between_them_each_count(make_table, wiring):
    bench = Driven(make_table(wiring))
    lines = ["bounce 5", "press", "release", "dice 6 1 2 3 6 2", "press", "release", *["pop"] * 4]
    bench.done(bench.bench.act([*lines, "move RH T0", "wait 100", "pop"]))
    bench.table("expect pegs red T0; expect die 2")
    bench.check_replay()


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("position red=T2 green=; dice 3; pop; pop", "refused that press. Red popped a 3"),
        ("press; press", "already down"),
        ("power off; pop", "switched off"),
    ],
)
def test_a_press_that_can_do_nothing_is_refused(bench, lines, words):
    with pytest.raises(Problem, match=words):
        bench(lines)


@pytest.mark.parametrize(
    "ending",
    [
        lambda bench: bench.done(bench.bench.submit(Leave())),
        lambda bench: bench("position red=T3 green="),
        lambda bench: bench("move T27 RF1"),
    ],
    ids=["left", "replaced", "won"],
)
def test_loaded_dice_do_not_leak_into_the_next_game(bench, ending):
    bench("dice 1 6 6; position red=T27,RF2,RF3,RF4 green=; pop")
    assert bench.bench.scene.extra["dice"] == ["6", "6"]
    ending(bench)
    assert bench.bench.scene.extra["dice"] == []


def test_a_press_that_began_in_a_game_starts_no_other_when_it_is_left(table):
    table(
        "seat red tips; position red= green=; press; wait 100; leave; wait 100; release; wait 300"
    )
    table("expect phase setup")


def any_setting(random, settings):
    colour = random.choice(settings.board.colours)
    switch = random.choice(list(SWITCHES))
    handicap = random.choice(HANDICAPS)
    return random.choice(
        [
            {"choose": random.choice(list(settings.games))},
            {"choose": random.choice(["headache", "quick"])},
            {"switches": {switch: random.choice(SWITCHES[switch].values)}},
            {"handicaps": {f"{colour}.{handicap}": random.choice(SWITCHES[handicap].values)}},
            {"handicaps": {f"{colour}.{handicap}": None}},
            {"mixes": {random.choice("ABC"): random.choice([str(settings.rules), None])}},
            {"names": {colour: random.choice(["Ann", "Bob", ""])}},
            {"players": {colour: random.choice(["person", "random", "tips"])}},
            {"first": random.choice([colour, None])},
            {
                random.choice(["hints", "mute", "voice", "reminders", "teach"]): random.random()
                < 0.5
            },
            {random.choice(["brightness", "volume"]): random.randrange(1, 101)},
            {"language": random.choice(["auto", "de"])},
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_in_settings_replays_to_the_same_state(make_table, seed):
    random, bench = Random(seed), Driven(make_table("ideal", seed=seed))
    choose_at_the_dome = "tidy; wait 2000; move RH RF4; pop; wait 200; pop; move RF4 RH"
    actions = [
        *[lambda: bench.set(**any_setting(random, bench.sim.view.settings))] * 12,
        *[lambda: bench("auto on; wait 2500; auto off")] * 3,
        lambda: bench("power off; wait 100; power on"),
        lambda: (bench.done(bench.bench.submit(Leave())), bench(choose_at_the_dome)),
    ]
    for _ in range(80):
        with suppress(Problem, RulesError):
            random.choice(actions)()
        bench.bench.advance(random.randrange(600))
    bench.check_replay()


def test_a_handicap_that_rests_under_one_edition_is_in_the_script(bench):
    bench.set(handicaps={"red.goal": 1})
    bench.set(choose="headache")
    bench("move RH RF4; pop; wait 300")
    assert bench.table.state["rules"] == "maedn red.goal=1"
    bench.check_replay()


def test_a_name_that_is_left_out_of_the_script_holds_up_no_computer(bench):
    bench.set(players={"red": "tips"})
    bench("position red=T2 green=; dice 3; wait 500")
    bench.set(names={"red": "Ann"})
    bench("wait 900").table("expect phase rolling")
    bench.check_replay()


@pytest.mark.parametrize(
    "line",
    [
        *(
            "dice none 6 9",
            "dice none 6 none",
            "dice none6",
            "dice 6+fish",
            "bounce lots",
            "stick T99 open",
        ),
        *("position red=T2 blue=T2", "position red=T3 turn=green", "move T2 T9", "move T2 T99"),
        *("place T9", "lift T4", "tap T99", "take tray pink", "put", "sit green in", "auto maybe"),
        *("hold 99999", "unplug"),
    ],
)
def test_a_line_that_is_refused_changes_nothing(bench, line):
    bench("position red=T2,T3 blue=T9; dice 6 3; tap T3")
    before = bench.bench.scene.extra, bench.sim.view, bench.script
    with pytest.raises((Problem, RulesError)):
        bench(line)
    assert (bench.bench.scene.extra, bench.sim.view, bench.script) == before
