"""A restore only adds."""

import base64
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.backups import (
    FIXTURES,
    NEARLY_WON,
    command,
    held,
    index,
    pair,
    repacked,
    spoil,
)
from tests.store.test_other_versions import rewrite
from tests.tables import as_if_fair, configured
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.game import dice
from trouble_pi.service.commands import ChangeSettings, Regroup, Resume
from trouble_pi.store import backup, database, folders, records, restore, verify
from trouble_pi.store.archive import Archive
from trouble_pi.store.summary import summarise


def played(games):
    return [(game.commitment, game.events) for game in games]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_card_gets_the_games_and_choices(make_table, original, saved, tmp_path):
    new = tmp_path / "new"
    assert command("restore", saved, new) == 0
    assert played(held(new)) == played(held(original))
    table = make_table(data_dir=new, seed=1)("expect phase setup")
    settings = table.view.settings
    assert (settings.names[0], settings.brightness) == ("Zoë", 20)
    assert settings.mixes == {"Ours": "quick goal=1"}
    assert table.state["warning"] is None and not table.sim.controller.pairings


@pytest.fixture
def other(make_table, tmp_path):
    """A running board with two games and choices of its own."""
    table = make_table(data_dir=tmp_path / "other", seed=1)
    table.folder = tmp_path / "other"
    table.sim.command(
        ChangeSettings(names={"red": "Gran"}, mute=True, mixes={"ours": "warp goal=2"})
    )
    pair(table, "second-phone")
    return table("position red=T7 green=; position red=T1 blue=T9; dice 3 2; pop")


def test_two_boards_histories_are_merged_while_play_goes_on(other, saved, original, capsys):
    before = held(other.folder)
    assert command("restore", saved, other.folder) == 0
    assert held(other.folder)[:2] == before
    assert played(held(other.folder)[2:]) == played(held(original))
    assert capsys.readouterr().out.splitlines()[-4:] == [
        "New games: 3.",
        "New mixes: Ours 2.",
        "Settings that change: Names, Sound and Brightness.",
        "The restore is done.",
    ]
    for lines in ("move T1 T4; pop; wait 1000", "power off; power on; wait 500"):
        settings = other(lines)("expect pegs red T4; expect die 2").view.settings
        assert (settings.brightness, settings.mute, settings.names[0]) == (20, False, "Zoë")
        assert settings.mixes == {"ours": "warp goal=2", "Ours 2": "quick goal=1"}
        assert other.view.game.names[0] == "Gran" and other.state["warning"] is None
        assert [one["device"] for one in other.sim.controller.pairings] == ["second-phone"]


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_restoring_twice_changes_nothing_and_nor_does_checking(other, saved, capsys, flags):
    other.close()
    if not flags:
        command("restore", saved, other.folder)
    before = capsys.readouterr() and files_in(other.folder)
    assert command("restore", saved, other.folder, *flags) == 0
    assert f"New games: {3 if flags else 0}." in capsys.readouterr().out
    assert files_in(other.folder) == before


def test_the_settings_can_be_left_as_they_are(other, saved, capsys):
    assert command("restore", saved, other.folder, "--keep-settings") == 0
    settings = other("wait 1100").view.settings
    assert (settings.names[0], settings.mute, len(settings.mixes)) == ("Gran", True, 2)
    assert len(held(other.folder)) == 5 and "Settings" not in capsys.readouterr().out


def test_a_running_board_hears_of_a_restore_that_only_adds_games(other, saved):
    repacked(saved, index(choices={}))
    writes = other("wait 1100").sim.controller.writes
    assert command("restore", saved, other.folder) == 0
    assert len(held(other.folder)) == 5
    assert other("wait 1100").sim.controller.writes > writes


def test_a_setting_made_just_as_the_board_sees_a_restore_stands(other):
    folders.note_a_restore(other.folder)
    other.sim.journal.keep("mixes", {"Late": "quick goal=2"})
    other.sim.journal.flush(other.sim.now + 1000)
    assert other("wait 1100; power off; power on").view.settings.mixes == {"Late": "quick goal=2"}


