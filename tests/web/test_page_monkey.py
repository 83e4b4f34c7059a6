"""Random taps, drags, keys, double clicks, reloads, slow replies and restarts.

After those, more taps, drags and keys are held against what a person would have meant by them.
TROUBLE_PI_MONKEYS=20 runs that many seeds, in place of one.
"""

import os
import re
from random import Random

import pytest

from tests.sim.benches import Meaning
from tests.web.pages import (
    PHONE,
    answered,
    drawn,
    eventually,
    expect,
    has_the_real_pegs,
    hole,
    middle,
    tab,
)
from tests.web.served import ServedSimulator
from trouble_pi.view import Signal

ACTS = 100
MEANT_ACTS = 60
KEYS = (
    "Space",
    "Enter",
    "Tab",
    "Tab",
    "Escape",
    "Delete",
    "ArrowLeft",
    "ArrowUp",
    "ArrowRight",
    "a",
)
# The browser's own line for a refusal, or for a board that is restarting. No script logs these.
NETWORK = "^Failed to load resource|^WebSocket connection to"
_CONTROLS = """(pick) => {
    const within = document.querySelector("dialog[open]") ?? document.querySelector(".panels");
    const all = [...within.querySelectorAll("button, summary, [type=checkbox], [type=radio]")];
    const shown = all.filter((one) => one.checkVisibility());
    const chosen = shown[Math.floor(pick * shown.length)];
    chosen.scrollIntoView({ block: "center" });
    const { x, y, width, height } = chosen.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
_COUNT_PEGS = """new MutationObserver(() => {
    const count = document.querySelectorAll("#board .peg:not(.away)").length;
    if (count && count !== 16 && location.pathname === "/") console.error(`${count} pegs`);
}).observe(document, { subtree: true, childList: true, attributeFilter: ["class"] })"""


def named(page, selector):
    """Each sentence in its wording with holes, whether or not that is the one that shows."""
    script = "all => all.map((one) => (one.querySelector('.holes') ?? one).textContent)"
    return page.locator(selector).evaluate_all(script)


class Monkey:
    def __init__(self, random, serve, visit, folder):
        self.random, self._serve, self._folder = random, serve, folder
        self.sim = serve(ServedSimulator, folder, wiring="ideal", speed=3)
        edition = random.choice(["classic", "hasbro", "quick", "two-dice", "headache"])
        self.sim.post("/api/bench/settings", {"edition": edition, "players": {"blue": "random"}})
        self.sim.do("position red=T2,T12 blue=T5,T9 yellow=T14 green=T17")
        self.page = visit(self.sim, expected=NETWORK, script=_COUNT_PEGS)
        self.phone = visit(self.sim, "/companion", expected=NETWORK, viewport=PHONE)
        self.page.on("dialog", lambda question: question.accept())

    def _somewhere(self):
        """Mostly a lit hole or a peg, a little off its middle."""
        kinds = (
            "[data-hole][tabindex='0']",
            "[data-hole][aria-label*=peg]",
            "#board .peg",
            "[data-hole]",
        )
        found = self.page.locator(self.random.choice(kinds))
        box = found.evaluate_all(
            "(all, pick) => all[Math.floor(pick * all.length)]?.getBoundingClientRect().toJSON()",
            self.random.random(),
        ) or {"x": 0, "y": 0, "width": 600, "height": 600}
        return [
            box[at] + self.random.uniform(0.2, 0.8) * box[size]
            for at, size in (("x", "width"), ("y", "height"))
        ]

    def tap(self):
        self.page.mouse.click(*self._somewhere(), click_count=self.random.choice([1, 1, 1, 2]))

    def drag(self):
        mouse = self.page.mouse
        mouse.move(*self._somewhere())
        mouse.down()
        mouse.move(*self._somewhere(), steps=2)
        mouse.up()

    def dome(self):
        self.page.mouse.click(
            *middle(self.page.locator("#dome")), click_count=self.random.choice([1, 2])
        )

    def key(self):
        self.page.keyboard.press(self.random.choice(KEYS))

    def control(self):
        point = self.page.evaluate(_CONTROLS, self.random.random())
        self.page.mouse.click(*point, click_count=self.random.choice([1, 2]))

    def pause(self):
        self.page.wait_for_timeout(self.random.randrange(300))

    def change_the_link(self):
        self.page.evaluate(
            "(most) => void (lag = () => most * Math.random())", self.random.choice([0, 0, 200])
        )

    def reload(self):
        self.page.reload()
        expect(self.page.locator("#board .peg")).to_have_count(16)

    def back(self):
        if "#" in self.page.url and self.page.evaluate("history.state"):
            self.page.go_back()

    def restart(self):
        self.sim.stop()
        self.sim = self._serve(ServedSimulator, self._folder, "ideal", 3, self.sim.port)

    def act(self):
        often = {self.tap: 30, self.drag: 15, self.dome: 12, self.key: 15, self.control: 15}
        seldom = {self.pause: 8, self.change_the_link: 3, self.reload: 1.5, self.restart: 1}
        seldom[self.back] = 2
        acts = often | seldom
        self.random.choices(list(acts), list(acts.values()))[0]()

    def let_it_go_quiet(self):
        self.page.evaluate("void (lag = () => 0)")
        answered(self.page)
        people = dict.fromkeys(self.sim.sim.board.colours, "person")
        self.sim.do("power on; auto off")
        self.sim.post("/api/bench/settings", {"players": people})

    def _point(self, place):
        """Anywhere within a hole, or a colour's peg in the tray."""
        target = f"[data-hole={place}]" if place[0].isupper() else f"[data-tray={place}]"
        box = self.page.locator(target).bounding_box()
        sides = (("x", "width"), ("y", "height"))
        return [box[at] + self.random.uniform(0.25, 0.75) * box[size] for at, size in sides]

    def _with_meaning(self, meant):
        page, way = self.page, self.random.choice(["tap"] * 4 + ["drag", "drag", "enter", "key"])
        place, other = meant.somewhere(self.random), meant.somewhere(self.random)
        if way == "key":
            key = self.random.choice(["Escape", "Delete", "Space"])
            page.locator("#dome").focus()
            page.keyboard.press(key)
            {"Escape": meant.put_back, "Delete": lambda: meant.put(None), "Space": list}[key]()
        elif way == "enter" and place in meant.holes:
            hole(page, place).focus()
            page.keyboard.press("Enter")
            meant.tap(place)
        elif way == "drag" and other != place:
            page.mouse.move(*self._point(place))
            page.mouse.down()
            page.mouse.move(*self._point(other), steps=3)
            page.mouse.up()
            meant.take(place)
            meant.put(other)
        else:
            page.mouse.click(*self._point(place))
            meant.tap(place)
        # The tray shifts, the focus moves and a pop is final, so a person would look again.
        if way in ("enter", "key") or meant.tray != self._tray:
            self._tray = list(meant.tray)
            answered(page)

    def play_with_meaning(self):
        sim, page = self.sim, self.page
        page.goto(sim.url)
        sim.post("/api/bench/settings", {"edition": "classic"})
        seen = sim.do("position red=T2,T10,T11 blue=T5,T6,T20 green=T0,T7")
        meant, self._tray = Meaning(seen, sim.sim.board.names), seen["tray"]
        sim.sim.listeners.append(lambda news: news is Signal.ROLLING and meant.popped())
        has_the_real_pegs(page, sim)
        for n in range(MEANT_ACTS):
            if n % 20 == 10:
                answered(page)
                self.reload()
                self.change_the_link()
            self._with_meaning(meant)
        answered(page)
        assert drawn(page)[0] == meant.pegs and meant.is_shown_by(sim.bench.scene.extra)
        assert page.locator(".peg.held").count() == bool(meant.hand)

    def browse_history(self):
        sim, page, random = self.sim, self.page, self.random
        for _ in range(12):
            tab(page, random.choice(["History", "History", "Game"]))
            for _ in range(random.randrange(5)):
                sim.do(f"position red=T{random.randrange(1, 20)} blue=")
            answered(page)
            wanted = re.compile(random.choice(["^Older", "^Delete"]))
            if buttons := page.get_by_role("button", name=wanted).all():
                random.choice(buttons).dispatch_event("click")
        tab(page, "History")
        answered(page)
        stored = sim.sim.controller.games.summaries(10**6, 10**6).result()

        def all_are_listed():
            page.locator("#more-games").evaluate("more => more.hidden || more.click()")
            answered(page)
            notes = page.locator("#games .notes").all_text_contents()
            return [int(one.split()[1]) for one in notes] == [game.number for game in stored]

        eventually(all_are_listed)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("TROUBLE_PI_MONKEYS", 1))))
