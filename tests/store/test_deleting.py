import pytest

from tests.store.backups import command, delete, held, spoil
from trouble_pi.common.errors import Problem
from trouble_pi.store import database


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


@pytest.mark.parametrize("mishap", ["none", "rescue", "full"])
def test_no_game_is_given_the_number_of_one_that_was_deleted(disk, stored, mishap):
    for _ in range(2):
        delete(stored, left(stored("position red=T1 blue=")))
        stored("power off; power on; wait 500")
    delete(stored, left(stored("position red=T1 blue=")))
    if mishap == "rescue":
        spoil(stored("power off").folder, b"SQLite")
    disk.state = mishap
    stored("power on; wait 500; set brightness 7; wait 100")
    disk.state = None
    stored("wait 2100; position red=T2 blue=")
    assert [game.number for game in held(stored.folder)] == [4]


def test_nor_the_number_of_one_that_a_rescue_lost(make_table, original):
    spoil(original, b'["game",3,')
    make_table(data_dir=original, seed=1)("position red=T2 blue=")
    assert [game.number for game in held(original)] == [1, 2, 4]


def test_nor_does_a_restore_give_it(stored, saved):
    delete(stored, left(stored("position red=T1 blue=")))
    assert command("restore", saved, stored.folder) == 0
    assert [game.number for game in held(stored.folder)] == [2, 3, 4]


def left(table):
    commitment = table.view.commitment
    table("leave")
    return commitment
