from contextlib import closing
from dataclasses import replace

import pytest

from tests.tables import CLASSIC, board_file, configured, glyph
from trouble_pi.boards import Board
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.devices.findings import Code
from trouble_pi.devices.sensors import matrix_faults
from trouble_pi.diagnosis.dialogue import Ask, Dialogue
from trouble_pi.diagnosis.selftest import SelfTest
from trouble_pi.sim.maker import FaultyBoard, rewired

NAMES = Board().names


def examine(*faults, config=None, build="gpio", prepare=lambda faulty: None):
    config = config or CLASSIC
    faulty = FaultyBoard(config, build, faults, lambda words: None)
    prepare(faulty)
    with closing(faulty.rig.power_on()) as devices:
        test = SelfTest(Dialogue(devices, config, faulty))
        test.sound = test.run()
    return test


def assert_named(test, *beginnings):
    found = sorted(finding.what for finding in test.findings)
    assert len(found) == len(beginnings), found
    assert [w[: len(b)] for w, b in zip(found, sorted(beginnings), strict=True)] == sorted(
        beginnings
    )
    assert not test.sound


def instead(question, doing):
    """A maker who answers one question in another way."""

    def prepare(faulty):
        usual = faulty.maker.answer
        faulty.maker.answer = lambda asked: (
            doing(faulty, usual) if asked == question else usual(asked)
        )

    return prepare


def test_a_sound_board_passes_with_bouncing_contacts():
    test = examine(prepare=lambda faulty: setattr(faulty.electronics.tabletop, "bounce_ms", 8))
    assert test.sound and not test.findings and not test.untested


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("dead-reed:T3", "Dead reed at T3 "),
        ("stuck-reed:RH2", "Stuck reed at RH2:"),
        ("open-row:2", "Open row 2:"),
        ("open-column:7", "Open column 7:"),
        ("missing-diode:YF2", "Missing diode at YF2 "),
        ("reversed-diode:T20", "Reversed diode at T20 "),
        ("cross-talk:T4,T5", "Cross-talk: a peg in T4 also closes T5"),
        ("joined-rows:1,2", "Cross-talk between rows 1 and 2"),
        ("joined-columns:6,7", "Cross-talk between columns 6 and 7"),
        ("grounded-row:0", "Cross-talk from row 0 into every row"),
        ("grounded-column:3", "Column 3 is stuck low"),
        ("chain-break:0", "The chain breaks before pixel 0 "),
        ("chain-break:1", "The chain breaks between pixel 0 (dome, row 1, place 1) and pixel 1 "),
        ("chain-break:41", "The chain breaks between pixel 40 (at RF1) and pixel 41 (at T24)"),
        ("dead-pixel:40", "No light from pixel 40 (at RF1)"),
        ("order:brg", "The colour order is BRG, not GRB"),
        ("order:grbw", "The pixels show mixed colours"),
        ("rewired:7, order:grb", "Not wired as configured"),
        ("dead-dome", "No press of the dome was seen"),
        ("stuck-dome", "The dome is stuck down"),
    ],
)
def test_a_planted_fault_is_named_and_nothing_else_is(fault, named):
    assert_named(examine(*fault.split(", ")), named)


@pytest.mark.parametrize(
    ("board", "fault", "named"),
    [
        ("small", "dead-reed:T3", "Dead reed at T3 "),
        ("small", "stuck-reed:RH2", "Stuck reed at RH2:"),
        ("small", "open-row:1", "Open row 1:"),
        ("small", "open-column:7", "Open column 7:"),
        ("small", "grounded-column:3", "Column 3 is stuck low"),
        ("small", "missing-diode:RF2", "Missing diode at RF2 "),
        ("small", "reversed-diode:T6", "Reversed diode at T6 "),
        ("small", "joined-rows:0,1", "Cross-talk between rows 0 and 1"),
        ("small", "joined-columns:6,7", "Cross-talk between columns 6 and 7"),
        ("small", "dead-pixel:40", "No light from pixel 40 (at T3)"),
        ("three", "open-column:5", "Open column 5:"),
        ("three", "grounded-row:2", "Cross-talk from row 2 into every row"),
        ("three", "missing-diode:YF2", "Missing diode at YF2 "),
    ],
)
def test_on_another_board_too(board, fault, named):
    config = configured(board=board_file(board))
    assert_named(examine(fault, config=config), named)


@pytest.mark.parametrize("build", ["gpio", "pico"])
def test_a_sound_small_matrix_passes_and_never_asks_for_more_than_its_four_pegs(build):
    most = []

    def count(faulty, usual):
        yield from usual(Ask.PEGS)
        most.append(len(faulty.electronics.tabletop.pegs))

    test = examine(
        config=configured(board=board_file("small")), build=build, prepare=instead(Ask.PEGS, count)
    )
    assert test.sound and 3 <= max(most) <= 4


