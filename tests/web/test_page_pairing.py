"""The pairing dialog."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import PHONE, answered, says, tab, tap_the_code
from trouble_pi.web import pairing


def open_the_dialog(page):
    tab(page, "Settings")
    page.get_by_role("button", name="Pair with the board").click()


@pytest.mark.main
def test_a_phone_pairs_by_the_homes_and_then_does_what_was_asked(board, visit):
    board.do("position red=T2 blue=; dice 3; pop; move T2 T5")
    page = visit(board, viewport=PHONE, expected="403")
    page.on("dialog", lambda question: question.accept())
    expect(page.locator("#editions input").first).to_be_disabled()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#code-state")).to_have_text(re.compile(r"shows for \d+ s more"))
    code = board.read_code(ask=False)
    page.get_by_label("A name for this device").fill("Mum")
    tap_the_code(page, code[:-1] + str(int(code[-1]) % 4 + 1))
    expect(page.locator("#pairing-error")).to_contain_text("not the code")
    tap_the_code(page, "1")
    page.get_by_role("button", name="Start again").click()
    tap_the_code(page, code)
    says(page, "The move is taken back")
    page.reload()
    tab(page, "Settings")
    page.get_by_role("button", name="Revoke Mum (this one)").click()
    expect(page.get_by_role("button", name="Pair with the board")).to_be_visible()


def test_cancel_takes_the_code_down_and_other_phones_never_go_dark(board, visit):
    page, other = visit(board), visit(board)
    open_the_dialog(page)
    expect(page.locator("#code-state")).to_contain_text("shows for")
    board.do("wait 1500")
    expect(other.locator(".hole-light:not([opacity='0']):not([opacity='0.000'])")).to_have_count(32)
    page.get_by_role("button", name="Cancel").click()
    answered(page)
    assert board.post("/api/pairings", {"code": "1"}).status == 409


def test_the_dialog_says_when_no_code_is_showing(board, visit, monkeypatch):
    monkeypatch.setattr(pairing, "CODE_S", 1)
    page = visit(board, expected="429")
    open_the_dialog(page)
    expect(page.get_by_role("button", name="Show a code")).to_be_visible()
    expect(page.locator("#code-state")).to_have_text(re.compile("run out|no code"))
    monkeypatch.undo()
    for _ in range(pairing.TRIES + 1):
        board.post("/api/pairing-code")
        board.post("/api/pairings", {"code": "x"})
    page.get_by_role("button", name="Show a code").click()
    expect(page.locator("#pairing-error")).to_contain_text("Too many tries")
    expect(page.locator("#code-state")).to_have_text("The board is showing no code.")
    expect(page.locator("#code-colours button").first).to_be_disabled()
