"""Finding and starting the system's browser, since Playwright's own are a download away."""

import os
import shutil

CHOSEN = os.environ.get("TROUBLE_PI_BROWSER", "chromium")
# The headless shell does the same tests with two thirds of the work.
_NAMES = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
_FLAGS = [
    "--disable-gpu",
    "--disable-background-networking",
    "--no-proxy-server",
    # Browsers trust loopback as they do HTTPS, which they would not a board.
    "--host-resolver-rules=MAP *.home.test 127.0.0.1",
]


def find():
    named = os.environ.get(f"TROUBLE_PI_{CHOSEN.upper()}")
    return named or next(filter(None, map(shutil.which, _NAMES[CHOSEN])), None)


def launch(playwright):
    if CHOSEN == "firefox":
        return playwright.firefox.launch(channel="moz-firefox", executable_path=find())
    return playwright.chromium.launch(executable_path=find(), args=_FLAGS)
