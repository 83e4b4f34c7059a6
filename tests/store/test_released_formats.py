"""What a release has stored or exported must open in every later one. Never remake these files."""

import json
import shutil
from pathlib import Path

import pytest

from trouble_pi.cli import main
from trouble_pi.store import database, records

FIXTURES = Path(__file__).parent / "fixtures"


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
        exports = [json.loads(json.dumps(records.export(archive.record(n)))) for n in (1, 2)]
    assert listed == [
        (3, "classic finish=easy", 1, False),
        (2, "warp play_on=true", 1, False),
        (1, "power-die", 258, True),
    ]
    assert exports[0] == json.loads((FIXTURES / "version-1.json").read_text())
    assert [event["type"] for event in exports[1]["events"][-3:]] == ["move", "withdraw", "leave"]


def test_a_version_1_export_verifies(capsys):
    assert main(["verify", str(FIXTURES / "version-1.json")]) == 0
    assert "258 of 258 rolls" in capsys.readouterr().out
