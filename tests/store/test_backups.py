import errno
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.test_other_versions import rewrite
from tests.tables import Table, configured
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem, RulesError
from trouble_pi.game import dice
from trouble_pi.service.commands import ChangeSettings, DeleteGame, Pair, Restore, Resume
from trouble_pi.store import backup, database, folders, restore

NEARLY_WON = "position red=T24,RF2,RF3,RF4 blue=T9"
FIXTURES = Path(__file__).parent / "fixtures"


def pair(table, name):
    table.sim.command(Pair({"hash": f"hash-of-{name}", "device": name, "since": "2026-01-01"}))


@pytest.fixture(scope="module")
def _original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    table = Table(data_dir=folder)
    table.sim.command(
        ChangeSettings(names={"red": "Zoë"}, brightness=20, mixes={"Ours": "quick goal=1"})
    )
    pair(table, "first-phone")
    table(NEARLY_WON).play_to_the_end()("position red=T5 green=; position red=T1 blue=T9; pop")
    table.sim.close()
    return folder


@pytest.fixture
def original(_original, tmp_path):
    """Game 1 is over, 2 was left, and 3 is in play."""
    return shutil.copytree(_original, tmp_path / "original")


@pytest.fixture
def saved(original, tmp_path):
    assert command("backup", tmp_path / "saved.zip", original) == 0
    return tmp_path / "saved.zip"


def command(name, argument, folder):
    return main([name, str(argument), "--data-dir", str(folder)])


def held(folder, name=database.FILE_NAME):
    with database.reading(folder, name) as archive:
        return [archive.stored(number) for number in archive.numbers().values()]


def while_playing(table, job):
    """The board's clock runs until another thread has done something."""
    with ThreadPoolExecutor() as thread:
        doing = job if isinstance(job, Future) else thread.submit(job)
        while not wait([doing], 0.01).done:
            table("wait 500")
    table("wait 100")
    return doing.result()


def delete(table, commitment):
    table.sim.command(DeleteGame(commitment, told := Future()))
    return str(told.result())


def repacked(path, change, top=""):
    with zipfile.ZipFile(path) as packed:
        files = {name: json.loads(packed.read(name)) for name in packed.namelist()}
    change(files)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, value in files.items():
            packed.writestr(top + name, json.dumps(value, indent=1))


def test_a_backup_gives_away_no_unfinished_games_secret_and_no_pairing(original, saved):
    with zipfile.ZipFile(saved) as packed:
        text = "".join(packed.read(name).decode() for name in packed.namelist())
    assert [game.secret.hex() in text for game in held(original)] == [True, False, False]
    assert "Zoë" in text and "first-phone" not in text


def test_a_backup_made_while_the_die_rolls_does_not_tell_its_face(stored):
    stored("position red=T1 blue=T9; press; wait 100; release; expect phase rolling")
    assert held(stored.folder)[0].events[-1]["type"] == "pop"
    with zipfile.ZipFile(io.BytesIO(stored.sim.controller.games.backup().result())) as packed:
        assert b'"pop"' not in packed.read("games/1.json")


def test_a_backup_holds_ordinary_exports_and_even_a_broken_configuration(original, tmp_path):
    (settings := tmp_path / "config.toml").write_text("[board\n")
    assert main(["backup", str(tmp_path), f"--data-dir={original}", f"--config={settings}"]) == 0
    shutil.unpack_archive(next(tmp_path.glob("trouble-pi-*.zip")), out := tmp_path / "out")
    assert (out / "configuration/config.toml").read_text() == "[board\n"
    assert main(["verify", str(out / "games/1.json")]) == 0


def test_a_backup_overwrites_nothing(original, saved, capsys):
    before = saved.read_bytes()
    assert command("backup", saved, original) == 2
    assert "there already" in capsys.readouterr().err and saved.read_bytes() == before


def test_a_backup_is_not_put_where_a_stick_ought_to_be(original, tmp_path, capsys):
    assert command("backup", tmp_path / "stick/b.zip", original) == 2
    assert "no folder" in capsys.readouterr().err and not (tmp_path / "stick").exists()


def test_a_new_card_gets_the_games_and_choices_but_cannot_resume_one(
    make_table, original, saved, tmp_path
):
    new = tmp_path / "new"
    assert command("restore", saved, new) == 0
    assert [game.events for game in held(new)] == [game.events for game in held(original)]
    table = make_table(data_dir=new, seed=1)("expect phase setup")
    settings, games = table.view.settings, table.sim.controller.games
    assert (settings.names[0], settings.brightness, settings.mixes) == (
        "Zoë",
        20,
        {"Ours": "quick goal=1"},
    )
    assert table.state["warning"] is None and not table.sim.controller.pairings
    assert [game.resumable for game in games.summaries(9, 9).result()] == [False] * 3
    with pytest.raises(RulesError, match="leaves out an unfinished game's secret"):
        table.sim.command(Resume(games.record(2).result()))


