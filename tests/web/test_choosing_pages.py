"""Editions, mixes and handicaps, on the pages."""

import re

import pytest

from tests.tables import configured
from tests.web.pages import (
    LAPTOP,
    PHONE,
    drag,
    expect,
    hole,
    middle,
    more_settings,
    says,
)
from tests.web.served import ServedSimulator
from trouble_pi.rules.switches import EDITIONS
from trouble_pi.words import catalogue


def card(page, title):
    return page.get_by_role("radio", name=re.compile(f"^{re.escape(title)}"))


def test_every_edition_has_a_card():
    assert {f"edition.{name}.about" for name in EDITIONS} <= catalogue().keys()


def test_a_family_saves_a_mix_and_a_handicap_and_is_offered_nothing_senseless(sim, visit):
    page, name = visit(sim), "<b>Sunday"
    page.on("dialog", lambda question: question.accept())
    more_settings(page)
    card(page, "Quick").check()
    expect(page.get_by_label("Popping a 1")).to_be_disabled()
    expect(page.locator("#switches")).to_contain_text("a 1 cannot both")
    page.get_by_role("switch", name="Bump bonus").check()
    expect(card(page, "Your own rules")).to_be_checked()
    page.get_by_label("A name for these rules").fill(name)
    page.keyboard.press("Enter")
    expect(card(page, name)).to_be_checked()
    expect(card(page, "Your own rules")).to_have_count(0)
    page.get_by_label("Change the rules for").select_option("Only blue")
    page.get_by_label("Pegs to win for blue").select_option("1")
    card(page, "Headache").check()
    expect(page.get_by_label("Pegs to win for blue")).to_be_disabled()
    card(page, name).check()
    expect(page.locator("#rules")).to_have_text("QuickBump bonusPegs to win for blue: 1")
    expect(page.locator("#summary li").last).to_have_text("Only for blue: 1 peg in FINISH wins.")
    lengths = page.locator(".length")
    expect(lengths.last).to_contain_text("minutes")
    minutes = dict(
        zip(EDITIONS, (int(text.split()[1]) for text in lengths.all_inner_texts()), strict=False)
    )
    assert 1.5 * minutes["quick"] < minutes["classic"]
    for forgotten, then in ((name, "Your own rules"), ("Your own rules", "Quick")):
        page.get_by_role("button", name=f"Forget {forgotten}").click()
        expect(card(page, then)).to_be_checked()
    expect(page.get_by_role("radio")).to_have_count(len(EDITIONS))


@pytest.mark.main
def test_a_card_gives_just_its_rules_and_the_familys_own_are_a_card_too(plain_sim, visit):
    page = visit(plain_sim, viewport=PHONE)
    more_settings(page)
    summary = page.locator("#summary")
    page.get_by_role("switch", name="Play on").click()
    expect(summary).to_contain_text("the others race for places")
    for title, rules, words in (
        ("Warp", "warp", "A warp carries"),
        ("Your own", "classic play_on=true", "race for places"),
    ):
        card(page, title).click()
        expect(summary).to_contain_text(words)
        assert plain_sim.state["rules"] == rules


@pytest.mark.main
@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_switch_stays_under_the_finger_whatever_comes_and_goes_above_it(
    plain_sim, visit, viewport
):
    page = visit(plain_sim, viewport=viewport)
    more_settings(page)
    expect(page.locator("#lengths")).not_to_be_empty()
    switch = page.get_by_role("switch", name=re.compile("^Teams"))
    cards = page.locator("#editions .mix")
    switch.evaluate("one => one.scrollIntoView({ block: 'center' })")
    before = pytest.approx(middle(switch), abs=1)
    for own_cards in (1, 0):
        switch.click()
        expect(cards).to_have_count(own_cards)
        expect(page.locator(".edition:last-child .length")).to_contain_text("minutes")
        assert middle(switch) == before


def test_scrolling_on_from_a_switch_before_the_board_answers_moves_nothing_else(plain_sim, visit):
    page = visit(plain_sim, viewport=PHONE)
    more_settings(page)
    expect(page.locator("#lengths")).not_to_be_empty()
    page.evaluate("void (gate = new Promise((go) => (window.open_gate = go)))")
    page.get_by_role("switch", name="Double Trouble").click()
    far_below = page.locator("#teach")
    far_below.evaluate("one => one.scrollIntoView({ block: 'center' })")
    before = middle(far_below)
    page.evaluate("open_gate()")
    expect(page.locator(".mix .length")).to_contain_text("minutes")
    assert middle(far_below) == pytest.approx(before, abs=1)


def test_two_dice_are_both_shown_and_the_spent_one_fades(sim, visit):
    sim.post("/api/bench/settings", {"edition": "two-dice"})
    sim.do("position red=T1,T10 blue=; dice 2 5")
    page = visit(sim)
    page.locator("#dome").click()
    expect(page.locator("#die")).to_have_attribute("aria-label", "Red popped a 2 and a 5")
    drag(page, "T1", middle(hole(page, "T6")))
    expect(page.locator(".die.spent circle")).to_have_count(5)


def test_headaches_own_board_is_drawn_and_played(serve, visit):
    sim = serve(ServedSimulator, config=configured(board="headache"))
    sim.do("position red= blue=T5; dice 2+dot")
    page = visit(sim)
    expect(page.locator("#board .chevron")).to_have_count(56)
    expect(page.locator("#board .name", has_text="SAFE")).to_have_count(8)
    expect(page.locator("#editions input")).to_have_count(1)
    page.locator("#dome").click()
    expect(page.locator(".die.dot")).to_be_visible()
    drag(page, "T5", middle(hole(page, "BH4")))
    drag(page, "RH1", middle(hole(page, "T5")))
    says(page, "The red dot earns another turn")
    expect(page.locator("#players li[data-colour=blue]")).to_contain_text("1 captured")


def test_a_makers_own_player_is_named_in_its_seat(serve, visit):
    own = "no_such_package:choose"
    page = visit(serve(ServedSimulator, config=configured(f"[seats];blue = '{own}'")))
    expect(page.get_by_label("Who plays blue")).to_have_value(own)
