"""What fits on a screen, and the words that players meet."""

import re
from math import dist

import pytest

from tests.tables import CLASSIC
from tests.web.pages import NARROW, PHONE, expect, middle, more_settings, says, tab
from tests.web.served import ServedSimulator
from trouble_pi.game import starts
from trouble_pi.game.game import Game
from trouble_pi.rules import Rules
from trouble_pi.web.insight import percentages
from trouble_pi.words import LANGUAGES, catalogue

pytestmark = pytest.mark.long

SIDEWAYS = {"width": 844, "height": 390}
JARGON = re.compile(r"\w=\w|`|[0-9a-f]{32}|\b(T\d+|[RBYG][HF]\d)\b")
_SPILLING = """() => [...document.querySelectorAll(".panels *")].filter((one) => {
    const [box, card] = [one, one.closest(".panels")].map((e) => e.getBoundingClientRect());
    return one.checkVisibility() && box.width && (box.right > card.right || box.left < card.left);
}).map((one) => one.outerHTML.slice(0, 80))"""


@pytest.mark.main
@pytest.mark.parametrize("viewport", [NARROW, SIDEWAYS], ids=["narrow", "sideways"])
def test_on_a_small_screen_everything_is_within_reach(plain_sim, visit, viewport):
    plain_sim.post("/api/bench/settings", {"names": {"red": "Alexandra"}})
    page = visit(plain_sim, viewport=viewport)
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    assert page.locator(".who bdi").first.bounding_box()["height"] < 25
    plain_sim.do("position red=T1 blue=; position red=T2 blue= yellow= green=; dice 3")
    plain_sim.post("/api/bench/lost-peg", {"colour": "blue"})
    expect(page.locator("#magnet")).to_be_in_viewport(ratio=0.99)
    page.locator("details").evaluate_all("all => all.forEach((one) => (one.open = true))")
    for name in ("Game", "Bench", "Settings", "History"):
        tab(page, name)
        if name == "History":
            expect(page.get_by_role("button", name="Delete game 1")).to_be_visible()
        assert page.evaluate(_SPILLING) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        if name == "Settings":
            assert page.get_by_label("Name for red").evaluate("e => e.scrollWidth <= e.clientWidth")
    expect(page.locator("#magnet")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Replay game 1").click()
    for part in ("#play", "#replay-board"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


SIZES = [(320, 568), (375, 553), (375, 667), (390, 844), (768, 1024), (568, 320), (667, 331)]
SIZES += [(844, 390), (1024, 768), (1366, 650), (1366, 768)]
_OUT_OF_VIEW = """() => {
    const parts = "#board, .caption, #headline, #waiting, #undo, #pause, .alerts > :not([hidden])";
    const boxes = [...document.querySelectorAll(parts)].map((e) => [e, e.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    return boxes.filter(([one, box]) => !box.width || box.top < 0 || box.left < 0
        || box.bottom > innerHeight || box.right > innerWidth
        || boxes.some(([other, its]) => other !== one && meet(box, its))
    ).map(([one]) => one.id || one.className);
}"""


@pytest.mark.parametrize("path", ["/", "/companion"])
@pytest.mark.parametrize(
    "language", [pytest.param(one, marks=[pytest.mark.main] * (one == "de")) for one in LANGUAGES]
)
def test_the_board_the_status_and_undo_are_in_view_together(plain_sim, visit, language, path):
    """With the longest banner, a long name, and the longest status that has a lesson after it."""
    entries = catalogue(language).items()
    longest = (
        max((one for name, one in entries if name.startswith(kind) and type(one) is str), key=len)
        for kind in ("status.", "lesson.")
    )
    chosen = {"language": language, "names": {"red": "Alexandra"}, "players": {"blue": "tips"}}
    plain_sim.post("/api/bench/settings", chosen | {"reminders": False})
    plain_sim.do("position red=T2 blue= yellow=")
    plain_sim.post("/api/bench/lost-peg", {"colour": "yellow"})
    page = visit(plain_sim, path)
    expect(page.locator("#magnet")).to_be_visible()
    page.locator("#waiting").evaluate("(line, text) => (line.innerText = text)", " ".join(longest))
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        # The board takes its size at the next frame.
        page.evaluate("new Promise((go) => setTimeout(() => requestAnimationFrame(go), 100))")
        assert page.evaluate(_OUT_OF_VIEW) == [], (width, height)
        assert page.locator("#board").bounding_box()["width"] >= 180, (width, height)


def test_the_die_is_upright_for_the_viewer_whoever_popped(serve, visit):
    plain_sim = serve(ServedSimulator, wiring="ideal", config=CLASSIC)
    page = visit(plain_sim, viewport=PHONE)
    expect(page.locator("#die")).to_be_hidden()
    lit = page.locator(".picture .dome-light:not([opacity='0']):not([opacity='0.000'])")
    for colour, hole in (("red", "T2"), ("blue", "T9")):
        plain_sim.do(f"position {colour}={hole} green=; dice 1; pop; wait 600")
        expect(lit).to_have_count(8)
        places = sorted((middle(pixel) for pixel in lit.all()), key=lambda place: place[1])
        top, foot = places[0], sorted(places[-3:])
        assert abs(foot[0][1] - foot[2][1]) < 0.5 < dist(foot[0], foot[2])
        assert top[0] == pytest.approx(foot[1][0], abs=0.5)


def test_players_meet_no_jargon_until_they_ask(plain_sim, visit):
    settings = {"edition": "power-die", "house_rules": {"two_colours": True}, "hints": True}
    plain_sim.post("/api/bench/settings", settings)
    plain_sim.do("position red=T2 blue=T9; dice 3 4+shield; pop; move T2 T5; pop")
    page = visit(plain_sim, expected="409")
    says(page, "popped a 4 with the shield")
    expect(page.locator(".die.shield")).to_be_visible()
    plain_sim.do("lift T5; wait 200")
    says(page, "Put a red peg back")
    assert not JARGON.search(page.locator("body").inner_text())
    expect(page.locator("#board .name.holes").first).to_be_hidden()
    tab(page, "History")
    page.get_by_role("button", name="Replay game 1").click()
    expect(page.locator("#replay-title")).to_contain_text("Two colours each")
    assert not JARGON.search(page.locator("body").inner_text())
    page.keyboard.press("Escape")
    more_settings(page)
    page.get_by_label("Hole numbers").check()
    assert "(T5)" in page.locator("#waiting").inner_text()
    plain_sim.do("power off")
    page.get_by_label("Reminders").click()
    expect(page.locator("#toast")).to_have_text(
        "The board is switched off; switch it on at the bench."
    )
    expect(page.get_by_label("Reminders")).to_be_checked()


@pytest.mark.parametrize(
    ("rules", "shares", "whole"),
    [
        ("classic", (0.255, 0.255, 0.245, 0.245), [26, 26, 24, 24]),
        ("teams=on", (0.505, 0.495, 0.505, 0.495), [51, 49, 51, 49]),
    ],
)
def test_chances_come_to_a_hundred(rules, shares, whole):
    game = Game.replay([starts.new(Rules.parse(rules), (0, 1, 2, 3), 0, "")])
    found = percentages(game, dict(zip(game.board.colours, shares, strict=True)))
    assert list(found.values()) == whole


def test_a_tie_in_the_roll_off_names_those_who_tied(table):
    table("dice 5 5 2 1; pop" + "; wait 400; pop" * 4)
    assert table.log[-1] == "Green pops a 1. Red and Blue tie, and pop again."