def test_whatever_is_thrown_at_the_page_it_ends_by_agreeing_with_the_board(
    serve, visit, tmp_path, seed
):
    monkey = Monkey(Random(seed), serve, visit, tmp_path)
    for n in range(ACTS):
        {ACTS // 3: monkey.restart, ACTS // 2: monkey.reload}.get(n, monkey.act)()
    monkey.let_it_go_quiet()
    page, phone, sim = monkey.page, monkey.phone, monkey.sim
    has_the_real_pegs(page, sim)

    def differences():
        state, bench, view = sim.state, sim.bench.scene.extra, sim.sim.view
        settings, log = view.settings, sim.bench.scene.log
        pairs = {
            "words": (named(page, "#waiting")[0], str(bench["remark"] or state["waiting"])),
            "the phone's words": (named(phone, "#waiting")[0], state["waiting"]),
            "pegs": (drawn(page), [bench["pegs"], sorted(bench["hand"])]),
            "moves": (
                named(page, "#log li"),
                [line.text for line in log][::-1],
            ),
            "undo": (page.get_attribute("#undo", "aria-disabled") == "false", view.can_undo),
            "dome": (bench["pressed"], False),
            "sound": (page.is_checked("#sound"), not settings.mute),
            "hints": (page.is_checked("#hints"), settings.hints),
            "bump bonus": (
                page.get_by_label("Bump bonus").first.is_checked(),
                settings.rules.bump_bonus,
            ),
            "edition": (
                page.locator("#editions input").evaluate_all(
                    "all => all.findIndex((one) => one.checked)"
                ),
                list(settings.games).index(settings.chosen),
            ),
        }
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    try:
        eventually(lambda: not differences())
    except AssertionError:
        assert differences() == {}
    monkey.play_with_meaning()
    monkey.browse_history()
