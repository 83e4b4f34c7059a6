import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import pairwise
from random import Random
from xml.etree import ElementTree

import pytest

from trouble_pi.cli import main
from trouble_pi.lab.match import Estimate, Match, tally
from trouble_pi.lab.report import exact_rows
from trouble_pi.players import chooser, play
from trouble_pi.rules import Position, Rulebook, Rules


@pytest.fixture
def odds(capsys):
    def run(flags):
        assert main(["odds", "--jobs", "1", *shlex.split(flags)]) == 0
        printed = capsys.readouterr()
        assert printed.err == ""
        return json.loads(printed.out) if "--json" in flags else printed.out

    return run


@pytest.mark.long
def test_a_seed_gives_the_same_result_on_any_number_of_cores(odds):
    flags = "--json --games 230 --rules power-die --players expert,random,tips"
    one, three, other = odds(flags), odds(f"{flags} --jobs 3"), odds(f"{flags} --seed 2")
    assert one.pop("pops_per_second") > 0
    del three["pops_per_second"]
    assert one == three
    assert one["games"] == 230
    assert one["turns_each"] != other["turns_each"]


def test_wins_are_in_the_order_of_the_players(odds):
    result = odds("--json --games 600 --players 'Random, random,tips,random'")
    assert sum(result["wins"]) == pytest.approx(1)
    assert max(result["wins"]) == result["wins"][2]
    for share, (low, high) in zip(result["wins"], result["intervals"]["wins"], strict=True):
        assert low < share < high


def test_the_first_player_rotates():
    match = Match(Rules(), ("random",) * 3)
    for number in range(12):
        game = tally(match, 1, range(number, number + 1))
        assert game.starters_won == game.winners[number % 3]


def test_without_bumps_nobody_goes_home_and_games_are_short(odds):
    flags = "--json --games 100 --rules hasbro --players expert,tips,random"
    result = odds(f"{flags} --no-bumps")
    assert result["bumps"] == 0
    assert result["intervals"]["turns_each"][1] < odds(flags)["intervals"]["turns_each"][0]


def test_bumps_are_the_pegs_that_went_home_free_entries_included():
    book, dice = Rulebook(Rules.parse("hasbro warp=on"), (0, 1, 2, 3)), Random(3)
    entered = Counter()

    class Counting(Rulebook):
        def play(self, state, move):
            entered["pegs"] += move is not None and not move.leaves
            return super().play(state, move)

        def enter(self, state, entry):
            entered["pegs"] += 1
            return super().enter(state, entry)

    choosers = dict.fromkeys(range(4), chooser("random", book, dice))
    game = list(play(Counting(book.rules, book.seats), choosers, 0, dice))
    still_out = sum(pegs.bit_count() for pegs in game[-1][0].pegs)
    assert sum(bumps for _, bumps, _ in game) == entered["pegs"] - still_out > 0


@pytest.mark.long
def test_the_published_table_has_every_row_near_its_figure(odds):
    rows = odds("--published --json --games 1000")["rows"]
    played = [row["ours"] for row in rows if "interval" in row]
    figures = [(54, 4), (16, 2.5), (45, 2), (0.26, 0.03), (0.38, 0.03), (20, 4), (3, 1.5)]
    assert played == [pytest.approx(figure, abs=margin) for figure, margin in figures]
    # Enough games are played that no saving, or no edge over random play, would fail.
    *_, against_random, unbumped, easy = (row["interval"] for row in rows if "interval" in row)
    assert against_random[0] > 0.25 and unbumped[0] > 0 and easy[0] > 0
    assert "57.9%, calculated" in odds("--published --games 1")


def test_the_exact_rows_are_what_pencil_and_paper_give():
    three, six, wait, near, near_spare, far, far_spare = (row.ours for row in exact_rows())
    assert (three, six, wait) == (Fraction(125, 216), Fraction(15625, 46656), 6)
    assert (near, far) == (Fraction(1, 6), Fraction(1, 36))
    # With a spare peg for every 6, a gap of 1 to 5 is hit 1 time in 5, and a gap of 6 once in 6.
    assert near_spare == pytest.approx((5 / 5 + 1 / 6) / 6, abs=0.001)
    assert far_spare == pytest.approx(near_spare / 6, abs=0.001)


