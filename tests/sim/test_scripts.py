import json
import os
import re
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.lab.soak import play_game
from trouble_pi.lab.soak.rough_players import RoughPlayers
from trouble_pi.show.status import waiting_for
from trouble_pi.sim import script
from trouble_pi.sim.phrases import Unexpected
from trouble_pi.store import records
from trouble_pi.testing import Table
from trouble_pi.words import worded

SCRIPT = """\
# Bumping, déjà vu
rules hasbro bump_bonus=true
position red=T3,RF4 green=T6 turn=red
dice 3

pop
move T6 GH4
move T3 T6
expect pegs red T6,RF4
show
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(data, *flags):
        (path := tmp_path / "game.txt").write_bytes(
            data if isinstance(data, bytes) else data.encode()
        )
        return main(["sim", "--script", str(path), *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "data",
    [
        SCRIPT,
        SCRIPT.upper(),
        SCRIPT.replace(",", ", ").replace("=", " = ").replace(" ", "\t"),
        SCRIPT.replace("\n", "\r\n").encode("utf-16"),
        SCRIPT.replace("\n", "\r").encode("utf-8-sig"),
        SCRIPT.strip().encode("cp1252"),
    ],
)
def test_a_script_reads_the_same_however_it_was_saved(run, data):
    status, out, err = run(data)
    state = json.loads(out)
    assert (status, err, state["turn"], state["die"]) == (0, "", "red", 3)
    assert state["pegs"] == {"red": ["RH", "RH", "T6", "RF4"], "green": ["GH"] * 4}
    assert (len(state["pixels"]), len(state["dome_pixels"])) == (60, 64)


@pytest.mark.parametrize(
    "typed", ["red.goal=2 blue.head_start", "RED.goal = 2, blue.head_start = true"]
)
def test_handicaps_are_typed_as_rules_are(run, typed):
    status, out, _ = run(f"handicaps {typed}\nshow")
    assert (status, json.loads(out)["rules"]) == (0, "classic blue.head_start=true red.goal=2")


def test_a_failed_expectation_gives_the_line_and_both_values(run):
    status, out, err = run("position red=T1 blue=\n\nexpect pegs red T2, T3")
    assert (status, out) == (1, "")
    assert "line 3: expected pegs red T2,T3, found T1" in err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("lfit T3", "'lfit' is not a command; try lift"),
        ("lift T28", "'t28' is not a hole"),
        ("lift T3", "no peg in T3"),
        ("place RH1 red", "already has a peg"),
        ("place T3", "no peg is lifted"),
        ("move T3", "expected `move HOLE HOLE`, found 'move T3'"),
        ("wait -5", "expected milliseconds from 0 to 3600000, found '-5'"),
        ("wait 99999999", "from 0 to 3600000"),
        ("dice 7", "found '7'"),
        ("position red=T1 red=T2", "given twice"),
        ("position red=T1 pink=", "'pink' is not a colour"),
        ("expect phase napping", "found 'napping'"),
        ("expect cue sparkle none", "found 'sparkle'"),
        ("expect cue source", "expected a field and a value"),
        ("unplug", "--wiring pico"),
        ("dice " + "1 " * 100_000, "over the limit of 100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_line_that_cannot_be_read_is_named(run, line, complaint):
    status, _, err = run(f"wait 1\n{line}")
    assert status == 2
    assert "game.txt: line 2: " in err
    assert complaint in err


def test_a_file_over_the_limit_is_refused(run):
    status, _, err = run(b"\n" * (script.FILE_LIMIT + 1))
    assert status == 2
    assert "limit of 16 MiB" in err


@pytest.mark.parametrize("wiring", ["gpio", "ideal"])
def test_the_clock_moves_only_with_wait_pop_move_and_hold(make_table, wiring):
    table = make_table(wiring)
    assert (
        table("position red=T1 blue=;dice 3;lift T1;place T1;press;release").state["time_ms"] == 0
    )
    assert table("wait 250;move T1 T1;hold 20").state["time_ms"] == 250 + 800 + 220


def test_place_uses_the_peg_lifted_last_or_the_colour_named(table):
    table("lift RH1;lift BH1;lift GH1;place T1;place T2 red;place T3")
    assert [table.sim.tabletop.pegs[hole] for hole in (1, 2, 3)] == [3, 0, 1]


def test_a_script_without_a_data_dir_leaves_nothing_on_disk(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(SCRIPT + "power off\npower on\nwait 500\nexpect pegs red T6,RF4")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["game.txt"]
    assert not os.path.exists(os.environ["XDG_DATA_HOME"])  # noqa: PTH110


def test_a_data_dir_resumes_with_the_pegs_where_the_game_has_them(run, tmp_path):
    flags = ("--data-dir", str(tmp_path / "games"))
    assert run(SCRIPT + "dice 2\npop", *flags)[0] == 0
    assert (
        run("expect die 2\nexpect cue restore none\nmove T6 T8\nexpect turn green", *flags)[0] == 0
    )


def test_record_takes_up_an_exported_game(make_table):
    theirs = make_table()("rules power-die").play_until(
        lambda at: at.view.game and at.view.game.pops > 60
    )
    theirs.play_until(lambda at: at.phase == "move")
    stored = theirs.sim.journal.ask(lambda archive: archive.record(1)).result()
    ours = make_table(seed=1)(f"record {json.dumps(records.export(stored)['events'])}")
    for key in ("phase", "turn", "die", "pegs", "moves", "cues", "shield", "rules"):
        assert ours.state[key] == theirs.state[key]
    assert ours("play").state["places"]


def test_board_changes_the_printing(table):
    table("board colors=red,green,yellow,blue xx=T4 warps=T2-T16;rules warp")
    table("position red=T1 green=T15 turn=green;dice 1;pop;expect cue destination T2")


def test_a_pipe_is_answered_line_by_line():
    command = [sys.executable, "-m", "trouble_pi", "sim", "--script", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as sim:
        for lines, phase in ((b"show\n", "setup"), (b"pop\r\nshow\r\n", "roll-off")):
            sim.stdin.write(lines)
            assert json.loads(sim.stdout.readline())["phase"] == phase
        sim.stdin.close()
        assert sim.wait() == 0


WORDS = "T0 T1 t27 RH RH4 BF1 red blue red=T1 blue= turn=red 1 6 4+shield 90 3200 on off open none"
WORDS += " pegs cue phase source hasbro warp=true first hints tips xx=T1 colours=red [] [{}] = , é"
words = st.lists(st.sampled_from(WORDS.split()), max_size=3)
COMMANDS = [{"play": "play 1"}.get(command, command) for command in script.USAGE]
lines = st.tuples(st.sampled_from(COMMANDS), words).map(lambda p: " ".join([p[0], *p[1]]))


@settings(max_examples=80)
@given(st.lists(lines | st.text(max_size=12), min_size=20, max_size=40), st.booleans())
def test_any_line_is_done_or_refused_in_plain_words_and_the_simulator_goes_on(lines, in_a_game):
    table = Table()("position red=T1 blue=T27" * in_a_game)
    for line in lines:
        try:
            table.do(line)
        except (Problem, Unexpected) as error:
            assert 0 < len(str(error)) < 400
    assert len(table("power on;wait 100").state["pixels"]) == 60


def test_a_seed_fixes_the_dice_and_the_hands_on_any_wiring(make_table):
    def after(seed, wiring, secret):
        table = make_table(wiring, seed=secret)(f"rules quick power_die=on; seed {seed}; play 12")
        return table.view.game.pops, table.log[1:]

    first = after(7, "ideal", 1)
    assert first[0] == 12 and first == after(7, "gpio", 2) != after(8, "ideal", 1)


def test_play_goes_on_to_the_end_of_the_game_and_no_further(table):
    table("rules goal=1; seat blue expert; play; expect phase over; play; expect phase over")
    with pytest.raises(Problem, match="The power is off"):
        table("leave; power off; play")


def test_expect_moves_takes_them_in_any_order_and_spelling(table):
    table("position red=T2 blue=; expect moves none; dice 6 6; pop; expect moves t2 - t8, RH1-T0")
    with pytest.raises(Unexpected, match="expected moves RH-T0, found RH-T0,T2-T8"):
        table("expect moves RH-T0")
    assert not table("dice none").sim.loaded


def test_whatever_is_said_to_players_names_holes_only_in_brackets(table):
    family, said = RoughPlayers(table.sim, Random(3)), set()
    table.sim.listeners.append(lambda _: said.add(worded(waiting_for(table.view))))
    table("rules warp goal=2")
    play_game(family)
    bare = {re.sub(r" \([^()]*\)", "", line) for line in (*said, *table.log)}
    assert len(bare) > 50 and [line for line in bare if re.search(r"\b[TRBYG][HF]?\d", line)] == []
