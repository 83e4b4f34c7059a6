"""Each reader has the pages in their own language, and every language fits a small phone."""

import asyncio
import json
import re
from concurrent.futures import Future
from itertools import islice

import aiohttp
import pytest

from tests.tables import configured
from tests.web.pages import NARROW, answered, expect, is_accessible, paired_page, says
from tests.web.served import ServedSimulator, ServedStandby
from tests.web.test_page_seat import seat_page
from trouble_pi import words
from trouble_pi.common import workers
from trouble_pi.game import settings
from trouble_pi.web import describe, insight, wording
from trouble_pi.words import LANGUAGES, PLACE, Message, catalogue, worded

GREEK = {"Accept-Language": "sv-FI, el-GR;q=0.9, en;q=0.8"}
_LETTERS = "abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ"
_DISGUISE = str.maketrans(*(letters + letters.upper() for letters in _LETTERS))
_NOT_WORDS = re.compile(
    r"trouble-pi|starter|replaced-1.sqlite|\b(T\d+|[RBYG][HF]\d?|[0-9a-f]{64})\b"
)
# Hidden text counts too, and so does what only a screen reader is told.
_EVERY_TEXT = """() => [...document.querySelectorAll("body *:not(noscript)")]
    .filter((one) => !one.closest("[lang=en], option[lang]"))
    .flatMap((one) => [
        ...[...one.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...["aria-label", "title", "placeholder", "data-empty"].map((a) => one.getAttribute(a)),
    ]).concat(document.title).join(" ")"""
_MISFITS = """() => {
    const pen = document.createElement("canvas").getContext("2d");
    const breaksAShortWord = (node) => [...(node.data ?? "").matchAll(/\\p{L}+/gu)].some((word) => {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        return word[0].length < 14 && range.getClientRects().length > 1;
    });
    const fits = (one) => {
        if (!one.matches("code") && [...one.childNodes].some(breaksAShortWord)) return false;
        const [box, style] = [one.getBoundingClientRect(), getComputedStyle(one)];
        const frame = (one.closest("dialog, .card") ?? document.body).getBoundingClientRect();
        if (box.left < frame.left - 1 || box.right > frame.right + 1) return false;
        const padding = parseFloat(style.paddingLeft) + parseFloat(style.paddingRight);
        const lines = [...(one.options ?? [])].map((o) => o.text).concat(one.placeholder ?? []);
        pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
        const widest = Math.max(...lines.map((line) => pen.measureText(line).width));
        if (lines.length) return widest + padding <= one.clientWidth + 1;
        const tall = one.matches("button, .button") && one.scrollHeight > one.clientHeight + 1;
        return !tall && one.scrollWidth <= one.clientWidth + 8;
    };
    return [...document.querySelectorAll("body *:not(svg, svg *, .unseen, #bench *)")]
        .filter((one) => one.checkVisibility() && one.getBoundingClientRect().width && !fits(one))
        .map((one) => one.outerHTML.slice(0, 120));
}"""


def disguised(sentence):
    """Spelt in Greek, with twice the vowels so that it is as long as any real translation."""

    def spell(part):
        if PLACE.fullmatch(part[0]):
            return part[0]
        return re.sub("[aeo]", r"\g<0>\g<0>", part[0]).translate(_DISGUISE)

    return re.sub(r"\{.*?\}|[^{]+", spell, sentence)


def english_in(text):
    return set(re.findall(r"[A-Za-z]{2,}", _NOT_WORDS.sub("", text)))


@pytest.fixture
def greek(monkeypatch):
    """A made-up language with no Latin letter in it. Returns its catalogue, to be altered."""
    made = {
        name: disguised(entry)
        if isinstance(entry, str)
        else {form: disguised(sentence) for form, sentence in entry.items()}
        for name, entry in catalogue().items()
    } | {"language.tag": "el-GR", "language.plurals": "one: n = 1"}
    for module in ("words", "web.pages", "web.describe"):
        monkeypatch.setattr(
            f"trouble_pi.{module}.catalogue",
            lambda language="en": made if language == "el" else catalogue(language),
        )
    for module in (words, settings, wording, describe):
        monkeypatch.setattr(module, "LANGUAGES", (*LANGUAGES, "el"))
    return made


