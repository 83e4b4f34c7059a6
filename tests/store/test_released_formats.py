"""What a release has stored or exported must open in every later one. Never remake these files."""

import json
import shutil
from pathlib import Path

import pytest

from tests.tables import configured
from trouble_pi.cli import main
from trouble_pi.game.export import VERSION
from trouble_pi.game.export import read as read_export
from trouble_pi.rules import Rules
from trouble_pi.store import database, records, verify

FIXTURES = Path(__file__).parent / "fixtures"


def as_it_was_exported(record, name):
    """But for the version, and for the switches that an earlier release left unsaid."""
    then = json.loads(name.read_text())
    start = then["events"][0]
    start["switches"] = Rules().switches | start["switches"]
    return json.loads(json.dumps(records.export(record))) == then | {"version": VERSION}


@pytest.fixture
def version_1(tmp_path):
    shutil.copy(FIXTURES / "version-1.sqlite", tmp_path / database.FILE_NAME)
    return tmp_path


def test_a_version_1_store_resumes_with_its_settings_and_faulty_reeds(make_table, version_1):
    table = make_table(data_dir=version_1)
    table("expect phase move;expect die 2;expect pegs red T1,RF4;expect faulty T20")
    settings = table.view.settings
    assert (settings.brightness, settings.names[0], settings.hints) == (40, "Zoë", True)
    assert str(settings.rules) == "classic finish=easy"


def test_a_version_1_store_has_all_its_games(version_1):
    with database.reading(version_1) as archive:
        listed = [(game.number, game.rules, game.pops, game.over) for game in archive.summaries()]
        assert as_it_was_exported(archive.record(1), FIXTURES / "version-1.json")
        left = records.export(archive.record(2))
    assert listed == [
        (3, "classic finish=easy", 1, False),
        (2, "warp play_on=true", 1, False),
        (1, "power-die", 258, True),
    ]
    assert [event["type"] for event in left["events"][-3:]] == ["move", "withdraw", "leave"]


def test_a_version_1_export_verifies(capsys):
    assert main(["verify", str(FIXTURES / "version-1.json")]) == 0
    assert "258 of 258 rolls" in capsys.readouterr().out


