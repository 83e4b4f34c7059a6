"""The checks know what the board knows, from inside it and from beside it."""

import pytest

from tests.tables import configured
from tests.web.served import ServedBoard
from trouble_pi.cli import main
from trouble_pi.referee.referee import Referee
from trouble_pi.system import doctor, faults
from trouble_pi.words import worded

VOUCH = "hold 3200;pop;"
SKIP_REDS_ENTRY = "lift RH;wait 2000;dice 6;pop;hold 3200;move BH1 RF2;wait 200;move RF2 BH1;"
WELL = ["it knows of no fault in its reeds, dome or pegs"]


def of_the_board(findings):
    return [one for topic, one in findings if topic == "board"]


def in_play(table):
    board = table.sim.controller
    it = doctor.InPlay(board.config, board.view, worded(board.warning), int, None, None, True)
    return of_the_board(doctor.examine_in_play(it))


def named(table):
    return [one.what for one in in_play(table)]


@pytest.mark.parametrize(
    ("moment", "what", "cure"),
    [
        ("stick T9 closed;wait 700;" + VOUCH, "a faulty reed is ignored at T9", "selftest"),
        ("faulty BH2,T4", "faulty reeds are ignored at T4, BH2", "seen to work"),
        ("press;wait 21000", "the dome is stuck down", "Free it"),
        ("press;wait 30;release;wait 30;" * 20, "the dome's switch chatters", "replace"),
        ("stick T9 closed;wait 700", "a stray peg is felt in T9", "stuck closed"),
        ("wait 200;stick RF1 closed;wait 700", "a stray peg is felt in RF1", "stuck closed"),
        ("lift GH2;wait 700", "no peg is felt in GH2, where one should be", "magnet can kill"),
        (
            "position red=T1 blue=;stick T1 open;wait 700",
            "no peg is felt in T1, where one should be",
            "reed is dead",
        ),
        (
            "position red=T1 blue=;lift BH3;wait 700",
            "no peg is felt in BH3, where one should be",
            "magnet can kill",
        ),
        (
            "position red=T26,RF3,RF4 blue=T9;" + SKIP_REDS_ENTRY,
            "a red peg is missing",
            "magnet can kill",
        ),
        (
            "position red=T1 blue=;lift BH;lost-peg blue;wait 700",
            "a peg has been given up as lost by blue",
            "magnet can kill",
        ),
    ],
)
def test_what_the_board_knows_to_be_wrong_is_a_fault_with_a_cure(table, moment, what, cure):
    (found,) = in_play(table(moment))
    assert (found.verdict, found.what) == ("FAIL", what) and cure in found.cure


@pytest.mark.parametrize(
    "moment",
    [
        "lift RH;lift BH;lift GH;lift YH;" * 4,
        "wait 200;move RH RF1",
        "position red=T1 blue=T4;dice 3;pop;lift T4;lift T1",
        "position red=T27,RF2,RF3,RF4 blue=T9;dice 1;pop;move T27 RF1;move T9 BH",
    ],
    ids=["packed away", "choosing", "bumping", "clearing up"],
)
def test_ordinary_play_is_no_fault(table, moment):
    assert named(table(moment + ";wait 5000")) == WELL


def test_a_peg_short_at_the_start_is_a_fault_until_it_is_back_for_another_game(table):
    lost = ["a peg has been given up as lost by red"]
    assert named(table("lift RH4;wait 200;move RH1 RH4;wait 3000;" + VOUCH)) == lost
    assert named(table("pop;expect phase roll-off")) == lost
    assert named(table("leave;place RH1 red;wait 700")) == WELL


@pytest.mark.parametrize(
    ("losing", "what"),
    [(SKIP_REDS_ENTRY + "dice 5;pop", "is missing"), ("lift RH;lost-peg red;dice 5;pop", "lost")],
)
def test_a_win_does_not_find_a_lost_peg(table, losing, what):
    table("rules goal=3;position red=T26,RF3,RF4 blue=T6,BF3,BF4;" + losing)
    (found,) = named(table("dice 1;pop;move T6 BF1;expect phase over"))
    assert what in found