def in_greek(name, **arguments):
    return worded([Message(name, **arguments)], "el")


@pytest.fixture
def busy(serve, tmp_path, monkeypatch):
    """A simulator with something to show in every corner of its pages."""
    monkeypatch.setattr(insight, "usual_minutes", lambda *_: 20)

    def start(**chosen):
        sim = serve(ServedSimulator, tmp_path, "ideal", speed=5).pair("Τηλέφωνο")
        rules = {"edition": "power-die", "house_rules": {"finish": "easy", "tries": "three"}}
        more = {"mixes": {"Κυριακή": "quick teams=true"}, "handicaps": {"blue.goal": 2}}
        more |= {"players": {"green": "tips"}, "hints": True}
        assert sim.post("/api/settings", rules | more | chosen).status == 200
        sim.do("position red=T26,RF2,RF3,RF4 green=; dice 2; pop; move T26 RF1")
        sim.post("/api/leave")
        sim.do("tidy; wait 3000; pop; wait 500")
        sim.do("position red=T2,T12 blue=T5 yellow= green=")
        sim.post("/api/lost-peg", {"colour": "yellow"})
        sim.do("dice 3+shield; pop; press; release; press; release")
        return sim

    return start


def tour(page, sim):
    """Stops at every tab and dialog."""
    expect(page.locator("#hint")).to_be_visible()
    page.locator("details").evaluate_all("all => all.forEach((one) => (one.open = true))")
    for tab, shown in [
        ("game", "#log li"),
        ("settings", "#lengths:not(:empty)"),
        ("upkeep", "#in-order li"),
        ("history", "#standings li"),
    ]:
        if page.locator(f"#tab-{tab}").count():
            page.locator(f"#tab-{tab}").dispatch_event("click")
            page.wait_for_selector(shown)
            yield tab
        if tab == "settings":
            page.locator("#rules-for").select_option("blue")
            yield "handicaps"
            page.locator("#invitations button").last.dispatch_event("click")
            page.wait_for_selector("#invitation[open]")
            # The link is in no language, and breaks where it must.
            page.locator("#invitation-link").evaluate("link => (link.textContent = '')")
            yield "invitation"
            sim.post("/api/bench/uninvite", {"colour": "green"})
            page.keyboard.press("Escape")
    page.locator("#games > li:last-child .row button").first.dispatch_event("click")
    page.wait_for_selector("#replay[open]")
    yield "replay"
    page.keyboard.press("Escape")
    if page.locator("#tab-upkeep").count():
        file = {"name": "a.zip", "mimeType": "application/zip", "buffer": sim.backup()}
        page.locator("#backup-file").set_input_files(file)
        page.wait_for_selector("#restoring[open]")
        yield "restoring"
        page.keyboard.press("Escape")
        page.locator("#pair").dispatch_event("click")
        page.wait_for_selector("#code li")
        yield "pairing"


def test_no_tab_or_dialog_of_either_page_has_english_left(greek, busy, visit):
    sim = busy()
    for path in ("/", "/companion"):
        page = paired_page(visit, sim, "Ταμπλέτα", path=path, locale="el-GR")
        expect(page.locator("html")).to_have_attribute("lang", "el-GR")
        for stop in tour(page, sim):
            assert english_in(page.evaluate(_EVERY_TEXT)) == set(), stop


@pytest.mark.long
@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_is_cut_off_or_squeezed_on_a_narrow_phone(busy, visit, language):
    entries = catalogue(language).items()
    said = [str(entry) for name, entry in entries if name.startswith(("status.", "lesson."))]
    longest = " ".join(sorted(said, key=len)[-4:])
    sim = busy(language=language)
    # The simulator's page differs from the companion only at the first stop.
    for path, stops in (("/", 1), ("/companion", None)):
        page = paired_page(visit, sim, path=path, viewport=NARROW)
        for stop in islice(tour(page, sim), stops):
            page.locator("#waiting").evaluate("(line, text) => (line.textContent = text)", longest)
            assert page.evaluate(_MISFITS) == [], stop
            assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]


