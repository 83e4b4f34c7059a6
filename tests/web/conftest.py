import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.tools import missing
from tests.web import chromium
from tests.web.pages import SMALL
from tests.web.served import ServedBoard, ServedSimulator

# With no graphics card, painting the lights sixty times a second is most of a test's work.
_FEW_FRAMES = "requestAnimationFrame = (paint) => setTimeout(paint, 400)"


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


@pytest.fixture(scope="module")
def browser():
    if not chromium.find():
        missing("Chromium is not installed: install it, or name it in TROUBLE_PI_CHROMIUM")
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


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
        page = contexts[-1].new_page()
        page.add_init_script(f"{_FEW_FRAMES}; {script}")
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
