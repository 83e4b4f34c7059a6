"""Using a page as a person would."""

import time
from collections import Counter

from axe_playwright_python.sync_playwright import Axe
from playwright import sync_api

from tests.web import browsers, webkit

LAPTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
SMALL, NARROW = {"width": 900, "height": 620}, {"width": 320, "height": 568}
PATIENCE_MS = 30_000
_AWAIT_WORDS = """(line, [words, patience]) => new Promise((resolve) => {
    const look = () => line.textContent.includes(words) && resolve(line.textContent);
    new MutationObserver(look).observe(line, { childList: true });
    setTimeout(() => resolve(line.textContent), patience);
    look();
})"""
sync_api.expect.set_options(timeout=PATIENCE_MS)
expect = webkit.Expect if browsers.CHOSEN == "webkit" else sync_api.expect


def hole(page, name):
    return page.locator(f"[data-hole={name}]")


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, source, point):
    page.mouse.move(*middle(hole(page, source)))
    page.mouse.down()
    page.mouse.move(*point, steps=2)
    page.mouse.up()


def says(page, words):
    """`expect` looks less and less often, which over a whole game adds up."""
    assert words in page.locator("#waiting").evaluate(_AWAIT_WORDS, [words, PATIENCE_MS])


def labelled(page, name, label):
    expect(hole(page, name)).to_have_attribute("aria-label", f"{name}, {label}")


def eventually(holds):
    ends = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < ends:
        if holds():
            return
        time.sleep(0.02)
    raise AssertionError("it never came about")


def answered(page):
    """Until the page has no request or ping under way, and has had time to begin another."""
    quiet = """async () => {
        for (let calm = 0; calm < 4; calm = under_way ? 0 : calm + 1)
            await new Promise((go) => setTimeout(go, 30));
    }"""
    page.evaluate(quiet)


def is_accessible(page, part="html", viewport=PHONE):
    """Axe finds nothing serious, and nothing spills sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    run = "(part) => axe.run(part, { resultTypes: ['violations'] }).then((r) => r.violations)"
    serious = [one for one in page.evaluate(run, part) if one["impact"] in ("serious", "critical")]
    assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def more_settings(page):
    tab(page, "Settings")
    page.locator("#more").evaluate("fold => (fold.open = true)")


def click_on(page, *names):
    for name in names:
        page.mouse.click(*middle(hole(page, name)))


def drawn(page):
    """The colour in each hole, and the colours off the board, from where the pegs are drawn."""
    return page.evaluate("""() => {
        const key = (...place) => place.map((n) => Math.round(parseFloat(n ?? 0) * 10)).join();
        const at = (hole) => key(hole.getAttribute("cx"), hole.getAttribute("cy"));
        const holes = new Map([...document.querySelectorAll("[data-hole]")].map((h) => [at(h), h]));
        const [placed, off] = [{}, []];
        for (const peg of document.querySelectorAll("#board .peg:not(.away)")) {
            const [x, y] = peg.style.translate.split(" ");
            const name = holes.get(key(x, y))?.dataset.hole;
            const raised = peg.matches(".held, .carried");
            if (name && !placed[name] && !raised) placed[name] = peg.dataset.colour;
            else off.push(peg.dataset.colour);
        }
        return [placed, off.sort()];
    }""")


def has_the_real_pegs(page, sim):
    def agrees():
        bench = sim.bench.scene.extra
        return drawn(page) == [bench["pegs"], sorted(bench["hand"])]

    eventually(agrees)
    placed, off = drawn(page)
    assert set(Counter([*placed.values(), *off]).values()) == {4} and len(placed) + len(off) == 16


def tap_the_code(page, code):
    for digit in code:
        page.locator("#code-colours button").nth(int(digit) - 1).click()


def paired_page(visit, board, name="", **options):
    script = f"localStorage.setItem('trouble-pi.token', '{board.pair(name).token}')"
    page = visit(board, script=script, **options)
    expect(page.locator(".choices").first).not_to_have_attribute("disabled", "")
    return page