@pytest.mark.long
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_seat_has_its_board_and_every_move_in_view_on_a_narrow_phone(plain_sim, visit, language):
    def check(lowest):
        for part in (lowest, "#board"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate(_MISFITS) == []
        is_accessible(page, viewport=NARROW)

    plain_sim.post("/api/bench/settings", {"language": language, "edition": "kimble"})
    plain_sim.do("position red=T15 blue=T2,T9,T20 turn=blue; dice 6")
    page = seat_page(visit, plain_sim, "blue", "/api/bench", NARROW, reduced_motion="reduce")
    check("#pop")
    page.locator("#pop").click()
    check("#choices > :nth-child(5)")


def test_a_long_word_that_is_printed_in_a_hole_fits_it(greek, board, visit):
    greek["page.board.safe"] = "TURVAPAIKKA"
    board.do("rules headache")
    page = visit(board, locale="el-GR")
    word = page.locator("#board .name", has_text=greek["page.board.safe"]).first
    assert (
        word.bounding_box()["width"]
        <= page.locator("#board .xx").first.bounding_box()["width"] * 0.85
    )


def test_a_whole_games_feed_has_no_english_left(greek, serve):
    config = configured("rules.edition = 'quick'", "starter", language="el", hints=True)
    sim, heard = serve(ServedSimulator, wiring="ideal", speed=200, config=config), {}

    async def listen():
        async with (
            aiohttp.ClientSession() as client,
            asyncio.timeout(60),
            client.ws_connect(f"{sim.url}/api/bench/live") as feed,
        ):
            sim.do("auto finish")
            async for message in feed:
                told = json.loads(message.data) if isinstance(message.data, str) else {}
                state = told.get("state", {})
                for part in (told, state, *told.get("lines", ())):
                    for key in part.keys() & {"text", "plain", "waiting", "remark", "warning"}:
                        heard.setdefault(told["type"], set()).add(part[key] or "")
                if state.get("phase") == "over":
                    return

    # Playwright may have this thread's loop.
    workers.aside(Future(), lambda: asyncio.run(listen())).result()
    assert all(len(heard[kind]) > 3 for kind in ("table", "log", "speech"))
    assert english_in(" ".join(set().union(*heard.values()))) == set()


def test_two_browsers_have_their_own_languages_until_one_is_chosen(greek, plain_sim, visit):
    plain_sim.do("position red=T2 blue=; dice 3; pop")
    english, other = visit(plain_sim), visit(plain_sim, "/companion", locale="el-GR")
    line = Message("story.pop", who=Message("player.red"), roll=Message("roll.blank", die=3))

    def reads(page, language):
        expect(page.locator("#log li").first).to_have_text(worded([line], language))
        expect(page.locator("#undo")).to_have_text(catalogue_of[language]["page.game.undo"])

    catalogue_of = {"en": catalogue(), "el": greek}
    reads(english, "en")
    reads(other, "el")
    assert english_in(plain_sim.get("/api/state", **GREEK).json["waiting"])

    other.close()
    english.locator("#tab-settings").click()
    english.locator("#language").select_option(label=greek["language.name"])
    reads(english, "el")
    expect(english.locator("#language")).to_be_visible()
    assert not english_in(plain_sim.state["waiting"])
    english.locator("#language").select_option("auto")
    reads(english, "en")


def test_refusals_and_what_was_done_come_in_the_askers_language(greek, serve, tmp_path):
    board = serve(ServedSimulator, tmp_path, "ideal", speed=10)
    refusals = [board.post("/api/undo", **GREEK)]
    board.pair().do("position red=T2 blue=")
    meant = {"game": board.sim.view.commitment}
    refusals += [
        board.post("/api/undo", **GREEK),
        board.post("/api/settings", {"names": {"red": "α" * 99}}, **GREEK),
        board.post("/api/upkeep/check", b"no zip", **GREEK),
        board.post("/api/delete-game", meant, **GREEK),
        board.get("/api/games/9", **GREEK),
    ]
    assert english_in(" ".join(one.json["error"] for one in refusals)) == set()
    checked = board.post("/api/upkeep/check", board.backup(), **GREEK).json
    restored = board.post("/api/upkeep/restore", {"ticket": checked["ticket"]}, **GREEK).json
    assert english_in(" ".join([checked["holds"], *checked["changes"], restored["done"]])) == set()
    board.post("/api/leave")
    deleted = board.post("/api/delete-game", meant, **GREEK).json
    assert deleted["done"] == in_greek("store.delete.done", number=1)


def test_a_warning_is_in_the_language_of_the_page(greek, serve, visit):
    sim = serve(ServedSimulator, wiring="pico", speed=5)
    page = visit(sim, locale="el-GR")
    sim.do("unplug")
    expect(page.locator("#warning")).to_contain_text(disguised("Pico"))
    assert "Pico" in sim.state["warning"]


def test_the_pages_that_stand_in_for_the_companion_follow_too(greek, serve):
    reason = Message("devices.pico.broken")
    asked = serve(ServedStandby, reason).get("/", **GREEK).text
    assert asked == serve(ServedStandby, reason, language="el").get("/").text
    assert in_greek("devices.pico.broken") in asked and 'lang="el-GR"' in asked
    unknown = serve(ServedStandby, reason).get("/", Host="a.example", Accept="text/html", **GREEK)
    assert in_greek("page.unknown_name.heading") in unknown.text


def test_the_browser_declines_a_word_as_the_server_does(greek, board, visit):
    greek["colour.red"] = {"other": "punainen", "genitive": "punaisen"}
    greek["list.and"] = "{firsts} και {last}"
    greek["story.bump"] = "{one:genitive}/{one:partitive}/{one}/{many:genitive}/{count:genitive}"
    in_browser = """async () => {
        const { colourWord, say } = await import("/static/words.js");
        const red = colourWord("red");
        return say("story.bump", { one: red, many: [red, "{one} $&"], count: 2 });
    }"""
    red = Message("colour.red")
    assert (
        visit(board, locale="el-GR").evaluate(in_browser)
        == in_greek("story.bump", one=red, many=[red, "{one} $&"], count=2)
        == "punaisen/punainen/punainen/punaisen και {one} $&/2"
    )


def test_a_page_speaks_the_boards_sentences_in_its_own_language(greek, board, visit):
    listen = """window.said = [];
        speechSynthesis.speak = ({ text, lang }) => said.push([text, lang]);
        speechSynthesis.cancel = () => said.push(null);
        localStorage.setItem("trouble-pi.speak", "true")"""

    def heard():
        now = worded(board.sim.controller.speech.said, "el", holes=False)
        page.wait_for_function("() => said.at(-1)")
        cut_off, (text, language) = page.evaluate("said.splice(0)")[-2:]
        assert (cut_off, language) == (None, "el-GR")
        assert text.lower() == re.sub("[<>]", " ", now).lower()
        return text

    board.pair().post("/api/settings", {"names": {"red": "<Ann>"}, "mute": True})
    board.do("position red=T2 green=T9; wait 2500")
    page = visit(board, script=listen, locale="el-GR")
    answered(page)
    assert page.evaluate("said") == [], "it was said before the page came"
    expect(page.locator("#muted")).to_be_visible()
    page.locator("#headline").click()
    assert "Ann" in heard()
    board.do("dice 3; pop; wait 500")
    says(page, "3")
    assert "3" in heard()
    assert board.get("/api/state").json["speech"] == ""
    board.post("/api/settings", {"mute": False})
    board.do("move T2 T5; wait 500")
    assert "Green: press the dome" in board.get("/api/state").json["speech"]