def test_a_mix_with_no_room_is_named_and_pushes_none_out(other, saved, capsys):
    rules = [
        f"{one} goal={goal}" for one in ("classic", "power-die", "warp") for goal in (1, 2, 3)
    ][:7]
    other.sim.command(ChangeSettings(mixes={f"Mix {n}": one for n, one in enumerate(rules)}))
    before = other.view.settings.mixes
    assert command("restore", saved, other.folder) == 0
    assert "no room for these mixes: Ours." in capsys.readouterr().out
    assert other("wait 1100").view.settings.mixes == before and len(before) == 8


def test_on_its_own_board_no_game_is_taken_back_or_loses_its_secret(make_table, original, saved):
    table = make_table(data_dir=original, seed=1)
    table.sim.take_up(table.sim.controller.games.record(2).result())
    table.play_until(lambda at: at.view.game.pops == 5)("leave").close()
    before = held(original)
    assert command("restore", saved, original) == 0
    assert held(original) == before


@pytest.fixture(params=["unfinished", "over"])
def later(request, make_table, original, tmp_path):
    """A backup, and the store that it is of, in which the game in play has gone further."""
    folder = shutil.copytree(original, tmp_path / "later")
    table = make_table(data_dir=folder, seed=1)
    table.play_until(
        lambda at: at.view.game.over if request.param == "over" else at.view.game.pops == 6
    )
    table.close()
    assert command("backup", tmp_path / "later.zip", folder) == 0
    return tmp_path / "later.zip", held(folder)[-1]


@pytest.mark.parametrize("running", [False, True])
def test_a_backup_carries_even_the_game_in_play_further(make_table, original, later, running):
    table = make_table(data_dir=original, seed=1)
    file, wanted = later
    table("wait 100" if running else "power off")
    assert command("restore", file, original) == 0
    for lines in ("power on; wait 1100", "power off; power on; wait 500"):
        game, theirs = table(lines).view.game, wanted.replayed().game
        assert (game and game.stamp) == (None if theirs.over else theirs.stamp)
        assert held(original)[-1][:5] == wanted[:5] and table.state["warning"] is None


def test_a_move_made_before_the_board_sees_the_restore_stands(make_table, original, later):
    table = make_table(data_dir=original, seed=1)("wait 1100")
    table.sim.journal._restore_poll = table.sim.now + 60_000
    assert command("restore", later[0], original) == 0
    table.sim.command(ChangeSettings(names={"blue": "Late"}))
    stamp = table.play_until(lambda at: at.view.game.pops == 2)("wait 61000").view.game.stamp
    assert held(original)[-1].replayed().game.stamp == stamp


def test_and_so_does_one_made_just_as_it_sees_it(stored):
    (seen,) = stored("position red=T1 blue=T9").sim.journal.held()
    assert not stored("pop").sim.journal.give_way(seen)


def test_a_game_that_went_differently_here_is_kept_and_named(make_table, original, later, capsys):
    table = make_table(data_dir=original, seed=1)
    table.sim.command(Regroup("join", "green"))
    before = held(original)
    assert command("restore", later[0], original) == 0 and held(original) == before
    assert "game 3 went differently" in capsys.readouterr().out


def test_a_game_is_not_carried_further_than_this_release_can_follow(original, saved):
    def juggle(files):
        files["games/3.json"]["events"].append({"type": "juggle"})
        files["games/3.json"]["problem"] = "any"

    before = held(original)
    repacked(saved, juggle)
    assert command("restore", saved, original) == 1 and held(original) == before


def test_a_game_that_damage_cut_short_is_made_whole(original, saved, capsys):
    before = held(original)
    spoil(original, b'["event",1,3,')
    assert command("restore", saved, original) == 0 and held(original)[0] == before[0]
    assert "carries further: 1." in capsys.readouterr().out


