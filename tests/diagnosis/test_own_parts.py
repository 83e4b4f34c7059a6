"""The self-test and calibration with every kind of part, dead reeds and unused pixels."""

from contextlib import closing
from itertools import groupby

import pytest

from tests.devices.test_own_parts import EXPANDERS, HIGH, PINS, spread
from tests.tables import board_file, configured, played_on
from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.devices.findings import Code
from trouble_pi.diagnosis import calibrate
from trouble_pi.diagnosis.dialogue import Ask, Dialogue
from trouble_pi.diagnosis.selftest import SelfTest
from trouble_pi.sim.maker import FaultyBoard, rewired
from trouble_pi.sim.rigs import RIGS

STICK = "die.kind = 'ring'; die.pixels = 6; die.shape = 'stick'; "


@pytest.fixture
def run(tmp_path, capsys):
    file = tmp_path / "config.toml"

    def command(name, *faults, wiring="gpio"):
        flags = [f"--fault={fault}" for fault in faults]
        status = main([name, "--sim", "--config", str(file), "--wiring", wiring, *flags])
        return status, "".join(capsys.readouterr())

    def built(lines):
        file.write_text(f"board.file = 'starter';{lines}".replace(";", "\n") + "\n")
        return config.load(file)

    command.built, command.learnt = built, lambda: config.load(file)
    return command


@pytest.mark.parametrize(
    ("wiring", "lines"),
    [
        ("gpio", PINS + STICK + "pixels.count = 30"),
        ("pico", PINS + HIGH + "die.kind = 'jewel'"),
        ("gpio", EXPANDERS + HIGH + "die.kind = 'ring'; die.pixels = 8"),
    ],
)
def test_a_shuffled_starter_is_calibrated_and_then_played(run, make_table, wiring, lines):
    shuffled = rewired(run.built(lines), 5)
    assert run("selftest", wiring=wiring)[0] == 0
    assert run("selftest", "rewired:5", wiring=wiring)[0] == 1
    assert run("calibrate", "rewired:5", wiring=wiring)[0] == 0
    assert run.learnt().wiring == shuffled.wiring
    table = played_on(make_table(wiring, shuffled), run.learnt(), wiring)("play")
    assert table.view.game.owners.items() <= table.sim.tabletop.pegs.items()


@pytest.mark.parametrize(
    ("kind", "dome"),
    [
        ("matrix8", [8 * row + (n if row % 2 else 7 - n) for n in range(8) for row in range(8)]),
        ("jewel", [0, 3, 2, 1, 6, 5, 4]),
        ("ring", [(5 + n) % 12 for n in range(12)]),
    ],
)
def test_a_ready_made_die_turned_any_way_takes_a_few_questions(kind, dome):
    said, usual = [], configured(f"die.kind = '{kind}'", "starter")
    built = configured(f"die.kind = '{kind}'; wiring.dome = {dome}", "starter")
    faulty = FaultyBoard(built, "gpio", (), said.append)
    with closing(faulty.rig.power_on()) as devices:
        assert calibrate.learn_die(Dialogue(devices, usual, faulty), range(len(dome))) == dome
    assert 1 <= sum("its place?" in words for words in said) <= 3


@pytest.mark.parametrize("dead", [["T3"], ["T0", "BH2", "RF1"]])
def test_calibration_finishes_with_dead_reeds_and_the_game_does_without_them(run, make_table, dead):
    shuffled = rewired(run.built(PINS + STICK + "pixels.count = 25"), 2)
    status, said = run("calibrate", "rewired:2", *(f"dead-reed:{hole}" for hole in dead))
    learnt, names = run.learnt(), shuffled.board.names
    assert status == 0 and f"No peg was felt in {', '.join(sorted(dead, key=names.index))}." in said
    assert learnt.wiring.pixels == shuffled.wiring.pixels
    pairs = zip(names, learnt.wiring.reeds, shuffled.wiring.reeds, strict=True)
    assert {name for name, ours, true in pairs if ours != true} <= set(dead)
    table = make_table("gpio", shuffled)("".join(f"stick {hole} open;" for hole in dead))
    played_on(table, learnt, "gpio")(f"expect faulty {','.join(dead)}; pop; expect phase roll-off")
    assert run("calibrate", "rewired:2")[0] == 0 and run.learnt().wiring == shuffled.wiring


