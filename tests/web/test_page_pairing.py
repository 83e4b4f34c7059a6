"""The pairing dialog."""

import re

import pytest
from aiohttp import web

from tests.tables import configured
from tests.web.pages import PHONE, answered, expect, more_settings, says, tab, tap_the_code
from tests.web.served import ServedBoard
from trouble_pi.web import pairing, server


def open_the_dialog(page):
    tab(page, "Settings")
    page.get_by_role("button", name="Pair with the board").click()


@pytest.mark.main
def test_a_phone_pairs_by_the_homes_and_then_does_what_was_asked(board, visit):
    board.do("position red=T2 blue=; dice 3; pop; move T2 T5")
    page = visit(board, viewport=PHONE, expected="403", script="window.confirm = () => true")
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
    more_settings(page)
    page.get_by_role("button", name="Revoke Mum (this one)").click()
    expect(page.get_by_role("button", name="Pair with the board")).to_be_visible()


def pair_by_the_dialog(page, board):
    open_the_dialog(page)
    expect(page.locator("#code-state")).to_contain_text("shows for")
    tap_the_code(page, board.code)
    is_paired(page)


def is_paired(page):
    more_settings(page)
    expect(page.get_by_role("button", name=re.compile("Revoke.*this one"))).to_be_visible()


@pytest.fixture
def named(serve):
    """Boards that share a name which is not the loopback's."""

    def start(*args, **options):
        config = configured('companion.names = ["a.home.test", "b.home.test"]')
        board = serve(ServedBoard, *args, config=config, **options)
        board.url = f"http://a.home.test:{board.port}"
        return board

    return start


def test_a_token_in_storage_moves_into_the_cookie(named, visit):
    board = named().pair()
    page = visit(board)
    page.evaluate("(token) => localStorage.setItem('trouble-pi.token', token)", board.token)
    page.reload()
    is_paired(page)
    assert board.token not in page.evaluate("JSON.stringify(localStorage) + document.cookie")
    page.reload()
    is_paired(page)


@pytest.mark.long
def test_two_boards_on_one_host_stay_paired_with_no_storage_and_over_a_restart(
    named, visit, tmp_path
):
    first, second = named(tmp_path), named()
    page = visit(first, expected="a.home.test")
    pair_by_the_dialog(page, first)
    page.evaluate("localStorage.clear()")
    page.goto(second.url)
    pair_by_the_dialog(page, second)
    page.reload()
    is_paired(page)
    first.stop()
    page.goto(named(tmp_path, port=first.port).url)
    is_paired(page)
    tab(page, "Upkeep")
    with page.expect_download():
        page.locator("#download").click()


@pytest.mark.long
@pytest.mark.parametrize("host", ["a.home.test", "b.home.test"], ids=["port", "sibling"])
def test_a_page_on_the_same_site_is_sent_with_the_cookie_and_gets_nothing(
    named, visit, monkeypatch, host
):
    seen, new_app = [], server.new_app

    async def note(request, response):
        if request.path in ("/api/upkeep/log", "/api/settings"):
            seen.append(("Cookie" in request.headers, response.status))
        response.headers.pop("Content-Security-Policy")

    async def blank(_):
        return web.Response(text="<p>Another page</p>", content_type="text/html")

    def noting(*given):
        (app := new_app(*given)).on_response_prepare.append(note)
        app.router.add_get("/blank", blank)
        return app

    monkeypatch.setattr(server, "new_app", noting)
    board, other = named(), named()
    page = visit(board, expected="")
    pair_by_the_dialog(page, board)
    page.goto(f"http://{host}:{other.port}/blank")
    page.evaluate(
        """async (url) => {
            for (const [method, path, body] of [["GET", "upkeep/log"], ["POST", "settings", "{}"]])
                for (const mode of ["no-cors", "cors"]) {
                    const headers = { "Trouble-Pi-Page": "1" };
                    const how = { method, body, mode, headers, credentials: "include" };
                    await fetch(`${url}/api/${path}`, how).catch(() => {});
                }
        }""",
        board.url,
    )
    assert seen == [(True, 401), (False, 403), (True, 403), (False, 403)]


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
