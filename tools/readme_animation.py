"""Film the simulator for the README, and take the pictures of the pages for the docs.

From the repository's root: .venv/bin/python -m tools.readme_animation

A mouse plays on the real page and the real controller answers. Only the dice are loaded, and the
clock moves a frame at a time, so the film is the same on a slow machine.
"""

import io
import tempfile
import time
from functools import reduce
from pathlib import Path

from PIL import Image, ImageChops
from playwright.sync_api import sync_playwright

from tests.web import browsers
from tests.web.served import ServedSimulator
from trouble_pi.show.holes import COUNT_MS
from trouble_pi.testing import Table

from .manual_pictures import save_gif

IMAGES = Path(__file__).parent.parent / "docs" / "images"
FRAME_MS = 80
TUMBLE_FRAME_MS = 20
"""The shortest that browsers show."""
FAINT = 6
POSITION = "red=T4,RF3,RF4 blue=T2,BF2,BF3,BF4 yellow=T12,T17,YF4 green=T8,T23 turn=red"
TURNS = [
    (6, ["RH1", "T0"]),
    (4, ["T4", "T8"]),
    (5, ["T2", "BF1"]),
]
_STEP_ANIMATIONS = """async (ms) => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    for (const animation of document.getAnimations()) animation.currentTime += ms;
}"""


class Stepped(ServedSimulator):
    ms = 0

    def _now(self):
        return self.ms

    def pass_time(self, ms):
        until = self.bench.scene.time_ms + ms
        self.ms += ms
        while self.bench.scene.time_ms < until:
            time.sleep(0.005)


def shot(page):
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def visit(browser, url, width, height, scheme):
    page = browser.new_page(viewport={"width": width, "height": height}, color_scheme=scheme)
    page.goto(url)
    page.locator(".peg").first.wait_for()
    return page


def film(browser):
    sim, frames, lengths = Stepped(), [], []
    sim.do(f"position {POSITION}; dice {' '.join(str(die) for die, _ in TURNS)}")
    for _ in range(10):
        sim.pass_time(200)
    page = visit(browser, sim.url, 1040, 680, "dark")
    page.wait_for_timeout(1000)
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})

    def roll_film(ms, frame_ms=FRAME_MS):
        # The page's own short pauses, and its requests, are on the wall's clock.
        page.wait_for_timeout(500)
        for _ in range(ms // frame_ms):
            sim.pass_time(frame_ms)
            page.evaluate(_STEP_ANIMATIONS, frame_ms)
            frames.append(shot(page))
            lengths.append(frame_ms)

    def point_at(selector):
        box = page.locator(selector).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    for die, holes in TURNS:
        roll_film(400)
        point_at("#dome")
        page.mouse.down()
        roll_film(160, TUMBLE_FRAME_MS)
        page.mouse.up()
        roll_film(560, TUMBLE_FRAME_MS)
        roll_film(200 * die + 160)
        for name in holes:
            point_at(f"[data-hole={name}]")
            page.mouse.down()
            page.mouse.up()
            page.mouse.move(0, 0)
            counting = name == holes[-2] and name.startswith("T")
            roll_film(COUNT_MS * (die + 1) if counting else 640)
    roll_film(1280)
    assert sim.state["places"] == ["blue"], sim.state["waiting"]
    page.close()
    sim.stop()
    return frames, lengths


def steadied(frames):
    """Changes too faint to see are left out, since they are most of a GIF's size."""
    shown = frames[0]
    for frame in frames:
        bands = ImageChops.difference(frame, shown).split()
        changed = reduce(ImageChops.lighter, bands).point(lambda step: 255 if step > FAINT else 0)
        shown = Image.composite(frame, shown, changed)
        yield shown


def stills(browser, folder):
    table = Table(data_dir=folder, seed=3)("set teach off")
    for _ in range(2):
        table.play_until(lambda at: at.phase == "pop")("play")
    table.play_until(lambda at: len(at.view.moves) > 1 and at.view.game.pops > 70).close()
    sim = ServedSimulator(folder)
    sim.do("bounce 3; lift RH1; place RH1")
    page = visit(browser, sim.url, 1440, 900, "light")
    page.get_by_role("tab", name="Bench").click()
    page.wait_for_timeout(1000)
    shot(page).save(IMAGES / "simulator.png", optimize=True)

    page = visit(browser, f"{sim.url}/companion", 390, 844, "light")
    sheet = Image.new("RGBA", (3 * 410 - 20, 844))
    for n in range(3):
        if n == 1:
            page.get_by_role("tab", name="History").click()
            page.locator("#standings li").first.wait_for()
            page.locator(".panels").evaluate("panels => panels.scrollIntoView()")
        elif n == 2:
            page.emulate_media(color_scheme="dark")
            page.get_by_label("Replay game 2").click()
            page.locator("#moment").fill("300")
        page.wait_for_timeout(1000)
        sheet.paste(shot(page), (410 * n, 0))
    sheet.save(IMAGES / "companion.png", optimize=True)
    sim.stop()


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = browsers.launch(playwright)
        frames, lengths = film(browser)
        save_gif(IMAGES / "play.gif", steadied(frames), frames[:: len(frames) // 12], 255, lengths)
        stills(browser, Path(folder))


if __name__ == "__main__":
    main()
