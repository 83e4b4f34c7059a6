"""The benchmarks' machinery. Their figures are for the docs, and no test depends on one."""

import sys

import pytest

from trouble_pi.cli import main
from trouble_pi.lab.bench import Row, engine_race, full_store
from trouble_pi.store import database


@pytest.mark.parametrize(
    ("row", "met"),
    [
        (Row("", 21, "ms", most=20), False),
        (Row("", 20, "ms", most=20), True),
        (Row("", 59, "frames/s", least=60), False),
        (Row("", 7, "kB"), True),
    ],
)
def test_a_figure_is_held_to_its_target(row, met):
    assert row.met == met


def test_a_peer_that_is_not_installed_is_left_out(monkeypatch):
    for peer in ("pyspiel", "ludopy"):
        monkeypatch.setitem(sys.modules, peer, None)
    assert [row.measure for row in engine_race.measure(0.01)] == ["Random play, one core"]


def test_a_filled_store_has_whole_games_and_one_to_resume(tmp_path):
    full_store.fill(tmp_path, 3)
    with database.reading(tmp_path) as stored:
        assert [game.over for game in stored.summaries()] == [False, True, True]


@pytest.mark.skipif(sys.platform == "win32", reason="the live benchmark needs Unix")
@pytest.mark.long
def test_the_live_benchmark_runs_to_its_end(capsys):
    assert main(["bench", "--quick", "gpio"]) == 0
    assert "Memory, peak" in capsys.readouterr().out


def test_an_unknown_part_is_refused(capsys):
    assert main(["bench", "warp"]) == 2
    assert "use gpio, pico" in capsys.readouterr().err