def test_checking_mends_and_makes_nothing(original, saved, tmp_path, capsys):
    spoil(original, b'["event",1,3,')
    before = files_in(original)
    assert command("restore", saved, original, "--check") == 0
    assert "carries further: 1." in capsys.readouterr().out and files_in(original) == before
    assert command("restore", saved, tmp_path / "new", "--check") == 0
    assert not (tmp_path / "new").exists()


def test_damage_under_a_running_board_is_named_with_its_cure(make_table, original, saved, capsys):
    spoil(original, b'["event",1,3,')
    make_table(data_dir=original, seed=1)
    assert command("restore", saved, original) == 2 and "stop the board" in capsys.readouterr().err


def test_an_unfinished_game_from_another_board_goes_on_as_a_new_one(
    make_table, original, tmp_path, capsys
):
    theirs = make_table(data_dir=original, seed=1)
    theirs.play_until(lambda at: at.view.game.pops > 8 and at.view.game.to_move)
    assert command("backup", tmp_path / "b.zip", original) == 0
    new = tmp_path / "new"
    assert command("restore", tmp_path / "b.zip", new) == 0
    table, game = make_table(data_dir=new, seed=2), theirs.view.game
    record = table.sim.controller.games.record(3).result()
    before = as_if_fair(game.summary for game in held(new)).players
    table.sim.take_up(record)
    table.sim.command(Resume(record))
    ours = table("power off; power on; wait 500").view.game
    assert (ours.position, ours.names) == (game.position, game.names)
    assert as_if_fair(table.sim.controller.games.summaries(9, 9).result()).players == before != []
    table("play").close()
    *_, kept, continued = held(new)
    assert (kept.number, continued.number, kept.replayed().events) == (3, 4, record.events)
    assert continued.secret != held(original)[2].secret
    assert not any(event.get("loaded") for event in continued.events)
    (file := tmp_path / "game.json").write_text(json.dumps(records.export(continued.replayed())))
    assert main(["verify", str(file)]) == 0
    assert f"The first {game.pops} rolls were not checked" in capsys.readouterr().out


def test_a_win_from_before_a_game_went_on_elsewhere_counts_once(make_table):
    table = make_table()(f"rules play_on=true; {NEARLY_WON} green=T1")
    record = table.play_until(lambda at: at.view.game.places).sim.journal.held()[0]
    both = map(summarise, (record, record.continued(bytes(32))))
    assert sum(row.wins for row in as_if_fair(both).players) == 1


def test_games_without_secrets_outlast_a_rescue(make_table, saved, tmp_path):
    new = tmp_path / "new"
    assert command("restore", saved, new) == 0
    before, path = held(new), new / database.FILE_NAME
    path.write_bytes(b"\xff" * 100 + path.read_bytes()[100:])
    assert make_table(data_dir=new, seed=1)("expect phase setup") and held(new) == before


def test_a_stores_own_file_gives_back_the_secrets_that_a_backup_left_out(original, saved, tmp_path):
    new = tmp_path / "new"
    assert command("restore", saved, new) == 0
    assert command("restore", original / database.FILE_NAME, new) == 0
    assert [game.secret for game in held(new)] == [game.secret for game in held(original)]
    with database.reading(new) as archive:
        assert [game.resumable for game in archive.summaries()] == [True, True, False]


def test_restored_choices_wait_for_the_configuration_that_they_were_made_under(
    make_table, tmp_path
):
    theirs, old, new = configured("[light];brightness = 40"), tmp_path / "old", tmp_path / "new"
    table = make_table(config=theirs, data_dir=old)
    table.sim.command(ChangeSettings(brightness=20, mute=True))
    assert command("backup", tmp_path / "b.zip", old) == 0
    table = make_table(data_dir=new)
    assert command("restore", tmp_path / "b.zip", new) == 0
    table("wait 1100").close()
    assert make_table(config=theirs, data_dir=new).view.settings.brightness == 20


