"""A game's facts belong to the game."""

import pytest

from tests import tables
from tests.web.pages import expect, tab
from trouble_pi.service.commands import ChangeSettings
from trouble_pi.web import history

BUMP = "position red=T2 blue=T5; dice 3; pop; move T5 BH; move T2 T5"
WIN = "position red=T27,RF2,RF3,RF4 blue= yellow= green=; dice 1; pop; move T27 RF1"


@pytest.fixture
def as_if_fair(monkeypatch):
    monkeypatch.setattr(history, "standings", tables.as_if_fair)


def change(sim, **changes):
    assert sim.post("/api/bench/settings", changes).status == 200


@pytest.mark.main
def test_the_moves_come_back_after_a_restart_and_history_says_when_it_is_off(plain_sim, visit):
    plain_sim.do(f"{BUMP}; power off")
    page = visit(plain_sim, expected="503")
    tab(page, "History")
    expect(page.locator("#unread")).to_contain_text("The games cannot be shown. The board is off.")
    expect(page.locator("#games")).to_be_hidden()
    plain_sim.do("power on")
    expect(page.locator("#games")).to_contain_text("1 pop")
    expect(page.locator("#log")).to_contain_text("bumps Blue HOME")
    plain_sim.do("wait 300; dice 2; pop")
    expect(page.locator("#games")).to_contain_text("2 pops")


def test_renaming_changes_neither_who_won_nor_who_bumped(plain_sim, visit, as_if_fair):
    change(plain_sim, names={"red": "Ann"})
    plain_sim.do(BUMP)
    change(plain_sim, names={"red": "Bob"})
    plain_sim.do(WIN)
    change(plain_sim, names={"red": "Cy"})
    page = visit(plain_sim)
    expect(page.locator("#headline")).to_have_text("Bob wins!")
    tab(page, "History")
    expect(page.locator("#standings li", has_text="Ann")).to_contain_text("1 bump")
    expect(page.locator("#standings li", has_text="Bob")).to_contain_text("0 bumps")
    expect(page.locator("#games li", has_text="Unfinished")).to_contain_text("Bob, Blue")


def test_a_name_given_late_or_still_being_typed_is_nobody_new(board, as_if_fair):
    board.do(BUMP)
    for name in ("A", "An", "Ann"):
        board.sim.controller.submit(ChangeSettings(names={"red": name})).result()
        board.do("wait 1")
    rows = {row["name"]: row["bumps"] for row in board.get("/api/standings").json["players"]}
    assert rows == {"Ann": 1, "Blue": 0}


def test_resuming_leaves_the_settings_alone_and_tells_that_games_moves(plain_sim, visit):
    change(plain_sim, names={"red": "Ann", "blue": "Bob"}, players={"blue": "expert"})
    plain_sim.do("position red=T2 blue=T5; dice 1; pop; position red= green=")
    change(plain_sim, names={"red": "Cy", "blue": ""}, players={"blue": "person"})
    page = visit(plain_sim)
    tab(page, "History")
    page.get_by_role("button", name="Resume game 1").click()
    expect(page.locator("#headline")).to_have_text("Ann’s turn")
    expect(page.locator("#log")).not_to_contain_text("green")
    tab(page, "Settings")
    expect(page.get_by_label("Name for red")).to_have_value("Cy")
    expect(page.get_by_label("Player for blue")).to_have_value("person")
    expect(page.locator("#own-players")).to_be_visible()
    page.get_by_label("Name for red").fill("Di")
    page.keyboard.press("Enter")
    expect(page.locator("#players li[data-colour=red]")).to_contain_text("Di")
    expect(page.locator("#players li[data-colour=blue]")).to_contain_text("BobExpert")


def test_computers_count_once_a_game_and_by_their_names(plain_sim, visit, as_if_fair):
    easy = dict.fromkeys(("red", "blue", "yellow", "green"), "random")
    change(plain_sim, names={"red": "Dad"}, players=easy)
    plain_sim.do("position red=T27,RF2,RF3,RF4 blue= yellow= green=; dice 1")
    page = visit(plain_sim)
    tab(page, "History")
    expect(page.locator("#games")).to_contain_text("Dad (computer) won")
    expect(page.locator("#standings li", has_text="Dad (computer)")).to_contain_text("1 win")
    expect(page.locator("#standings li", has_text="Easy computer")).to_contain_text("1 game ·")