SEVERAL = {
    "dead-reed:T0": "Dead reed at T0 ",
    "reversed-diode:BH1": "Reversed diode at BH1 ",
    "missing-diode:T1": "Missing diode at T1 ",
    "missing-diode:T2": "Missing diode at T2 ",
    "open-row:5": "Open row 5:",
    "order:rgb": "The colour order is RGB",
}


@pytest.mark.long
def test_several_faults_are_told_apart_through_the_pico():
    assert_named(examine(*SEVERAL, build="pico"), *SEVERAL.values())


def test_several_faults_are_told_apart_through_the_pis_pins():
    assert_named(examine(*SEVERAL), *SEVERAL.values())


def test_columns_that_rise_too_slowly_are_one_fault():
    test = examine(config=configured("pins.settle_us = 10"))
    assert_named(test, "Cross-talk into the next row")


def test_every_diode_reversed_is_named_without_walking_the_whole_board():
    test = examine(*(f"reversed-diode:{name}" for name in NAMES))
    assert_named(test, "No reed is seen")
    assert len(test.findings[0].where) < 10


def test_a_board_wired_otherwise_is_sent_to_calibrate():
    def swap_two_rows(faulty):
        swapped = tuple(reed ^ 8 if reed < 16 else reed for reed in CLASSIC.wiring.reeds)
        faulty.electronics.wiring = replace(CLASSIC.wiring, reeds=swapped)

    (finding,) = examine(prepare=swap_two_rows).findings
    assert finding.code == Code.MISWIRED and len(finding.where) == 15
    assert "calibrate" in finding.cure


@pytest.mark.parametrize("built", [CLASSIC, *(rewired(CLASSIC, seed) for seed in range(5))])
def test_a_few_layouts_from_one_box_of_pegs_try_every_diode(built):
    cells = [divmod(reed, 8) for reed in built.wiring.reeds]
    layouts = list(matrix_faults.rounds(cells, range(60), 16))
    tried = set()
    for pegs in layouts:
        lines = {line for peg in pegs for line in enumerate(cells[peg])}
        assert len(pegs) <= 15 and len(lines) == len(pegs) + 1
        tried |= {corner.hole for corner in matrix_faults.corners(cells, pegs, pegs)}
    assert tried == set(range(60)) and len(layouts) <= 7


def test_skipping_the_diodes_is_not_a_pass():
    test = examine(prepare=instead(Ask.GO_ON, lambda faulty, _: faulty.maker.say(False)))
    assert (test.sound, test.findings, test.untested) == (False, [], ["the diodes"])


def test_a_reed_that_works_the_second_time_is_not_called_dead():
    def mend(faulty, usual):
        faulty.electronics.tabletop.stick(3, None)
        return usual(Ask.PEGS)

    assert_named(examine("dead-reed:T3", prepare=instead(Ask.PEGS, mend)), "Unreliable reed at T3")


def test_a_maker_who_walks_away_blames_no_reed():
    test = examine(prepare=instead(Ask.PEG, lambda *_: iter(())))
    assert not test.sound and not test.findings and "two minutes" in test.untested[0]


def test_the_board_itself_shows_the_faults_number_and_its_hole():
    shown = []

    def look(faulty, usual):
        pixels = faulty.electronics.pixels
        red = {n for n in range(97) if pixels[3 * n] and not pixels[3 * n + 1]}
        shown.append((red, faulty.electronics.tone))
        return usual(Ask.GO_ON)

    examine("stuck-reed:T9", "order:bgr", prepare=instead(Ask.GO_ON, look))
    assert shown == [(glyph("4"), 330), ({9, *glyph("2")}, 330)]


def test_a_pico_that_is_unplugged_ends_the_test_with_the_drivers_cure():
    def unplug(faulty, _):
        faulty.rig.plug(False)
        return iter(())

    with pytest.raises(Problem, match="Pico"):
        examine(build="pico", prepare=instead(Ask.COLOUR, unplug))


def test_the_command_prints_the_fault_with_its_cure_and_exits_1(capsys):
    assert main(["selftest", "--sim", "--board", "classic", "--fault", "Chain_Break = 30"]) == 1
    printed = capsys.readouterr().out
    assert "Fault 3. The chain breaks between pixel 29 (ring, place 5) and" in printed
    assert "DOUT" in printed and "Not tested: the 60 holes" in printed


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--sim --fault gremlin", "use dead-reed:HOLE"),
        ("--sim --fault dead-reed", "as dead-reed:HOLE"),
        ("--sim --fault dead-reed:T28", "is not a hole"),
        ("--sim --fault open-row:8", "use 0 to 7"),
        ("--sim --fault order:rrr", "not a colour order"),
        ("--fault open-row:1", "add --sim"),
    ],
)
def test_a_fault_that_cannot_be_planted_is_refused(words, said, capsys):
    assert main(["selftest", *words.split()]) == 2
    assert said in capsys.readouterr().err
