"""Debian's WebKitGTK, with as much of Playwright's interface as the main tests use.

Playwright can drive only its own build of WebKit, so this speaks WebDriver.
"""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from unittest import mock
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from trouble_pi.web import addresses, pages

PATIENCE_S = 30
_KEYS = {"Space": " ", "Enter": "\ue006", "Tab": "\ue004", "Escape": "\ue00c", "Delete": "\ue017"}
_KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
_ROLES = {"button": "button:not([role]), [role=button]", "radio": "[type=radio]", "link": "a"}
_NOTE_ERRORS = """{
    const note = (text) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${text}\\n`);
    addEventListener("error", ({ message }) => note(message));
    addEventListener("unhandledrejection", ({ reason }) => note(reason));
}"""
_FIND = """({ css, name, shown, nth }) => {
    const nameOf = (one) => one.ariaLabel ?? (one.labels?.[0] ?? one).textContent;
    const all = [...document.querySelectorAll(css)].filter((one) =>
        (!shown || one.checkVisibility()) && new RegExp(name, "i").test(nameOf(one)));
    return nth === null ? all : all.slice(nth, nth + 1);
}"""
_AIM = """(one) => {
    one.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = one.getBoundingClientRect();
    const middle = [x + width / 2, y + height / 2];
    const under = document.elementFromPoint(...middle);
    if (!one.contains(under)) one.scrollIntoView({ block: "center" });
    return one.contains(under) && !one.matches(":disabled") && middle;
}"""


def _until(look, good):
    """What was seen, once it is good."""
    ends = time.monotonic() + PATIENCE_S
    while not good(seen := look()):
        assert time.monotonic() < ends, f"still {seen!r}"
        time.sleep(0.03)
    return seen


def _pattern(name, exact):
    if isinstance(name, re.Pattern):
        return name.pattern
    return f"^{re.escape(name)}$" if exact else re.escape(name)


class Browser:
    """It has one window, and so is its own context too."""

    def __init__(self, driver, folder):
        # Its toolbar would otherwise keep the window wider than a phone.
        (folder / "gtk-3.0").mkdir()
        (folder / "gtk-3.0/gtk.css").write_text("* { margin: 0; padding: 0; min-width: 0; }")
        own = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), str(folder))
        with addresses.listen("127.0.0.1", 0) as spare:
            port = spare.getsockname()[1]
        self._url = f"http://127.0.0.1:{port}"
        # The focus follows the pointer, which on so small a screen is always over the window.
        self._driver = subprocess.Popen(
            ["xvfb-run", "-a", "-s", "-screen 0 400x400x24", driver, f"--port={port}"],
            env=os.environ | own | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "no_proxy": "*"},
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self):
        def ready():
            with suppress(URLError):
                return self.call("status")

        try:
            _until(ready, bool)
            session = self.call("session", capabilities={})["sessionId"]
        except BaseException:
            self.__exit__()
            raise
        self._url += f"/session/{session}"
        return self

    def __exit__(self, *_):
        os.killpg(self._driver.pid, signal.SIGTERM)
        self._driver.wait()

    def call(self, path, /, **body):
        asked = Request(f"{self._url}/{path}", json.dumps(body).encode() if body else None)
        try:
            with build_opener(ProxyHandler({})).open(asked, timeout=2 * PATIENCE_S) as answer:
                return json.load(answer)["value"]
        except HTTPError as refusal:
            raise AssertionError(json.load(refusal)["value"]) from None

    def new_context(self, viewport, **_):
        self._page = Page(self)
        self._page.set_viewport_size(viewport)
        return self

    def new_page(self):
        return self._page

    def close(self):
        self._page.close()