def test_two_rule_sets_are_compared_and_plotted(odds, tmp_path):
    picture = tmp_path / "lengths.SVG"
    flags = f"--games 100 --compare hasbro --plot {shlex.quote(str(picture))}"
    assert "Change" in odds(flags)
    result = odds(f"{flags} --json")
    words = list(ElementTree.parse(picture).getroot().itertext())
    for each in (result, result["compare"]):
        assert f"{each['rules']}: {each['turns_each']:.1f} on average" in words
        assert sum(each["lengths"].values()) == pytest.approx(1)
        assert all(a < b for a, b in pairwise(map(int, each["lengths"])))
    assert result["compare"]["turns_each"] < result["turns_each"]


def test_two_colours_is_played_by_two_unless_told(odds):
    assert odds("--json --games 1 --compare two_colours=on")["players"] == ["tips", "tips"]


@pytest.mark.parametrize("typed", ["'Classic finish = easy'", "classic finish=easy"])
def test_rules_need_no_quotes(odds, typed):
    assert odds(f"--json --games 1 --rules {typed}")["rules"] == "classic finish=easy"


def test_intervals_are_the_textbook_ones():
    assert Estimate.of_share(50, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert Estimate.of_share(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert Estimate.of_mean(Counter([2, 6]), 2) == pytest.approx((2, 0.04, 3.96))
    assert Estimate(10, 7, 13).less(Estimate(4, 0, 8)) == (6, 1, 11)


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ("--games 0", "from 1 to 10,000,000"),
        ("--games 99999999999", "from 1 to 10,000,000"),
        ("--jobs 0", "--jobs must be"),
        ("--rules chess", "use classic"),
        ("--compare finish=soon", "exact or easy"),
        ("--players tips", "two to four"),
        ("--players ''", "two to four"),
        ("--players tips,tips,tips,tips,tips", "two to four"),
        ("--players tips,wizard", "use random, tips, expert"),
        ("--rules two_colours=on --players tips,tips,tips", "list two"),
        ("--published --no-bumps", "leave out --no-bumps"),
        ("--plot lengths.png", "lengths.svg"),
        ("--plot no/such/folder/lengths.svg", "folder that exists"),
    ],
)
def test_a_bad_flag_is_refused_with_its_cure(flags, cure, capsys):
    assert main(["odds", *shlex.split(flags)]) == 2
    printed = capsys.readouterr()
    assert cure in printed.err
    assert printed.out == ""


@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX terminal and process groups")
@pytest.mark.parametrize(
    ("send", "name", "status"), [("killpg", "SIGINT", 130), ("kill", "SIGKILL", -9)]
)
def test_the_bar_shows_on_a_terminal_and_stopping_leaves_no_worker(send, name, status):
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "trouble_pi", "odds", "--games", "900000", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "100"},
        start_new_session=True,
    ) as process:
        os.close(terminal)
        shown = b""
        while b"00/900000" not in shown:
            shown += os.read(screen, 4096)
        getattr(os, send)(process.pid, getattr(signal, name))
        # The terminal closes only once every worker has gone.
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
        assert process.stdout.read() == b""
    assert process.returncode == status
    assert b"Traceback" not in shown


def test_the_longest_wait_is_the_most_turns_running_without_a_move(monkeypatch):
    turns = [(2, []), (0, [2]), (0, []), (2, []), (0, []), (2, []), (0, [0, 2]), (2, []), (-1, [2])]
    pops = [(Position((0,) * 4, turn, places=(2,)), 0, moved) for turn, moved in turns]
    monkeypatch.setattr("trouble_pi.lab.match.play", lambda *_: pops)
    counted = tally(Match(Rules(), ("tips", "tips")), 1, range(1))
    assert (counted.longest_wait.value, counted.pops) == (3, 9)


def test_quick_is_shorter_with_far_less_waiting(odds):
    classic = odds("--games 60 --compare quick --json")
    quick = classic["compare"]
    assert (
        quick["pops"] < classic["pops"] / 1.7
        and quick["longest_wait"] < 3 < 12 < classic["longest_wait"]
    )
