"""The keyboard alone, with the focus always somewhere that can be seen."""

import pytest

from tests.web.pages import answered, expect, hole, labelled, says
from tests.web.served import ServedSimulator

pytestmark = pytest.mark.long

_FOCUS = """() => {
    const one = document.activeElement;
    const there = one !== document.body && one.checkVisibility() && !one.disabled;
    return there ? one.dataset.hole ?? (one.id || one.tagName) : null;
}"""


def press(page, *keys):
    """Gives what has the focus afterwards."""
    for key in keys:
        page.keyboard.press(key)
        answered(page)
        assert page.evaluate(_FOCUS), f"the focus was lost after {key}"
    return page.evaluate(_FOCUS)


def tab_to(page, name):
    assert any(press(page, "Tab") == name for _ in range(60)), name


def test_a_whole_game_needs_only_space_and_enter(serve, visit):
    sim = serve(ServedSimulator, wiring="ideal", speed=8)
    rules = {"edition": "quick", "switches": {"goal": 1}, "first": "red"}
    sim.post("/api/bench/settings", rules | {"players": {"yellow": "tips"}})
    sim.do("sit blue out; sit green out; wait 2000; dice 6 6 6 2 1 5 1 6")
    page = visit(sim)
    press(page, "Space")
    says(page, "A head start")
    expect(page.locator("[data-hole^=RH]:focus")).to_have_count(1)
    press(page, "Enter")
    expect(hole(page, "T0")).to_be_focused()
    press(page, "Enter")
    for source, target in [("T0", "T6"), ("T6", "T12"), ("T12", "T18"), ("T18", "T20")]:
        says(page, "Red: press the dome")
        press(page, "Space")
        expect(hole(page, source)).to_be_focused()
        assert press(page, "Enter") == target
        press(page, "Enter")
    for _ in range(2):
        says(page, "Red: press the dome")
        press(page, "Space")
        says(page, "Red popped")
        press(page, "Enter", "Enter")
    says(page, "Red wins")
    tab_to(page, "again")
    press(page, "Enter")
    says(page, "Press the dome to start")


@pytest.mark.main
def test_tab_chooses_the_peg_and_the_arrows_make_mistakes(serve, visit):
    sim = serve(ServedSimulator, speed=2)
    sim.do("position red=T2,T8 blue=T12; dice 3")
    page = visit(sim)
    press(page, "Space")
    expect(hole(page, "T2")).to_be_focused()
    press(page, "Enter")
    labelled(page, "T8", "red peg")
    press(page, "Escape")
    labelled(page, "T8", "red peg, can move")
    assert press(page, "Tab", "Tab") == "T8"
    assert press(page, "Enter") == "T11"
    assert press(page, "ArrowRight", "Enter") == "T12"
    assert press(page, "Enter") == "T11"
    press(page, "Enter")
    says(page, "Blue: press the dome")
    assert sim.bench.scene.extra["pegs"]["T12"] == "blue"
    tab_to(page, "undo")
    press(page, "Enter")
    expect(hole(page, "T11")).to_be_focused()
    press(page, "Enter", "Delete")
    page.get_by_label("A red peg in the tray").focus()
    press(page, "Enter")
    expect(hole(page, "T8")).to_be_focused()


@pytest.mark.main
def test_the_focus_outlasts_whatever_had_it(plain_sim, visit):
    plain_sim.set_up_games(12)
    page = visit(plain_sim, "/#/history", script="window.confirm = () => true")
    for name, then in (("Older games", "history"), ("Delete game 3", "games")):
        page.get_by_role("button", name=name).focus()
        press(page, "Enter")
        expect(page.locator(f"#{then}")).to_be_focused()
    replay = page.get_by_role("button", name="Replay game 2")
    replay.focus()
    assert press(page, "Enter") == "close-replay"
    press(page, "Escape")
    expect(replay).to_be_focused()
    page.get_by_role("button", name="Resume game 2").focus()
    assert press(page, "Enter") == "dome"
    page.locator("#new-game").focus()
    assert press(page, "Enter") == "game"
