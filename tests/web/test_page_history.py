"""History hides nothing and goes stale in nothing, and what is on show has an address."""

import pytest

from tests.web.pages import answered, eventually, expect, tab

WIN = "position red=T27,RF2,RF3,RF4 blue=; dice 1; pop; move T27 RF1"


def lists(page, numbers):
    listed = "all => all.map((one) => parseInt(one.textContent.slice(5)))"
    eventually(lambda: page.locator("#games .notes").evaluate_all(listed) == list(numbers))


@pytest.mark.main
def test_games_played_since_history_was_last_open_can_all_be_reached(plain_sim, visit):
    plain_sim.do("position red= green=")
    page = visit(plain_sim, script="window.confirm = () => true")
    tab(page, "History")
    lists(page, [1])
    tab(page, "Game")
    plain_sim.set_up_games(13)
    tab(page, "History")
    lists(page, range(14, 4, -1))
    page.get_by_role("button", name="Older games").click()
    lists(page, range(14, 0, -1))
    page.get_by_role("button", name="Delete game 2").click()
    lists(page, [*range(14, 2, -1), 1])
    expect(page.locator("#more-games")).to_be_hidden()


@pytest.mark.main
def test_against_chance_follows_every_pop_and_leaves_out_a_rigged_win(plain_sim, visit):
    page = visit(plain_sim, "/#/history")
    plain_sim.do(WIN)
    expect(page.locator("#games")).to_contain_text("Red won")
    expect(page.locator("#left-out")).to_contain_text("leaves out 1 game that was set up")
    expect(page.locator("#standings li")).to_have_count(0)
    plain_sim.post("/api/bench/leave")
    plain_sim.do("tidy; wait 1500; pop; wait 300")
    for name in ("Red", "Blue"):
        plain_sim.do("pop")
        expect(page.locator("#standings li", has_text=name)).to_contain_text("0 games · 1 roll")
    plain_sim.post("/api/bench/settings", {"names": {"red": "Ann"}})
    expect(page.locator("#standings")).to_contain_text("Ann")


@pytest.mark.main
def test_back_closes_a_replay_and_both_it_and_a_tab_survive_a_reload(plain_sim, visit):
    plain_sim.set_up_games(2)
    page = visit(plain_sim)
    tab(page, "Settings")
    page.reload()
    expect(page.locator("#seats")).to_be_visible()
    tab(page, "History")
    for close in (page.go_back, lambda: page.get_by_role("button", name="Close").dblclick()):
        page.get_by_role("button", name="Replay game 1").click()
        expect(page.locator("#replay")).to_be_visible()
        page.reload()
        expect(page.locator("#replay-title")).to_contain_text("Game 1")
        close()
        expect(page.locator("#replay")).to_be_hidden()
        answered(page)
        assert page.evaluate("location.hash") == "#/history"
    page.go_back()
    expect(page.locator("#seats")).to_be_visible()


@pytest.mark.parametrize(
    ("address", "shown", "words"),
    [
        ("history/9", "#toast", "There is no game 9."),
        ("history/..%2Fkit", "#toast", "a whole number"),
        ("upkeep", "[role=tab][aria-selected=true]", "Game"),
    ],
)
def test_an_address_that_leads_nowhere_leaves_a_working_page(
    plain_sim, visit, address, shown, words
):
    page = visit(plain_sim, f"/#/{address}", expected="40[04]")
    expect(page.locator(shown)).to_contain_text(words)


def test_a_replay_that_was_opened_by_its_address_closes_without_leaving(plain_sim, visit):
    plain_sim.set_up_games(1)
    page = visit(plain_sim, "/companion#/history/1")
    page.get_by_role("button", name="Close").click()
    lists(page, [1])
    assert page.url.endswith("/companion#/history")