def test_games_without_secrets_outlast_a_rescue(make_table, saved, tmp_path):
    new = tmp_path / "new"
    assert command("restore", saved, new) == 0
    before, path = held(new), new / database.FILE_NAME
    path.write_bytes(b"\xff" * 100 + path.read_bytes()[100:])
    assert make_table(data_dir=new, seed=1)("expect phase setup") and held(new) == before


@pytest.mark.parametrize("by", ["command", "companion"])
def test_a_restore_during_play_leaves_the_game_its_players_and_the_pairings(
    saved, original, make_table, tmp_path, by
):
    table = make_table(data_dir=(folder := tmp_path / "live"), seed=1)
    table.sim.command(ChangeSettings(names={"red": "Gran"}, mute=True))
    pair(table, "second-phone")
    table("position red=T7 green=; position red=T1 blue=T9; dice 3 2; pop")
    before = held(folder)
    if by == "command":
        assert while_playing(table, lambda: command("restore", saved, folder)) == 0
    else:
        table.sim.command(Restore(backup.read(saved.read_bytes()), told := Future()))
        assert "Restored 3 games" in str(while_playing(table, told))
    assert (
        held(folder, "replaced-1.sqlite") == before and held(folder)[-1].events == before[1].events
    )
    for lines in ("move T1 T4; pop", "power off; power on; wait 500"):
        settings = table(lines)("expect pegs red T4; expect die 2").view.settings
        assert (settings.brightness, settings.mute, settings.names[0]) == (20, False, "Zoë")
        assert table.view.game.names[0] == "Gran" and table.state["warning"] is None
        assert [one["device"] for one in table.sim.controller.pairings] == ["second-phone"]
    wanted = [game.commitment for game in (*held(original), before[1])]
    assert [game.commitment for game in held(folder)] == wanted


def test_on_its_own_board_no_game_is_taken_back_or_loses_its_secret(make_table, original, saved):
    table = make_table(data_dir=original, seed=1)
    table.sim.take_up(table.sim.controller.games.record(2).result())
    table.play_until(lambda view: view.game.pops == 5)("leave").sim.close()
    before = held(original)
    assert command("restore", saved, original) == 0
    assert held(original) == before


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
    assert while_playing(table, lambda: command("restore", tmp_path / "b.zip", new)) == 0
    table.sim.close()
    assert make_table(config=theirs, data_dir=new).view.settings.brightness == 20


def test_undoing_a_restore_brings_back_what_it_replaced_and_can_be_undone(saved, tmp_path, capsys):
    Table(data_dir=(own := tmp_path / "own"), seed=1)("position red=T7 green=; leave").sim.close()
    assert command("restore", "--undo", own) == 2 and "nothing to undo" in capsys.readouterr().err
    before = held(own)
    assert command("restore", saved, own) == 0
    restored = held(own)
    for wanted in (before, restored):
        assert command("restore", "--undo", own) == 0 and held(own) == wanted


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_earlier_store_can_be_restored_from_and_backed_up(tmp_path, version):
    old = Path(shutil.copy(FIXTURES / f"version-{version}.sqlite", tmp_path))
    first = tmp_path / "first"
    assert command("restore", old, first) == 0
    assert held(first) == held(tmp_path, old.name)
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


def test_a_backup_that_a_browser_unpacked_works_when_it_is_packed_again(saved, tmp_path):
    repacked(saved, lambda files: files.update({"../__MACOSX/._backup.json": 0}), top="copy (1)/")
    assert command("restore", saved, tmp_path / "new") == 0 and len(held(tmp_path / "new")) == 3


def other_roll(files):
    pop = next(event for event in files["games/1.json"]["events"] if event["type"] == "pop")
    pop["die"] = pop["die"] % 6 + 1


def other_dice_said_to_be_unreadable(files):
    game, commitment = files["games/1.json"], dice.commitment(bytes(32))
    game.update(problem="any", places=[], secret="00" * 32, commitment=commitment)
    game["events"][0]["commitment"] = commitment


def index(**changes):
    return lambda files: files["backup.json"].update(changes)


