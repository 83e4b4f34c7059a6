"""Finding and starting the system's browser, since Playwright's own are a download away."""

import json
import os
import shutil

CHOSEN = os.environ.get("TROUBLE_PI_BROWSER", "chromium")
# The headless shell does the same tests with two thirds of the work.
_NAMES = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
    "webkit": ("WebKitWebDriver",),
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
    """Any but WebKit, which has `webkit.Browser`."""
    if CHOSEN == "firefox":
        return playwright.firefox.launch(channel="moz-firefox", executable_path=find())
    return playwright.chromium.launch(executable_path=find(), args=_FLAGS)


def saving_to(folder, chromium):
    """The whole browser, left to judge downloads. Playwright or the headless shell allows any."""
    (preferences := folder / "profile/Default/Preferences").parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"download": {"default_directory": str(folder)}}))
    context = chromium.launch_persistent_context(
        folder / "profile", executable_path=shutil.which("chromium"), args=_FLAGS
    )
    session = context.new_cdp_session(context.pages[0])
    session.send("Browser.setDownloadBehavior", {"behavior": "default"})
    return context
