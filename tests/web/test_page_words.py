"""The pages and their server take their words from the catalogue, and use all that it has."""

import re

import pytest

from tests.web.pages import eventually, expect
from tests.web.served import ServedStandby
from trouble_pi.game.events import REGROUPINGS
from trouble_pi.game.settings import PLAYERS
from trouble_pi.view import CueKind
from trouble_pi.web.pages import STATIC
from trouble_pi.words import Message, catalogue

SOURCE = "\n".join(
    path.read_text(encoding="utf-8") for path in (*STATIC.iterdir(), *STATIC.parent.glob("*.py"))
)
COLOURS = ("red", "blue", "yellow", "green")
# What can come last in a name that a script completes, as in say(`page.cue.${kind}`).
ENDINGS = {
    "colour": COLOURS,
    "player": COLOURS,
    "page.role": ("simulator", "companion", "seat"),
    "page.seat": ("comes_out", "along", "warps", "into_finish", "bump", "capture"),
    "page.kind": PLAYERS,
    "page.cue": tuple(CueKind),
    "page.symbol": ("shield", "again", "dot"),
    "page.regroup": REGROUPINGS,
    "page.confirm_regroup": ("drop-out", "lost-peg"),
    "page.verdict": ("fail", "note", "ok"),
}
IN_BROWSER = """async ([name, given]) => (await import("/static/words.js")).say(name, given)"""


def names_used():
    whole = (r'"(page\.[\w.]+)"', r'\b(?:say|pieces|Message)\(\s*"(.+?)"', r"\{\{(\w+\.[\w.]+)\}\}")
    begun = re.findall(r"\b(?:say|Message)\(`([\w.]+)\.\$\{[^}]+\}`", SOURCE)
    begun += re.findall(r'Message\(f"(page\.\w+)\.\{', SOURCE)
    return {name for pattern in whole for name in re.findall(pattern, SOURCE)} | {
        f"{start}.{ending}" for start in begun for ending in ENDINGS[start]
    }


def test_every_name_that_is_used_is_in_the_catalogue():
    assert names_used() - catalogue().keys() == set()


def test_every_entry_for_the_pages_is_used():
    assert {name for name in catalogue() if name.startswith("page.")} - names_used() == set()


def test_a_page_arrives_with_its_labels_worded(board):
    text = board.get("/").text
    assert '<button id="new-game">New game</button>' in text and "{{" not in text


def test_a_text_in_a_page_is_neither_markup_nor_a_name(serve):
    text = serve(ServedStandby, "<b>`{{page.cancel}}`").get("/").text
    assert "&lt;b&gt;`{{page.cancel}}`" in text


@pytest.mark.parametrize(
    ("name", "given", "words"),
    [
        ("page.status.won", {"count": 1, "players": ["{count} $&"]}, "{count} $& wins!"),
        ("page.status.won", {"count": 3, "players": ["A", "B", "C"]}, "A, B and C win!"),
        ("page.history.pops", {"count": 0}, "0 pops"),
    ],
)
def test_the_browser_words_a_message_as_the_server_does(visit, board, name, given, words):
    assert visit(board).evaluate(IN_BROWSER, [name, given]) == str(Message(name, **given)) == words


def test_a_name_that_looks_like_a_hole_is_shown_whole(visit, paired):
    paired.post("/api/settings", {"names": {"red": "Ann (T4)"}})
    assert "Ann (T4)" in visit(paired).locator("#players").inner_text()


def test_the_styles_use_nothing_that_ios_15_lacks():
    assert not re.findall(r"color-mix\(|@container|@starting-style|light-dark\(", SOURCE)


@pytest.mark.main
@pytest.mark.parametrize("tapped", ["#headline", "#speak"])
def test_a_page_that_was_left_speaking_asks_for_the_tap_that_an_iphone_needs(board, visit, tapped):
    like_an_iphone = """{
        let [allowed, said] = [false, (window.said = [])];
        const speak = ({ text }) => (allowed ||= window.event?.type === "click") && said.push(text);
        Object.defineProperty(window, "speechSynthesis", { value: { speak, cancel() {} } });
        window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
        localStorage.setItem("trouble-pi.speak", "true");
    }"""
    board.do("position red=T2 green=T9; wait 2500")
    page = visit(board, script=like_an_iphone)
    expect(page.locator("#muted")).to_be_visible()
    page.locator(tapped).click()
    expect(page.locator("#muted")).to_be_hidden()
    board.do("dice 3; pop; wait 500")
    eventually(lambda: "popped a 3" in " ".join(page.evaluate("said")))