def game(**changes):
    return lambda files: files["games/2.json"].update(changes)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (other_roll, "in game 1, event 3: pop 0 is recorded as"),
        (other_dice_said_to_be_unreadable, "; the secret gives"),
        (lambda files: files.pop("games/2.json"), "games/2.json is missing"),
        (lambda files: files.pop("backup.json"), "not a backup"),
        (index(version=2), "from a newer trouble-pi"),
        (index(games=[1, 1]), "there twice"),
        (index(made_at="soon"), "damaged"),
        (index(choices={"pairings": {}}), "'pairings' is not among the choices"),
        (index(choices={"mixes": {"a": "x" * 3000}}), "'mixes' is not among the choices"),
        (game(events=[], problem="any"), "does not have the game's commitment"),
        (game(secret="00" * 32), "does not match the commitment"),
        (game(started_at=""), "damaged"),
        (game(number=7), "calls itself game 7"),
        (game(padding=" " * (5 << 20)), "too big"),
    ],
)
def test_a_backup_that_is_wrong_is_refused_before_anything_changes(
    original, saved, capsys, change, why
):
    before = {path.name: path.read_bytes() for path in original.iterdir()}
    repacked(saved, change)
    assert command("restore", saved, original) == 2 and why in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in original.iterdir()} == before


def test_no_changed_or_missing_byte_gets_a_wrong_backup_past_the_check(saved):
    data = saved.read_bytes()

    def games(data):
        with closing(database.Database(None)) as store:
            store.use(backup.read(data).fill)
            return store.use(lambda archive: [archive.kept(), *archive.summaries()])

    whole, refused = games(data), 0
    for at in range(0, len(data), 11):
        for spoilt in (data[:at], data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :]):
            try:
                assert games(spoilt) == whole
            except Problem:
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


def test_a_board_that_does_not_answer_is_left_alone(stored, saved, monkeypatch, capsys):
    monkeypatch.setattr(restore, "PATIENCE_S", 0)
    assert command("restore", saved, stored.folder) == 2
    assert "did not answer" in capsys.readouterr().err
    assert held(stored("wait 3000").folder) == []


@pytest.mark.parametrize("step", [(restore, "carry"), (database, "succeed")])
def test_a_restore_that_the_board_fails_to_take_ends_and_says_so(
    stored, saved, monkeypatch, capsys, step
):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "full")

    database.successor(stored.path).touch()  # As a power cut during a rescue leaves it.
    monkeypatch.setattr(*step, refuse)
    assert while_playing(stored, lambda: command("restore", saved, stored.folder)) == 2
    assert "could not take" in capsys.readouterr().err and held(stored.folder) == []


def test_a_restore_ends_even_if_the_board_cannot_clear_up_after_it(
    stored, saved, monkeypatch, capsys
):
    def refuse(*_):
        raise OSError(errno.EROFS, "read-only")

    def discard(path, as_usual=database.discard):
        (refuse if path == database.successor(stored.path) and path.exists() else as_usual)(path)

    def go_read_only(*_):
        monkeypatch.setattr(restore, "PATIENCE_S", 0)
        refuse()

    monkeypatch.setattr(database, "discard", discard)
    monkeypatch.setattr(database, "succeed", go_read_only)
    assert while_playing(stored, lambda: command("restore", saved, stored.folder)) == 2
    assert "has not finished" in capsys.readouterr().err and held(stored.folder) == []


def test_a_restore_that_the_disk_refuses_changes_nothing(disk, original, saved, capsys):
    before, disk.state = held(original), "full"
    assert command("restore", saved, original) == 2 and "full" in capsys.readouterr().err
    assert held(original) == before and not list(original.glob("games.draft*"))


def test_two_restores_at_once_do_not_mix(original, saved, capsys):
    with closing(folders.lock(original / "restore.lock")):
        assert command("restore", saved, original) == 2
    assert "another restore" in capsys.readouterr().err


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_belongs_to_the_service(saved):
    folder = Path(subprocess.check_output(["mktemp", "-d"], text=True).strip())
    os.chown(folder, 4321, 4321)
    words = ["-m", "trouble_pi", "restore", saved, "--data-dir", folder]
    subprocess.run([sys.executable, *words], check=True)
    owners = {(path.stat().st_uid, path.stat().st_mode & 0o77) for path in folder.iterdir()}
    assert len(held(folder)) == 3 and owners == {(4321, 0)}
    shutil.rmtree(folder)


def test_a_deleted_game_stays_deleted_even_after_a_rescue(make_table, original):
    first, *others = held(original)
    table = make_table(data_dir=original, seed=1)
    assert delete(table, first.commitment) == "Game 1 is deleted."
    assert "already" in delete(table, first.commitment)
    table("power off")
    (path := original / database.FILE_NAME).write_bytes(b"\xff" * 100 + path.read_bytes()[100:])
    assert table("power on; wait 500").state["warning"] is None and held(original) == others


def test_the_game_in_play_cannot_be_deleted_until_it_is_left(stored):
    commitment = stored("position red=T1 blue=T9; pop").view.commitment
    with pytest.raises(Problem, match="being played"):
        delete(stored, commitment)
    delete(stored("leave"), commitment)
    assert stored("power off; power on; wait 500").state["warning"] is None
    assert held(stored.folder) == []
