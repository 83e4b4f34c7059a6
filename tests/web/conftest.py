import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.tools import missing
from tests.web import browsers, webkit
from tests.web.pages import SMALL, expect
from tests.web.served import ServedBoard, ServedSimulator
from trouble_pi.store.database import SYSTEM_DIR

# With no graphics card, painting the lights sixty times a second is most of a test's work.
_FEW_FRAMES = "requestAnimationFrame = (paint) => setTimeout(paint, 400)"
_AS_IN_IOS_15 = "delete AbortSignal.timeout"
# A request takes `lag()` milliseconds each way, and does not set out until `gate` lets it.
_SLOW_LINK = """{
    const [send, delay] = [fetch, () => new Promise((go) => setTimeout(go, lag()))];
    Object.assign(window, { lag: () => 0, gate: null, under_way: 0 });
    window.fetch = async (...request) => {
        under_way += 1;
        try {
            if (gate || lag()) await Promise.all([gate, delay()]);
            const answer = await send(...request);
            if (lag()) await delay();
            return answer;
        } finally {
            under_way -= 1;
        }
    };
}"""
# A command is not done until the feed has answered the ping that follows it.
_COUNT_PINGS = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (ping) {
        if (this.owed === undefined) {
            const settle = (count) => ((this.owed -= count), (under_way -= count));
            this.owed = 0;
            this.addEventListener("message", ({ data }) => data.includes?.('"alive"') && settle(1));
            this.addEventListener("close", () => settle(this.owed));
        }
        this.owed += 1;
        under_way += 1;
        send.call(this, ping);
    };
}"""


@pytest.fixture
def serve():
    started = []

    def start(kind, *args, **options):
        started.append(kind(*args, **options))
        return started[-1]

    yield start
    for one in started:
        one.stop()


@pytest.fixture
def board(serve):
    return serve(ServedBoard)


@pytest.fixture
def paired(board):
    return board.pair()


@pytest.fixture
def sim(serve):
    return serve(ServedSimulator)


@pytest.fixture
def plain_sim(serve):
    """With no electronics to simulate, for what is only about the pages."""
    return serve(ServedSimulator, wiring="ideal")


class Systemctl:
    def __init__(self, folder):
        self._program, self._log = folder / "systemctl", folder / "asked"
        self._log.touch()
        self.then("")

    def then(self, script):
        self._program.write_text(f'#!/bin/sh\necho "$2" >>"{self._log}"\n{script}\n')
        self._program.chmod(0o755)

    @property
    def asked(self):
        return self._log.read_text().split()


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """Boards take themselves for the installed service, and can find no other program but this."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("STATE_DIRECTORY", str(SYSTEM_DIR))
    return Systemctl(tmp_path)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not browsers.find():
        missing(f"{browsers.CHOSEN} is not installed: install it, or see docs/architecture.md")
    if browsers.CHOSEN == "webkit":
        if not shutil.which("xvfb-run"):
            missing("WebKit needs a screen: install xvfb")
        with webkit.Browser(browsers.find(), tmp_path_factory.mktemp("webkit")) as started:
            yield started
    else:
        with sync_playwright() as playwright:
            yield browsers.launch(playwright)


@pytest.fixture
def visit(browser, serve):
    """Any error in a page's console fails its test.

    It asks for `serve` so that the pages are closed before their boards stop.
    """
    contexts, errors = [], []

    def open_page(
        served, path="/", expected="^$", viewport=SMALL, script="", ready="#waiting", **options
    ):
        def note(text):
            errors.extend([] if re.search(expected, text) else [text])

        contexts.append(browser.new_context(viewport=viewport, **options))
        page, once_there = contexts[-1].new_page(), f"if (location.host) {{ {script} }}"
        scripts = (_FEW_FRAMES, _AS_IN_IOS_15, _SLOW_LINK, _COUNT_PINGS, once_there)
        page.add_init_script("; ".join(scripts))
        page.on("console", lambda line: line.type == "error" and note(line.text))
        page.on("pageerror", lambda error: note(error.stack))
        page.on("request", lambda sent: sent.url.startswith(served.url) or note(sent.url))
        page.goto(served.url + path)
        expect(page.locator(ready)).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
