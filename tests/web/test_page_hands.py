"""After any gesture, the pegs that are drawn are the sixteen real ones."""

from math import dist

import pytest

from tests.web.pages import (
    answered,
    click_on,
    drag,
    drawn,
    eventually,
    expect,
    has_the_real_pegs,
    hole,
    labelled,
    middle,
    says,
    tab,
)
from tests.web.served import ServedSimulator

pytestmark = pytest.mark.long


@pytest.fixture
def sim(serve):
    return serve(ServedSimulator, wiring="ideal", speed=2)


def seat(sim, **players):
    sim.post("/api/bench/settings", {"players": players})


@pytest.mark.main
def test_a_miscount_onto_a_rival_is_taken_back_with_one_tap(serve, visit):
    sim = serve(ServedSimulator, speed=2)
    sim.do("position red=T2,T10 blue=T6,T20; dice 3; pop")
    page = visit(sim)
    click_on(page, "T2", "T6", "T6")
    labelled(page, "T6", "blue peg")
    expect(page.locator("#hand")).to_have_text("A red peg is in your hand.")
    expect(page.locator(".peg.held[data-colour=red]")).to_have_count(1)
    click_on(page, "T5")
    says(page, "Blue: press the dome")
    has_the_real_pegs(page, sim)
    assert [drawn(page)[0][name] for name in ("T5", "T6")] == ["red", "blue"]


@pytest.mark.main
@pytest.mark.parametrize("by", ["taps", "drag"])
def test_a_bump_is_two_taps_or_one_drag_and_its_victim_travels_home(sim, visit, by):
    sim.do("position red=T10 blue=T13; dice 3; pop")
    page = visit(sim)
    page.evaluate("""() => {
        const { x, y } = document.querySelector("[data-hole=T13]").getBoundingClientRect();
        const gap = (peg) => ((at) => Math.hypot(at.x - x, at.y - y))(peg.getBoundingClientRect());
        [...document.querySelectorAll(".peg")].sort((a, b) => gap(a) - gap(b))[0].id = "victim";
    }""")
    click_on(page, "T10", "T13") if by == "taps" else drag(page, "T10", middle(hole(page, "T13")))
    says(page, "Blue: press the dome")
    has_the_real_pegs(page, sim)
    home = middle(hole(page, "BH4"))
    eventually(lambda: dist(middle(page.locator("#victim .peg-body")), home) < 2)


@pytest.mark.main
def test_a_peg_stays_in_the_hand_over_a_reload_and_a_tap_on_it_puts_it_back(sim, visit):
    sim.do("position red=T10,T11,T9 blue=")
    page = visit(sim)
    click_on(page, "T10")
    expect(page.locator(".peg.held")).to_have_count(1)
    page.reload()
    expect(page.locator("#hand")).to_have_text("A red peg is in your hand.")
    page.wait_for_timeout(400)
    page.mouse.click(*middle(page.locator(".held .peg-body")))
    expect(page.locator(".peg.held")).to_have_count(0)
    assert drawn(page)[0].keys() >= {"T9", "T10", "T11"}


@pytest.mark.main
def test_the_status_names_a_peg_of_the_wrong_colour(sim, visit):
    sim.do("position red=T10 blue=T13; lift T10; lift T13; place T10 blue; place T13 red")
    page = visit(sim)
    says(page, "is blue, and that hole is red's")
    expect(page.locator("#board .wrong")).to_have_count(2)


def test_a_click_while_a_computers_peg_is_in_the_air_makes_no_fifth(sim, visit):
    seat(sim, blue="tips")
    page = visit(sim)
    sim.stops_mid_air = True
    sim.do("position red=T2 blue=T9 turn=blue; dice 3")
    page.locator(".peg.carried[data-colour=blue]").wait_for()
    click_on(page, "T2")
    answered(page)
    has_the_real_pegs(page, sim)
    sim.stops_mid_air = False
    click_on(page, "T2")
    says(page, "Red: press the dome")
    has_the_real_pegs(page, sim)
    assert sim.state["pegs"]["blue"][-1] == "T12"