@pytest.mark.parametrize(
    ("hole", "stuck", "there_and_back"),
    [
        ("T9", "closed", "move RH1 T9;move T9 RH1"),
        ("RF1", "open", "move RH1 RF1;move RF1 RH1"),
        ("BH2", "open", "lift BH2;wait 500;place BH2"),
    ],
)
def test_the_cure_for_a_faulty_reed_works_only_once_it_is_mended(
    table, hole, stuck, there_and_back
):
    ignored = [f"a faulty reed is ignored at {hole}"]
    assert named(table(f"stick {hole} {stuck};faulty {hole};{there_and_back};wait 700")) == ignored
    assert named(table(f"power off;unstick {hole};power on;wait 5000")) == ignored
    assert named(table(there_and_back + ";wait 700")) == WELL


def test_a_board_that_cannot_be_read_blames_no_peg(make_table):
    table = make_table("pico")("position red=T1 blue=;faulty T4;lift T1;wait 700;unplug;wait 5000")
    link, reed = named(table)
    assert "Pico" in link and "T4" in reed


def test_a_board_that_has_yet_to_be_read_is_not_called_well(table):
    unread = Referee(0, table.view.settings).view
    assert [one.what for one in faults.of_board(unread, None)] == [
        "the reeds and the dome have not been read"
    ]


def test_the_companion_counts_each_fault():
    board = ServedBoard()
    try:
        board.pair().do("faulty T4;press;wait 21000")
        found = board.get("/api/upkeep/doctor").json["findings"]
    finally:
        board.stop()
    assert [one["verdict"] for one in found if one["topic"] == "board"] == ["fail", "fail"]


def test_beside_the_service_the_command_finds_what_the_companion_does(table, systemd, tmp_path):
    table("faulty T4,T5;lift GH2;press;wait 21000")
    systemd.status.write_text(faults.as_status(faults.of_board(table.view, None)) + "\n")
    assert of_the_board(doctor.examine(None, tmp_path)) == in_play(table)
    assert len(in_play(table)) == 3


def test_the_worst_of_boards_fits_in_one_message_to_systemd(table):
    every = ",".join(name for name in table.view.board.names if name[0] == "T" and name != "T9")
    table(f"position red= blue=;lift BH;lost-peg blue;faulty {every};lift RH;place T9;lift RH")
    status = faults.as_status(faults.of_board(table("press;wait 21000").view, "x" * 1000))
    assert len(faults.from_status(status)) == 6 and len(status.encode()) < 4000


@pytest.mark.parametrize("board", ["classic", "starter"])
def test_with_the_board_off_the_command_names_its_faulty_reeds_and_what_it_could_not_check(
    make_table, tmp_path, capsys, program, board
):
    make_table(config=configured(board=board), data_dir=tmp_path)("faulty T4,T1;power off")
    assert main(["doctor", "--board", board, "--data-dir", str(tmp_path)]) == 1
    said = capsys.readouterr().out
    assert "FAIL  board: faulty reeds are ignored at T1, T4" in said
    assert "note  board: no service is playing, so the dome and the pegs were not checked" in said


def test_a_reed_that_calibration_found_dead_is_named_until_the_board_sees_it_work(
    make_table, tmp_path, program
):
    (file := tmp_path / "config.toml").write_text("wiring.dead = ['T4']")

    def failures():
        found = of_the_board(doctor.examine(file, tmp_path, board="classic"))
        return [one.what for one in found if one.verdict == "FAIL"]

    assert failures() == ["a faulty reed is ignored at T4"]
    table = make_table(config=configured(file.read_text()), data_dir=tmp_path)
    table("move RH1 T4;move T4 RH1;wait 700;power off")
    assert failures() == []