def test_the_classic_board_is_calibrated_with_a_dead_reed(capsys):
    assert main(["calibrate", "--sim", "--board", "classic", "--fault", "dead-reed:T3"]) == 0
    printed = capsys.readouterr().out
    assert 'dead = ["T3"]' in printed and "T3 = [2, 4]" in printed


def test_a_dead_reed_that_works_again_stays_trusted_over_a_restart(run, make_table, tmp_path):
    def restarted(lines):
        return make_table(config=run.built(lines), data_dir=tmp_path)

    table = restarted("wiring.dead = ['T3']")("expect faulty T3; power off; power on")
    table("expect faulty T3; position red=T1 blue=; dice 2; pop; move T1 T3; pop; wait 500")
    table("expect faulty none; power off; power on; expect faulty none").close()
    restarted("wiring.dead = ['T3', 'T5']")("expect faulty T5").close()
    restarted("")("expect faulty none")


def test_calibration_says_when_the_chain_is_longer_than_it_was_told():
    faulty = FaultyBoard(
        configured(spread(1, 3), board_file("small")), "gpio", (), lambda words: None
    )
    told = configured("die.kind = 'jewel'", board_file("small"))
    with closing(RIGS["gpio"](faulty.electronics, told).power_on()) as devices:
        dialogue = Dialogue(devices, told, faulty)
        with pytest.raises(Problem, match=r"13 at the 16 holes.*more than 23, set count under"):
            calibrate.learn(dialogue)


@pytest.mark.parametrize(
    ("lines", "fault", "finding"),
    [
        (PINS, "dead-reed:T1", "Fault 1. Dead reed at T1 (header pin 29, GPIO 5)."),
        (PINS + "board.build = 'pico'", "dead-reed:T1", "Dead reed at T1 (GP1)."),
        (PINS, "inverted", 'Every hole reads as full with no peg in.\n    Set active = "high"'),
        (EXPANDERS + HIGH, "inverted", 'Set active = "low"'),
        (EXPANDERS + HIGH, "stuck-reed:T7", "Fault 2. Stuck reed at T7"),
        (EXPANDERS, "dead-reed:T7", "Dead reed at T7 (expander 0x20, GPB0)."),
        (EXPANDERS, "missing-expander:1", "No answer from the expander at 0x21."),
        (spread(2), "chain-break:19", "between pixel 18 (at T2) and pixel 20 (at T3)"),
    ],
)
def test_each_kinds_faults_are_named(run, lines, fault, finding):
    run.built(lines + (";die.kind = 'jewel'" if "die.kind" not in lines else ""))
    status, said = run("selftest", fault)
    assert status and finding in said and "Fault 2. Stuck reed at exp" not in said


def test_a_die_with_no_numerals_blinks_the_faults_digit():
    built = configured(board="starter")
    faulty = FaultyBoard(built, "gpio", ["cross-talk:T1,T2"], lambda words: None)
    usual, lit = faulty.maker.answer, []

    def watch_one_round(question):
        for _ in range(110 * (question == Ask.GO_ON)):
            lit.append(any(faulty.electronics.pixels[3 * 16 :]))
            yield 49
        yield from usual(question)

    faulty.maker.answer = watch_one_round
    with closing(faulty.rig.power_on()) as devices:
        assert not SelfTest(Dialogue(devices, built, faulty)).run()
    assert sum(on for on, _ in groupby(lit)) == Code.CROSS_TALK
