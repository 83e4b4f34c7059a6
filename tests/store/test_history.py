import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from trouble_pi.cli import main
from trouble_pi.service.commands import ChangeSettings
from trouble_pi.store import database, records
from trouble_pi.store.summary import standings
from trouble_pi.testing import Table

HOSTILE = "[red]=1+1 <b>:smile:"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Game 1 is finished and fair; game 2 is loaded and unfinished."""
    folder = tmp_path_factory.mktemp("history")
    table = Table(data_dir=folder, seed=0)("rules power-die")
    table.sim.command(ChangeSettings(names={"red": HOSTILE, "blue": "Zoë"}))
    table("play")("position red=T6 blue=T9;dice 3;pop;move T9 BH4;move T6 T9")
    table("move T9 T6;move BH4 T9").close()
    return folder


@pytest.fixture(scope="module")
def game(folder):
    with database.reading(folder) as archive:
        return json.loads(json.dumps(records.export(archive.record(1))))


@pytest.fixture
def cli(capsys):
    return lambda *words: (main([str(word) for word in words]), "".join(capsys.readouterr()))


@pytest.fixture
def verify(cli, tmp_path):
    def verify(game, *flags, encoding="utf-8"):
        (path := tmp_path / "game.json").write_text(json.dumps(game), encoding)
        return cli("verify", path, *flags)

    return verify


def nth(game, kind, n=5):
    return [(at + 1, e) for at, e in enumerate(game["events"]) if e["type"] == kind][n]


def test_games_are_listed_newest_first_with_names_as_text(cli, folder, game):
    _, newest, oldest = cli("games", "--data-dir", folder)[1].splitlines()
    assert "unfinished, loaded" in newest
    assert f"{game['places'][0]} won" in oldest
    assert HOSTILE in oldest


def test_the_export_is_the_record(cli, folder, game):
    assert json.loads(cli("games", "--data-dir", folder, "--export", 1)[1]) == game


def test_an_unfinished_games_secret_is_in_no_export_or_listing(cli, folder):
    with database.reading(folder) as archive:
        secret = archive.record(2).secret.hex()
    for flags in (["--export", 2], ["--json"], []):
        status, output = cli("games", "--data-dir", folder, *flags)
        assert status == 0
        assert secret not in output


@pytest.mark.parametrize("number", [3, -1, 10**30])
def test_a_game_that_is_not_there_is_a_plain_error(cli, folder, number):
    status, output = cli("games", "--data-dir", folder, "--export", number)
    assert (status, "there is no game" in output) == (2, True)


def test_listing_a_folder_with_no_store_makes_none(cli, tmp_path):
    assert "no games are stored" in cli("games", "--data-dir", tmp_path)[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_fair_game_verifies(verify, game, encoding):
    status, output = verify(
        game, "--commitment", game["commitment"][:16].upper(), encoding=encoding
    )
    pops = sum(event["type"] == "pop" for event in game["events"])
    assert status == 0
    assert f"{pops} of {pops} rolls" in output
    assert "Loaded" not in output


def test_loaded_dice_are_reported(cli, verify, folder):
    status, output = verify(json.loads(cli("games", "--data-dir", folder, "--export", 2)[1]))
    assert status == 0
    assert "Loaded dice: 1" in output
    assert "no roll was checked" in output


def test_another_commitment_than_the_one_noted_is_wrong(verify, game):
    status, output = verify(game, "--commitment", "0" * 64)
    assert (status, "not the one noted" in output) == (1, True)


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        ("pop", lambda e: e.update(die=e["die"] % 6 + 1), "the secret gives"),
        (
            "pop",
            lambda e: e.update(symbol="again" if e["symbol"] != "again" else "blank"),
            "symbol",
        ),
        ("pop", lambda e: e.update(player="red" if e["player"] != "red" else "blue"), "turn"),
        ("move", lambda e: e.update(to="BF4"), "is not a legal move"),
        ("move", lambda e: e.update(bumps=["RF1"]), "bumps"),
        ("move", lambda e: e.update(type="withdraw"), "has no free entry to withdraw"),
        ("move", lambda e: (e.clear(), e.update(type="withdraw")), "no move that can be withdrawn"),
    ],
)
def test_the_first_thing_that_was_tampered_with_is_named(verify, game, kind, change, complaint):
    game = copy.deepcopy(game)
    number, event = nth(game, kind)
    change(event)
    change(nth(game, kind, 9)[1])
    status, output = verify(game)
    assert status == 1
    assert f"event {number}: " in output
    assert complaint in output


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("secret", "ab" * 32, "does not match the commitment"),
        ("secret", None, "secret is missing"),
        ("places", ["pink"], "the moves lead to the places"),
        ("events", [], "no events"),
    ],
)
def test_a_wrong_ending_is_named(verify, game, key, value, complaint):
    status, output = verify(game | {key: value})
    assert (status, complaint in output) == (1, True)


@pytest.mark.parametrize(
    "data", [b"", b"[" * 99_999, b"{}", b"9" * 5000, b" " * (4 << 20 | 1)], ids=len
)
def test_what_is_no_export_is_a_plain_error(cli, tmp_path, data):
    (path := tmp_path / "game.json").write_bytes(data)
    status, output = cli("verify", path)
    assert (status, "game.json" in output) == (2, True)


junk = st.sampled_from([None, True, -1, 7, 1e99, "", "red", "RH", "T3", "\ud800", [], {}, ["T1"]])


@settings(max_examples=300)
@given(st.data())
def test_any_damage_to_an_export_gives_a_verdict_in_words(verify, game, data):
    game = copy.deepcopy(game | {"events": game["events"][:12], "secret": None, "places": []})
    node = data.draw(st.sampled_from([game, game["events"][0], game["events"]]))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.booleans())):
            break
        node = node[key]
    if data.draw(st.booleans()):
        node[key] = data.draw(junk)
    else:
        del node[key]
    status, output = verify(game)
    assert output.startswith(("Every move is legal", "Wrong: ", "trouble-pi: ")[status])


def test_standings_count_what_happened_against_what_chance_expects(folder, game):
    with database.reading(folder) as archive:
        rows = {str(row.name): asdict(row) for row in standings(archive.summaries()).players}
    events = game["events"]
    for name, colour in ((HOSTILE, "red"), ("Zoë", "blue"), ("Green", "green")):
        rolls = [event["die"] for event in events if event.get("player") == colour]
        bumps = sum(len(e.get("bumps", ())) for e in events if e.get("colour") == colour)
        row = rows[name]
        assert row["rolls"] == [rolls.count(face) for face in range(1, 7)]
        assert (row["games"], row["expected_wins"], row["bumps"]) == (1, 0.25, bumps)
        assert row["wins"] == (game["places"] == [colour])
        assert row["expected_rolls"] == len(rolls) / 6
