"""A command names what it acts on, is safe to send twice, and shows whether it was saved."""

import re
import sqlite3

import pytest

from tests.tables import configured, news_at
from tests.web.pages import (
    answered,
    eventually,
    expect,
    middle,
    more_settings,
    paired_page,
    says,
    tab,
)
from tests.web.served import ServedBoard, ServedSimulator
from trouble_pi.store.archive import Archive
from trouble_pi.testing import Table
from trouble_pi.web import feed


@pytest.mark.main
def test_two_house_rules_on_a_slow_link_both_hold(plain_sim, visit):
    page = visit(plain_sim)
    more_settings(page)
    page.evaluate("lag = () => 400")
    for name in ("Bump bonus", "Play on"):
        page.get_by_role("switch", name=name).click()
        page.wait_for_timeout(300)
    expect(page.locator("#saving")).to_have_text("Saved")
    assert plain_sim.state["rules"] == "classic bump_bonus=true play_on=true"


def test_the_volume_the_voice_and_the_lessons_are_set_from_the_page(plain_sim, visit):
    plain_sim.post("/api/bench/settings", {"teach": False})
    plain_sim.do("position red=T2 blue=")
    listen = "window.gains = []; AudioParam.prototype.setTargetAtTime = (gain) => gains.push(gain)"
    page = visit(plain_sim, script=listen)
    more_settings(page)
    page.get_by_label("Volume").fill("50")
    page.get_by_role("switch", name="Voice").uncheck()
    page.get_by_role("button", name="Explain the game again").click()
    says(page, "Race your pegs")
    settings = plain_sim.sim.view.settings
    assert (settings.volume, settings.voice) == (50, False)
    page.evaluate("gains.length = 0")
    plain_sim.do("pop")
    eventually(lambda: max(page.evaluate("gains"), default=0) == pytest.approx(0.035 / 2))


def test_a_late_undo_leaves_the_next_players_move_alone(board, visit):
    board.do("position red=T2 blue=T9; dice 3 2; pop; move T2 T5")
    page = paired_page(visit, board, expected="409")
    page.evaluate("void (gate = new Promise((open) => (window.letThrough = open)))")
    page.get_by_role("button", name="Undo").click()
    board.do("pop; move T9 T11")
    page.evaluate("letThrough()")
    expect(page.locator("#toast")).to_contain_text("no longer be undone")
    board.do("expect pegs blue T11")
    news = news_at(board.table)
    page.get_by_role("button", name="Undo").click()
    says(page, "The move is taken back")
    board.do("wait 1500")
    assert "mistake" not in news
    board.do("seat blue tips; move T11 T9; wait 500; move T9 T11")
    expect(page.locator("#log li").first).to_contain_text("Blue moves")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_each_named_command_is_safe_to_send_twice(paired):
    paired.do(
        "rules two-dice; position red=T1,T10 blue= green=; dice 2 5; pop; move T1 T6; move T10 T12"
    )
    game = paired.sim.view.game
    for route, body, then in (
        ("undo", {"move": game.stamp}, "expect pegs red T6,T10"),
        ("lost-peg", {"colour": "red", "game": game.commitment, "pegs": 4}, "expect lost red"),
        ("drop-out", {"colour": "green", "game": game.commitment}, "expect places none"),
        ("leave", {"game": game.commitment}, "expect phase setup; position red= blue="),
    ):
        for _ in range(2):
            assert paired.post(f"/api/{route}", body).json == {}
        paired.do(then)
    assert paired.post("/api/leave", {"game": game.commitment}).status == 200
    assert paired.post("/api/drop-out", {"colour": "red", "game": game.commitment}).status == 409
    paired.do("expect phase pop")


