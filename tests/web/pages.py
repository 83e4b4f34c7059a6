"""Using a page as a person would."""

from playwright.sync_api import expect

LAPTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
SMALL = {"width": 900, "height": 620}
PATIENCE_MS = 30_000
_AWAIT_WORDS = """(line, [words, patience]) => new Promise((resolve) => {
    const look = () => line.textContent.includes(words) && resolve(line.textContent);
    new MutationObserver(look).observe(line, { childList: true });
    setTimeout(() => resolve(line.textContent), patience);
    look();
})"""
expect.set_options(timeout=PATIENCE_MS)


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


def pair(page, board):
    page.get_by_role("tab", name="Settings").click()
    page.get_by_role("button", name="Pair with the board").click()
    expect(page.locator("#warning")).to_contain_text("pairing code")
    return board.read_code()