def test_a_restore_starts_no_game(make_table, original, tmp_path):
    assert command("restore", original / database.FILE_NAME, tmp_path / "new") == 0
    make_table(data_dir=tmp_path / "new", seed=1)("expect phase setup")


def test_a_damaged_store_gives_what_it_has(original, tmp_path, capsys):
    before = held(original)
    spoil(original, b"SQLite")
    (tmp_path / "empty.sqlite").touch()
    assert command("restore", tmp_path / "empty.sqlite", tmp_path / "new") == 2
    assert command("restore", original / database.FILE_NAME, tmp_path / "new") == 1
    assert played(held(tmp_path / "new")) == played(before) and "damaged" in capsys.readouterr().out


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_earlier_store_can_be_restored_from_and_backed_up(tmp_path, version):
    old = Path(shutil.copy(FIXTURES / f"version-{version}.sqlite", tmp_path))
    first = tmp_path / "first"
    assert command("restore", old, first) == 0
    assert [game[:5] for game in held(first)] == [game[:5] for game in held(tmp_path, old.name)]
    assert command("backup", tmp_path / "b.zip", first) == 0
    second = tmp_path / "second"
    assert command("restore", tmp_path / "b.zip", second) == 0
    for theirs, ours in zip(held(second), held(first), strict=True):
        assert theirs.replayed().events == ours.replayed().events


def test_a_game_from_a_later_release_goes_through_a_backup_as_it_is(original, tmp_path):
    rewrite(original, 2, lambda event: event.update(type="juggle"))
    assert command("backup", tmp_path / "b.zip", original) == 0
    new = tmp_path / "new"
    assert command("restore", tmp_path / "b.zip", new) == 0
    assert (held(new)[1].events, held(new)[1].secret) == (held(original)[1].events, b"")


def test_a_game_that_an_earlier_release_could_not_replay_is_restored_whole(
    original, saved, tmp_path
):
    repacked(saved, lambda files: files["games/1.json"].update(problem="any", places=[]))
    assert command("restore", saved, tmp_path / "new") == 0
    assert held(tmp_path / "new")[0] == held(original)[0]


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_a_backup_that_was_unpacked_works_when_it_is_packed_again(saved, tmp_path, slash):
    def move(files):
        moved = {f"copy (1)/{name}".replace("/", slash): files.pop(name) for name in list(files)}
        files.update(moved | {"__MACOSX/._backup.json": 0})

    repacked(saved, move)
    assert command("restore", saved, tmp_path / "new") == 0 and len(held(tmp_path / "new")) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_backup_as_json_works_however_it_was_saved(saved, tmp_path, encoding):
    wrapped = {"zip": base64.b64encode(saved.read_bytes()).decode(), "format": backup.FORMAT}
    (file := tmp_path / "b.json").write_text(json.dumps(wrapped, indent=1), encoding)
    assert command("restore", file, tmp_path / "new") == 0 and len(held(tmp_path / "new")) == 3


def other_roll(files):
    pop = next(event for event in files["games/1.json"]["events"] if event["type"] == "pop")
    pop["die"] = pop["die"] % 6 + 1


def other_dice_said_to_be_unreadable(files):
    game, commitment = files["games/1.json"], dice.commitment(bytes(32))
    game.update(problem="any", places=[], secret="00" * 32, commitment=commitment)
    game["events"][0]["commitment"] = commitment


def game(**changes):
    return lambda files: files["games/1.json"].update(changes)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (other_roll, "In game 1, event 3: pop 0 is recorded as"),
        (other_dice_said_to_be_unreadable, "; the secret gives"),
        (lambda files: files.pop("games/1.json"), "games/1.json is missing"),
        (game(events=[], problem="any"), "does not have the game's commitment"),
        (game(secret="00" * 32), "does not match the commitment"),
        (game(started_at=""), "isoformat"),
        (game(number=7), "calls itself game 7"),
        (game(padding=" " * (5 << 20)), "too big"),
    ],
)
def test_a_game_that_is_wrong_is_left_out_and_named(original, saved, tmp_path, capsys, change, why):
    repacked(saved, change)
    assert command("restore", saved, tmp_path / "new") == 1 and why in capsys.readouterr().out
    assert played(held(tmp_path / "new")) == played(held(original)[1:])