def test_seating_a_colour_that_has_a_peg_out_makes_no_fifth(sim, visit):
    sim.do("lift GH1; lift GH2; lift GH3; lift GH4; place T5 green")
    page = visit(sim)
    page.get_by_label("Who plays green").select_option("Easy computer")
    says(page, "red, blue, yellow and green")
    has_the_real_pegs(page, sim)
    assert sim.post("/api/bench", {"do": ["place T5 green"]}).status == 409


def test_a_computers_free_entry_is_not_asked_for_and_helping_does_no_harm(sim, visit):
    sim.post("/api/bench/settings", {"edition": "hasbro", "players": {"blue": "tips"}})
    page = visit(sim)
    sim.stops_mid_air = True
    sim.do("position red=T2 blue=; dice 1 2; press; release")
    says(page, "has a free entry. Its peg moves by itself")
    page.locator(".peg.carried").wait_for()
    sim.do("lift BH; place T7")
    sim.stops_mid_air = False
    says(page, "popped a 2")
    eventually(lambda: "blue" not in sim.bench.scene.extra["hand"])
    has_the_real_pegs(page, sim)


def starts_no_game(sim):
    began = sim.state["time_ms"]
    eventually(lambda: sim.state["time_ms"] > began + 1500)
    assert len(sim.get("/api/games").json["games"]) == 1 and not sim.bench.scene.extra["auto"]


def test_new_game_stops_play_for_me(sim, visit):
    sim.do("position red= blue=; auto on")
    page = visit(sim)
    page.evaluate("lag = () => 400")
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#headline")).to_have_text("Setting up")
    starts_no_game(sim)


def test_play_for_me_that_arrives_after_the_win_starts_nothing(sim, visit):
    sim.do("position red=T27,RF2,RF3,RF4 blue=; dice 1; pop")
    page = visit(sim)
    page.evaluate("void (gate = new Promise((open) => (window.letThrough = open)))")
    page.get_by_role("button", name="Play for me").click()
    sim.do("move T27 RF1")
    page.evaluate("letThrough()")
    answered(page)
    starts_no_game(sim)
    assert sim.state["phase"] == "over" and sim.bench.scene.extra["pegs"]["RF4"] == "red"


def test_not_playing_is_heeded_while_pegs_are_carried_home(sim, visit):
    sim.do("position red=T1,T2,T3,T4 blue=T8,T9,T10,T11 green=T22,T23,T24,T25")
    page = visit(sim)
    page.get_by_role("button", name="New game").click()
    page.get_by_label("Who plays green").select_option("Not playing")
    says(page, "a game for red and blue.")
    expect(page.get_by_label("Who plays green")).to_have_value("out")
    has_the_real_pegs(page, sim)


def test_the_space_bar_in_a_replay_leaves_the_live_game_alone(sim, visit):
    sim.do("position red= blue=")
    page = visit(sim)
    tab(page, "History")
    page.get_by_role("button", name="Replay game 1").click()
    page.get_by_role("button", name="Back").click()
    page.keyboard.press("Space")
    answered(page)
    assert sim.state["phase"] == "pop" and sim.state["die"] is None


@pytest.mark.main
def test_after_a_reload_with_the_dome_held_the_next_click_pops(sim, visit):
    sim.do("position red= blue=; dice 2 3")
    page = visit(sim)
    page.keyboard.down("Space")
    says(page, "Blue: press")
    page.reload()
    page.keyboard.up("Space")
    says(page, "Blue: press")
    answered(page)
    page.locator("#dome").click()
    eventually(lambda: sim.state["die"] == 3)


def test_a_peg_dragged_off_the_board_goes_to_the_tray_under_its_instructions(sim, visit):
    page = visit(sim)
    drag(page, "RH1", middle(page.locator(".tray")))
    sim.do("spill")
    expect(page.locator("[data-tray]:not([hidden])")).to_have_count(4)
    has_the_real_pegs(page, sim)
    expect(page.locator(".caption")).to_be_in_viewport()
