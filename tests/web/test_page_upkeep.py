"""The Upkeep panel, deleting a game, and the pages that stand in for the companion."""

from contextlib import closing

import pytest

from tests.tables import configured
from tests.tools import need
from tests.web import browsers
from tests.web.pages import PHONE, eventually, expect, is_accessible, paired_page, tab, tap_the_code
from tests.web.served import ServedBoard, ServedSimulator, ServedStandby
from trouble_pi.store import backup


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.mark.long
def test_a_backup_undoes_a_deletion_on_every_page_that_is_open(serve, visit, tmp_path):
    sim = serve(ServedSimulator, tmp_path / "games", "ideal")
    sim.do("position red=T2 green=T20; position red=T3 blue=T9")
    other = visit(sim, "/companion")
    tab(other, "History")
    page = paired_page(visit, sim, path="/companion", viewport=PHONE, expected="400")
    tab(page, "Upkeep")
    expect(page.locator("#verdict")).to_have_text("No faults found")
    expect(page.locator("#restart")).to_be_disabled()
    expect(page.locator("#power-note")).to_contain_text("this one is the simulator")
    with page.expect_download() as download:
        press(page, "Download a backup")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    tab(page, "History")
    expect(page.get_by_role("button", name="Delete game")).to_have_count(1)
    for answer, left in (("dismiss", 2), ("accept", 1)):
        page.once("dialog", lambda asked, answer=answer: getattr(asked, answer)())
        press(page, "Delete game 1")
        for one in (page, other):
            expect(one.locator("#games > li")).to_have_count(left)

    tab(page, "Upkeep")
    page.locator("#backup-file").set_input_files(__file__)
    expect(page.locator("#backup-news")).to_contain_text("This is not a backup")
    for answer, news in (("Cancel", "Nothing was restored"), ("Restore", "New games: 1.")):
        page.locator("#backup-file").set_input_files(file)
        expect(page.locator("#holds")).to_be_visible()
        is_accessible(page, "#restoring")
        page.locator("#restoring").get_by_role("button", name=answer).click()
        expect(page.locator("#backup-news")).to_contain_text(news)
    expect(other.locator("#games > li")).to_have_count(2)
    expect(other.locator("#games")).to_contain_text("goes on as a new game")
    tab(page, "History")
    press(page, "Resume game 3")
    expect(other.locator("#games > li").first).to_contain_text("goes on from a game in a backup")


@pytest.mark.long
@pytest.mark.parametrize(("keep", "volume"), [(False, "9"), (True, "100")])
def test_the_settings_that_would_change_are_named_and_can_be_left(
    serve, visit, tmp_path, keep, volume
):
    theirs = serve(ServedSimulator, tmp_path / "theirs", "ideal", seed=1).pair()
    theirs.post("/api/settings", {"volume": 9, "mixes": {"<b>Ours": "quick goal=1"}})
    sim = serve(ServedSimulator, tmp_path / "ours", "ideal")
    page = paired_page(visit, sim, path="/companion")
    tab(page, "Upkeep")
    file = {"name": "a.zip", "mimeType": "application/zip", "buffer": theirs.backup()}
    page.locator("#backup-file").set_input_files(file)
    expect(page.locator("#changes")).to_contain_text("<b>Ours.Settings that change: Volume.")
    page.get_by_label("Leave the settings as they are").set_checked(keep)
    page.locator("#restore-it").click()
    expect(page.locator("#editions")).to_contain_text("<b>Ours")
    expect(page.locator("#volume")).to_have_value(volume)


@pytest.mark.long
def test_chromium_lets_a_backup_be_downloaded_over_plain_http(serve, browser, tmp_path):
    need("chromium", "install chromium")
    config = configured('companion.names = ["a.home.test"]')
    board = serve(ServedBoard, tmp_path / "games", config).pair()
    board.do("position red=T2 green=T20")
    with closing(browsers.saving_to(tmp_path, browser.browser_type)) as whole:
        page = whole.new_page()
        page.add_init_script(f"localStorage.setItem('trouble-pi.token', '{board.token}')")
        page.goto(f"http://a.home.test:{board.port}")
        tab(page, "Upkeep")
        press(page, "Download a backup")
        eventually(
            lambda: [one for one in tmp_path.glob("trouble-pi-*") if one.suffix != ".crdownload"]
        )
    assert backup.read(next(tmp_path.glob("trouble-pi-*")).read_bytes()).numbers == [1]


@pytest.mark.long
def test_a_restart_is_confirmed_its_refusal_is_shown_and_the_page_comes_back(
    serve, visit, systemctl, tmp_path
):
    board = serve(ServedBoard, tmp_path / "games")
    page = visit(board, viewport=PHONE, color_scheme="dark", expected="409|ERR_|WebSocket")
    tab(page, "Upkeep")
    expect(page.locator("#upkeep-open")).to_be_hidden()
    press(page, "Pair to look after the board")
    expect(page.locator("#code li")).to_have_count(7)
    tap_the_code(page, board.code)
    expect(page.locator("#findings")).to_contain_text("not a Raspberry Pi")
    press(page, "Shut down")
    page.on("dialog", lambda asked: asked.accept())
    systemctl.then("echo Access denied >&2; exit 1")
    press(page, "Restart")
    expect(page.locator("#power-news")).to_contain_text("would not restart (Access denied)")
    is_accessible(page, ".panels")
    systemctl.then("")
    press(page, "Restart")
    expect(page.locator("#power-news")).to_contain_text("The board is restarting")
    board.stop()
    serve(ServedBoard, tmp_path / "games", port=board.port)
    expect(page.locator("#power-news")).to_have_text("The board is back.")
    expect(page.locator("#restart")).to_be_enabled()
    assert systemctl.asked == ["reboot", "reboot"]


@pytest.mark.long
def test_an_open_page_gives_way_to_the_reason_and_returns_when_the_board_plays(serve, visit):
    served = serve(ServedBoard)
    page = visit(served, viewport=PHONE, expected="503|ERR_|WebSocket")
    for reason in ("line 2: '<b>bold</b> $x'", "light.brightness cannot be 300"):
        served.stop()
        served = serve(ServedStandby, reason, served.port)
        expect(page.locator("#reason")).to_have_text(reason)
    is_accessible(page)
    served.stop()
    serve(ServedBoard, port=served.port)
    expect(page.locator("#headline")).to_have_text("Setting up")