class Page:
    def __init__(self, browser):
        self._call = browser.call
        self._listeners = {}
        self.mouse, self.keyboard = Mouse(browser.call), Keyboard(browser.call)

    def on(self, event, listener):
        self._listeners[event] = listener

    def add_init_script(self, script):
        """WebDriver has no such thing, so it goes at the head of a module that all others use."""
        read, head = pages._read, f"{_NOTE_ERRORS}; {script};".encode()
        self._patch = mock.patch.object(
            pages, "_read", lambda path: (head if path.name == "dom.js" else b"") + read(path)
        )
        self._patch.start()

    def close(self):
        self._patch.stop()
        for error in self.evaluate("sessionStorage.errors ?? ''").splitlines():
            self._listeners["pageerror"](mock.Mock(stack=error))
        self.evaluate("sessionStorage.clear(), localStorage.clear()")
        self.goto("about:blank")

    def set_viewport_size(self, size):
        inner = "({ width: innerWidth, height: innerHeight })"
        window, now = self._call("window/rect"), self.evaluate(inner)
        self._call("window/rect", **{side: window[side] + size[side] - now[side] for side in size})
        _until(lambda: self.evaluate(inner), size.__eq__)

    def goto(self, url):
        self._call("url", url=url)

    def reload(self):
        self._call("refresh", now=True)

    def go_back(self):
        self.evaluate("history.back()")

    def wait_for_timeout(self, ms):
        time.sleep(ms / 1000)

    def evaluate(self, script, argument=None):
        """As with Playwright, a function is called."""
        run = f"const it = ({script}); return typeof it === 'function' ? it(arguments[0]) : it"
        return self._call("execute/sync", script=run, args=[argument])

    def locator(self, css, has_text=""):
        return Locator(self, css=css, name=re.escape(has_text))

    def get_by_role(self, role, name="", exact=False):
        css = _ROLES.get(role, f"[role={role}]")
        return Locator(self, css=css, name=_pattern(name, exact), shown=True)

    def get_by_label(self, name, exact=False):
        return Locator(self, css="input, select, [aria-label]", name=_pattern(name, exact))


class Mouse:
    def __init__(self, call):
        self._call = call

    def _do(self, *actions):
        self._call("actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def move(self, x, y, steps=1):
        self._do({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0})

    def down(self):
        self._do({"type": "pointerDown", "button": 0})

    def up(self):
        self._do({"type": "pointerUp", "button": 0})

    def click(self, x, y, click_count=1):
        self.move(x, y)
        self._do(*[{"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")] * click_count)


class Keyboard:
    def __init__(self, call):
        self._call = call

    def _do(self, ways, *keys):
        actions = [{"type": way, "value": _KEYS.get(key, key)} for key in keys for way in ways]
        self._call("actions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def down(self, key):
        self._do(["keyDown"], key)

    def up(self, key):
        self._do(["keyUp"], key)

    def press(self, key):
        self._do(["keyDown", "keyUp"], key)

    def type(self, text):
        self._do(["keyDown", "keyUp"], *text)


class Locator:
    def __init__(self, page, css, name, shown=False, nth=None):
        self._page, self._query = page, {"css": css, "name": name, "shown": shown, "nth": nth}

    def nth(self, index):
        return Locator(self._page, **self._query | {"nth": index})

    @property
    def first(self):
        return self.nth(0)

    def evaluate_all(self, script, argument=None):
        call = f"([query, argument]) => ({script})(({_FIND})(query), argument)"
        return self._page.evaluate(call, [self._query, argument])

    def count(self):
        return self.evaluate_all("all => all.length")

    def evaluate(self, script, argument=None):
        _until(self.count, (1).__eq__)
        return self.evaluate_all(f"([one], argument) => ({script})(one, argument)", argument)

    def bounding_box(self):
        return self.evaluate("one => one.getBoundingClientRect().toJSON()")

    def click(self, click_count=1):
        def twice():
            first = self.evaluate(_AIM)
            self._page.wait_for_timeout(50)
            return first == self.evaluate(_AIM) and first

        self._page.mouse.click(*_until(twice, bool), click_count)

    def dblclick(self):
        self.click(2)

    def focus(self):
        self.evaluate("one => one.focus()")

    def press_sequentially(self, text):
        self.focus()
        self._page.keyboard.type(text)

    def fill(self, text):
        self.evaluate("one => one.select()")
        self.press_sequentially(text)


class Expect:
    def __init__(self, locator):
        self._locator = locator

    def _holds(self, script, good=bool):
        _until(lambda: self._locator.evaluate(f"one => {script}"), good)

    def to_have_count(self, count):
        _until(self._locator.count, count.__eq__)

    def to_have_text(self, text):
        self._holds("one.textContent.trim()", re.compile(_pattern(text, exact=True)).search)

    def to_contain_text(self, text):
        self._holds("one.textContent", lambda seen: text in seen)

    def not_to_be_empty(self):
        self._holds("one.textContent")

    def to_have_attribute(self, name, value):
        self._holds(f"one.getAttribute('{name}')", lambda seen: seen == value)

    def to_be_visible(self):
        self._holds("one.checkVisibility()")

    def to_be_hidden(self):
        self._holds("!one.checkVisibility()")

    def to_be_disabled(self):
        self._holds("one.matches(':disabled, [aria-disabled=true]')")

    def to_be_focused(self):
        self._holds("one === document.activeElement")

    def to_be_in_viewport(self, ratio):
        share = """new Promise((tell) =>
            new IntersectionObserver(([seen]) => tell(seen.intersectionRatio)).observe(one))"""
        self._holds(share, lambda seen: seen >= ratio)