def test_a_store_with_games_on_other_boards_has_them_all_and_resumes(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-2.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        listed = [(game.board, game.pops, game.over) for game in archive.summaries()]
        assert as_it_was_exported(archive.record(1), FIXTURES / "version-2.json")
    assert listed == [("starter", 1, False), ("Three friends", 70, True)]
    table = make_table(config=configured(board="starter"), data_dir=tmp_path)
    table("expect phase move;expect die 2;expect pegs red T1,RF2;expect faulty T6")
    assert table.view.settings.brightness == 40


def test_a_version_2_export_verifies_without_its_board_file(capsys):
    assert main(["verify", str(FIXTURES / "version-2.json")]) == 0
    assert "70 of 70 rolls" in capsys.readouterr().out


def test_a_store_with_leavers_joiners_and_lost_pegs_has_them_all_and_resumes(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-3.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        listed = [(len(game.players), game.over) for game in archive.summaries()]
        assert as_it_was_exported(archive.record(1), FIXTURES / "version-3.json")
    assert listed == [(3, False), (4, True)]
    table = make_table(data_dir=tmp_path)("expect die 2;expect lost red")
    assert table.state["pegs"]["red"] == ["RH", "RH", "T1"] and "yellow" in table.state["pegs"]


def test_a_version_3_export_verifies():
    assert main(["verify", str(FIXTURES / "version-3.json")]) == 0


def test_a_store_with_family_rules_and_headache_has_them_all_and_resumes(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-4.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        assert as_it_was_exported(archive.record(2), FIXTURES / "version-4.json")
        assert archive.record(1).game.over and archive.record(1).game.board.paths == (3, 2)
    table = make_table(data_dir=tmp_path)("expect dice_left 2;expect pegs red T6,T10")
    assert table.view.settings.mixes == {"Gran’s": "quick bump_bonus=true"}
    assert table.view.settings.handicaps == {"red.goal": "1"}


def test_a_version_4_export_verifies():
    assert main(["verify", str(FIXTURES / "version-4.json")]) == 0


def test_a_store_with_skipped_entries_and_an_early_end_has_them_and_resumes(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-5.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        assert as_it_was_exported(archive.record(1), FIXTURES / "version-5.json")
    table = make_table(data_dir=tmp_path)("expect phase pop;expect turn red;expect lost none")
    assert table.state["pegs"]["red"] == ["RH", "T27", "RF2", "RF3"]


def test_a_version_5_export_verifies():
    assert main(["verify", str(FIXTURES / "version-5.json")]) == 0


def test_a_store_with_passes_and_an_invitation_has_them_and_resumes(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-6.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        assert as_it_was_exported(archive.record(1), FIXTURES / "version-6.json")
    table = make_table(data_dir=tmp_path)("expect turn blue;expect pegs red T4")
    assert list(table.sim.controller.invitations) == ["blue"]
    assert main(["verify", str(FIXTURES / "version-6.json")]) == 0


def test_a_store_with_times_has_them_and_goes_on_counting(make_table, tmp_path):
    shutil.copy(FIXTURES / "timed.sqlite", tmp_path / database.FILE_NAME)
    make_table(data_dir=tmp_path, seed=1)("wait 1000; leave").close()
    with database.reading(tmp_path) as archive:
        assert as_it_was_exported(archive.record(1), FIXTURES / "timed.json")
        assert archive.record(2).times == (0, 0, 200, 1300, 2500)
    assert main(["verify", str(FIXTURES / "timed.json")]) == 0


def test_wins_that_an_earlier_release_gave_without_a_move_still_stand(make_table, tmp_path):
    shutil.copy(FIXTURES / "wins-without-a-move.sqlite", tmp_path / database.FILE_NAME)
    with database.reading(tmp_path) as archive:
        exported = [records.export(archive.record(number)) for number in range(1, 7)]
    places = [["blue"], ["red"], ["red"], ["red"], ["red", "green"], ["blue"]]
    assert [one["places"] for one in exported] == places
    assert all(verify.check(read_export(json.dumps(one))).rolls_checked for one in exported)
    # In the seventh, red's partner has dropped out.
    make_table(data_dir=tmp_path, seed=1)("move T27 RF1;expect places red")


def test_a_store_cut_off_with_recent_events_resumes_after_them(make_table, tmp_path):
    shutil.copytree(FIXTURES / "recent-1", tmp_path, dirs_exist_ok=True)
    make_table(data_dir=tmp_path, seed=1)("expect pegs red T4;expect turn blue;expect die 2")


@pytest.mark.parametrize("name", ["recent-a", "recent-b"])
@pytest.mark.parametrize("at", [1, 14, 130, 2120])
def test_recent_events_are_read_and_then_migrated_despite_a_changed_byte(
    make_table, tmp_path, name, at
):
    def events():
        with database.reading(tmp_path) as archive:
            return archive.stored(2).events

    shutil.copytree(FIXTURES / "recent-1", tmp_path, dirs_exist_ok=True)
    data = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(data[:at] + b"\1" + data[at + 1 :])
    before = events()
    assert [event["type"] for event in before[-3:]] == ["pop", "move", "pop"]
    make_table(data_dir=tmp_path, seed=1).close()
    assert events() == before and not list(tmp_path.glob("recent-*"))


def test_a_version_1_backup_restores(make_table, tmp_path):
    assert main(["restore", str(FIXTURES / "backup-1.zip"), "--data-dir", str(tmp_path)]) == 0
    table = make_table(data_dir=tmp_path, seed=1)
    listed = table.sim.controller.games.summaries(9, 9).result()
    assert [(game.number, game.over) for game in listed] == [(2, False), (1, True)]
    assert (table.view.settings.brightness, table.view.settings.names[0]) == (40, "Zoë")


def test_a_backup_as_json_restores_with_a_game_that_goes_on_from_another(tmp_path):
    assert main(["restore", str(FIXTURES / "backup-1.json"), "--data-dir", str(tmp_path)]) == 0
    with database.reading(tmp_path) as archive:
        continued, first = archive.summaries()
    assert (first.over, continued.over, continued.continues) == (False, True, first.commitment)