def test_a_game_that_is_there_twice_is_taken_once(saved, tmp_path):
    repacked(
        saved, lambda files: files.update({"games/2.json": files["games/1.json"] | {"number": 2}})
    )
    assert command("restore", saved, tmp_path / "new") == 0 and len(held(tmp_path / "new")) == 2


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda files: files.pop("backup.json"), "not a backup"),
        (index(version=2), "from a newer trouble-pi"),
        (index(made_at="soon"), "damaged"),
        (index(choices={"pairings": {}}), "'pairings' is not among the choices"),
        (index(choices={"mixes": {"a": "x" * 3000}}), "'mixes' is not among the choices"),
    ],
)
def test_a_backup_that_is_wrong_is_refused(original, saved, capsys, change, why):
    before = files_in(original)
    repacked(saved, change)
    assert command("restore", saved, original) == 2 and why in capsys.readouterr().err
    assert files_in(original) == before


def test_no_changed_or_missing_byte_gets_a_wrong_game_past_the_check(saved):
    whole, data, refused = backup.read(saved.read_bytes()), saved.read_bytes(), 0
    for at in range(0, len(data), 11):
        for spoilt in (data[:at], data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :]):
            try:
                found = backup.read(spoilt)
                assert (found.numbers, found.choices) == (whole.numbers, whole.choices)
                assert all(found.game(number) == whole.game(number) for number in whole.numbers)
            except (Problem, verify.Wrong):
                refused += 1
    assert refused > len(data) // 11


@pytest.mark.parametrize(
    "junk", [7, [], ["x", 60], [[], None], [{"a": []}, {}], [[1] * 4, [""] * 4]]
)
def test_senseless_choices_in_a_backup_do_not_stop_the_board(make_table, saved, tmp_path, junk):
    names = ("brightness", "names", "players", "first", "house_rules", "handicaps", "edition")
    for n, order in enumerate([{}, {"colours": junk}]):
        choices = {"settings": dict.fromkeys(names, junk) | order | {"mute": [True, False]}}
        repacked(saved, index(choices=choices | {"mixes": {"Ours": junk}}))
        assert command("restore", saved, tmp_path / str(n)) == 0
        settings = make_table(data_dir=tmp_path / str(n))(
            "pop; expect phase roll-off"
        ).view.settings
        assert (settings.mute, settings.brightness, settings.mixes) == (True, 60, {})


def test_a_restore_that_the_disk_refuses_says_so(disk, other, saved, capsys):
    before, disk.state = held(other.folder), "full"
    assert command("restore", saved, other.folder) == 2
    assert "disk is full" in capsys.readouterr().err and held(other.folder) == before


def test_a_game_that_arrives_between_the_comparing_and_the_writing_is_not_overwritten(
    original, saved, tmp_path
):
    source, before = backup.read(saved.read_bytes()), held(original)
    with closing(database.Database(tmp_path / "new")) as store:

        def ask(job):
            if getattr(job, "func", None) is Archive.put:
                store.use(lambda archive: archive.put(before[job.keywords["game"].number - 1]))
            return store.use(job)

        done = restore.carry_out(ask, store.folder, source, restore.plan(ask, source), False)
    assert done.new == [] and held(tmp_path / "new") == before


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_belongs_to_the_service(saved):
    folder = Path(subprocess.check_output(["mktemp", "-d"], text=True).strip())
    os.chown(folder, 4321, 4321)
    words = ["-m", "trouble_pi", "restore", saved, "--data-dir", folder]
    subprocess.run([sys.executable, *words], check=True)
    owners = {(path.stat().st_uid, path.stat().st_mode & 0o77) for path in folder.iterdir()}
    assert len(held(folder)) == 3 and owners == {(4321, 0)}
    shutil.rmtree(folder)