@pytest.mark.parametrize(
    ("button", "warning", "then"),
    [
        ("Red lost a peg", "That would end the game. Red wins!", "over"),
        ("Blue leaves", "That would end the game with no winner.", "setup"),
    ],
)
def test_the_page_says_first_what_would_end_the_game(board, visit, button, warning, then):
    board.do("position red=RF2,RF3,RF4 blue=T9")
    page, asked = paired_page(visit, board), []
    page.locator("#regrouping").evaluate("details => (details.open = true)")
    for answer, phase in (("dismiss", "pop"), ("accept", then)):
        page.once("dialog", lambda q, say=answer: (asked.append(q.message), getattr(q, say)()))
        page.get_by_role("button", name=button).click()
        eventually(lambda phase=phase: board.sim.view.phase == phase)
    assert len(asked) == 2 and warning in asked[0]


def test_the_page_warns_of_a_missing_peg_until_it_is_back(board, visit):
    board.do("position red=RF2,RF3,RF4 blue=; lift RH; wait 500; dice 6; pop; hold 3200")
    page = paired_page(visit, board)
    board.do("move BH RF1; move RF1 BH")
    expect(page.locator("#magnet")).to_contain_text("A red peg is missing")
    board.do("place RH red; wait 500")
    expect(page.locator("#magnet")).to_be_hidden()


def test_a_double_tap_revokes_one_device_and_only_after_asking(board, visit):
    board.pair("Tablet").pair("Gran")
    page, asked = paired_page(visit, board), []
    page.on("dialog", lambda question: (asked.append(question.message), question.accept()))
    more_settings(page)
    page.get_by_role("button", name="Revoke Tablet").dblclick(delay=60)
    expect(page.locator("#pairings li")).to_have_count(2)
    answered(page)
    assert asked == ["Revoke Tablet? It will have to pair again."]
    assert [one["device"] for one in board.sim.controller.pairings] == ["Gran", "Device"]


@pytest.mark.main
def test_a_double_tap_lists_loads_and_sets_once(plain_sim, visit):
    plain_sim.set_up_games(22)
    page = visit(plain_sim)
    page.evaluate("lag = () => 50")
    tab(page, "History")
    page.get_by_role("button", name="Older games").dblclick()
    answered(page)
    expect(page.locator("#games > li")).to_have_count(20)
    tab(page, "Bench")
    for field, text, button in (
        ("Position", "red=T5 green=", "Set"),
        ("Dice", "6 3+shield", "Load"),
    ):
        page.get_by_label(field, exact=True).fill(text)
        for _ in range(2):
            page.get_by_role("button", name=button, exact=True).dblclick()
            answered(page)
    assert plain_sim.get("/api/games").json["games"][0]["number"] == 23
    expect(page.locator("#rolls")).to_have_text("To come: 6 3+shield")
    page.get_by_role("button", name="Clear the loaded dice").click()
    expect(page.locator("#loaded")).to_be_hidden()


def test_a_double_tap_on_play_for_me_does_not_stop_it_again(plain_sim, visit):
    page = visit(plain_sim)
    page.locator("#auto").dblclick(delay=200)
    answered(page)
    assert plain_sim.bench.scene.extra["auto"]


def test_with_the_disk_full_nothing_looks_saved(serve, visit, tmp_path, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    board = serve(ServedBoard, tmp_path).pair("Lost")
    page = paired_page(visit, board, expected="507")
    page.on("dialog", lambda question: question.accept())
    monkeypatch.setattr(Archive, "write", full)
    more_settings(page)
    page.get_by_role("button", name="Revoke Lost").click()
    expect(page.locator("#half-revoked")).to_contain_text("only until the board restarts")
    page.get_by_label("Reminders").click()
    expect(page.locator("#saving")).to_have_text("Not saved")
    board.do("wait 100")
    expect(page.locator("#warning")).to_contain_text("not being saved")
    monkeypatch.undo()
    board.do("wait 2100")
    eventually(lambda: board.do("wait 100") or not board.sim.controller.warning)
    expect(page.locator("#half-revoked")).to_be_hidden()


def test_with_the_program_hung_a_switch_does_not_look_saved(board, visit):
    page = paired_page(visit, board)
    more_settings(page)
    with board.hung():
        page.get_by_label("Reminders").click()
        expect(page.get_by_label("Reminders")).to_have_attribute("aria-busy", "true")
        expect(page.locator("#saving")).to_contain_text("Not saved yet")
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.get_by_label("Reminders")).not_to_be_checked()


def test_a_reply_that_outruns_the_feed_does_not_bring_the_old_value_back(board, visit, monkeypatch):
    page = paired_page(visit, board)
    monkeypatch.setattr(feed, "_AFTER_THE_PIXELS_S", 60)
    tab(page, "Settings")
    page.get_by_label("Name for red").press_sequentially("Mary")
    page.keyboard.press("Enter")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert page.get_by_label("Name for red").input_value() == "Mary"


@pytest.mark.main
def test_a_name_that_is_typed_slowly_is_stored_once_even_if_it_is_never_left(plain_sim, visit):
    def names():
        events = plain_sim.get("/api/games/1").json["events"]
        return [list(one["names"].values())[:2] for one in events if one["type"] == "seats"][1:]

    plain_sim.do("position red=T2 blue=; dice 1")
    page = visit(plain_sim)
    tab(page, "Settings")
    for letter in "Ann":
        page.get_by_label("Name for red").press_sequentially(letter)
        plain_sim.do("lift T2; wait 450; place T2")
    page.get_by_label("Name for blue").press_sequentially("Bo")
    answered(page)
    page.reload()
    eventually(lambda: len(names()) > 1)
    assert [[*filter(None, row)] for row in names()] == [["Ann"], ["Ann", "Bo"]]


@pytest.mark.main
def test_undo_waits_while_the_computers_are_paused_and_says_why_once_one_pops(sim, visit):
    sim.post("/api/bench/settings", {"players": {"blue": "tips"}})
    sim.do("position red=T2,T10 blue=T20; dice 3 2; pop")
    page = visit(sim)
    page.get_by_role("button", name="Pause computers").click()
    expect(page.locator("#pause")).to_have_attribute("aria-pressed", "true")
    sim.do("move T2 T5; wait 2600")
    page.get_by_role("button", name="Undo").click()
    says(page, "The move is taken back")
    sim.do("move T5 T2; move T10 T13")
    says(page, "The computers are paused")
    page.get_by_role("button", name="Computers paused").click()
    says(page, "popped a 2")
    page.mouse.click(*middle(page.locator("#undo")))
    expect(page.locator("#toast")).to_contain_text("until the next pop")
    assert "T13" in sim.state["pegs"]["red"]


@pytest.mark.main
def test_a_mistyped_roll_leaves_those_that_were_loaded(plain_sim, visit):
    page = visit(plain_sim, "/#/bench", expected="409")
    for text, shown, words in (("6 3", "#rolls", "6 3"), ("6 9", "#toast", "found '9'")):
        page.get_by_label("Dice", exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(shown)).to_contain_text(words)
    assert plain_sim.bench.scene.extra["dice"] == ["6", "3"]


def test_whatever_is_greyed_out_says_why(serve, visit):
    sim = serve(ServedSimulator, config=configured(board="headache"))
    page = visit(sim)
    more_settings(page)
    silent = """all => all.filter((one) => !one.closest("label")?.querySelector(
        "small:not([hidden])")?.textContent).map((one) => one.outerHTML.slice(0, 80))"""
    assert page.locator(":disabled").count() > 20
    assert page.locator(":disabled").evaluate_all(silent) == []
    tab(page, "Bench")
    expect(page.get_by_text("Only with --wiring pico")).to_be_visible()


def test_a_downloaded_script_replays_what_was_done_in_settings(plain_sim, visit):
    page = visit(plain_sim)
    more_settings(page)
    page.get_by_role("switch", name="Bump bonus").check()
    page.get_by_label("Change the rules for").select_option("blue")
    page.get_by_label("Pegs to win for blue").select_option("1")
    page.get_by_role("radio", name=re.compile("^Headache")).check()
    answered(page)
    plain_sim.do("move RH RF4; pop; wait 400; pop; wait 400; pop; move RF4 RH")
    replayed = Table("ideal")
    replayed.run(plain_sim.get("/api/bench/script").text.splitlines())
    assert replayed.state["rules"] == "classic bump_bonus=true blue.goal=1"
    replayed.sim.close()
