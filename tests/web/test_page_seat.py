"""The page of a seat on a phone, and the invitation that leads to it."""

import re

import pytest
import segno

from tests.web.pages import NARROW, PHONE, answered, eventually, expect, paired_page, says, tab
from tests.web.served import ServedBoard
from tests.web.test_seats import guest
from trouble_pi.sim import hands

OFFLINE = "ERR_|WebSocket|Failed to load"
# As when a phone is carried out of range, and back.
_LINK_THAT_FAILS = """
    const [Socket, send, sockets] = [WebSocket, fetch, []];
    window.out_of_range = false;
    window.WebSocket = class extends Socket {
        constructor(url) {
            super(out_of_range ? url.replace("/live", "/none") : url);
            sockets.push(this);
        }
    };
    window.fetch = (...asked) => (out_of_range ? Promise.reject(new TypeError()) : send(...asked));
    window.lose_link = () => ((out_of_range = true), sockets.forEach((one) => one.close()));
"""


def seat_page(visit, host, colour, prefix="/api", viewport=PHONE, **options):
    path = f"/seat#{guest(host, colour, prefix).token}"
    return visit(host, path, viewport=viewport, ready="#role bdi", **options)


def dome(page):
    return page.locator("#pop")


@pytest.mark.main
def test_a_phone_pops_and_chooses_by_the_buttons(plain_sim, visit):
    plain_sim.do("position red=T12 blue=T2,T9 turn=blue; dice 3")
    page = seat_page(visit, plain_sim, "blue", "/api/bench")
    dome(page).click()
    expect(page.locator("#choices button")).to_have_count(2)
    page.locator("#choices button[value=T9-T12]").click()
    expect(page.locator("#choices [aria-pressed=true]")).to_contain_text("Bump Red")
    assert [move["to"] for move in plain_sim.state["moves"]] == ["T12"]


def test_a_tap_on_the_board_pops_or_chooses_unless_it_could_mean_two_moves(plain_sim, visit):
    def tap(x, y):
        box, size = page.locator("#board").bounding_box(), plain_sim.sim.config.layout.size
        page.mouse.click(
            *(
                box[at] + box["width"] * (0.5 + n / size)
                for at, n in zip("xy", (x, -y), strict=True)
            )
        )

    plain_sim.post("/api/bench/settings", {"edition": "two-dice"})
    plain_sim.do("position red= blue=T9 turn=blue; dice 1 3")
    page, holes = (
        seat_page(visit, plain_sim, "blue", "/api/bench"),
        plain_sim.sim.config.layout.holes,
    )
    tap(0, 0)
    expect(page.locator(".ways text")).to_have_text(["A", "B"])
    answered(page)
    tap(*holes[9])
    tap(*holes[12])
    expect(page.locator(".ways text")).to_have_text(["B"])
    assert plain_sim.get("/api/bench/script").text.count("phone blue") == 2


def test_an_invitation_is_made_in_settings_and_revoked_there(board, visit):
    board.do("position red=T2 blue=")
    host = paired_page(visit, board, viewport=NARROW)
    tab(host, "Settings")
    host.get_by_text("Play from another room").click()
    host.get_by_role("button", name="Invite for blue").dblclick()
    expect(host.locator("#invitation")).to_be_visible()
    link = host.locator("#invitation-link").inner_text()
    drawn = re.findall(r"M(\d+) (\d+)", host.locator("#qr path").get_attribute("d"))
    rows = enumerate(segno.make_qr(link).matrix)
    assert drawn == [(str(x), str(y)) for y, row in rows for x, dark in enumerate(row) if dark]
    phone = visit(board, link.removeprefix(board.url), expected="409", ready="#role bdi")
    dome(phone).click(force=True)
    expect(phone.locator("#toast")).to_have_text("Blue must wait for their turn.")
    host.get_by_role("button", name="Close").click()
    host.get_by_role("button", name="Revoke for blue").click()
    expect(host.get_by_role("button", name="Invite for blue")).to_be_visible()
    board.do("wait 1100")
    expect(phone.locator("#instruction")).to_contain_text("does not work")
    expect(dome(phone)).to_be_hidden()


def test_a_handicap_says_what_it_does_and_what_it_is_worth(plain_sim, visit):
    page = visit(plain_sim, "/#/settings")
    page.get_by_text("House rules and more").click()
    page.get_by_label("Change the rules for").select_option("blue")
    row = page.locator(".rule[data-for=blue]", has_text="Never bumped")
    expect(row).to_contain_text("nobody may land on them.Wins about 84%.")
    row.get_by_role("switch").check()
    expect(page.locator("#summary")).to_contain_text("Only for blue: Pegs are never sent HOME")


class Family:
    """Red is at the table, and moves everyone's pegs. Blue and yellow have phones."""

    def __init__(self, board, phones):
        self.board, self.phones, self.quiet, self.taps = board, phones, set(), 0

    @property
    def view(self):
        return self.board.sim.view

    def take_a_step(self):
        view, table = self.view, self.board.table
        phone = None if view.game.turn in self.quiet else self.phones.get(view.game.turn)
        if phone and not view.chosen:
            self.tap(phone, view)
        else:
            self.board.do(";".join(hands.next_lines(table.sim.tabletop, view, table.whim)))
        self.board.do("wait 10; wait 800")

    def tap(self, phone, view):
        phone.wait_for_function("(stamp) => shown === stamp", arg=view.seat_stamp)
        answered(phone)
        move = view.game.moves and view.game.suggest("tips")
        (phone.locator(f"#choices [value={move.name}]") if move else dome(phone)).click()
        eventually(lambda: self.view.seat_stamp != view.seat_stamp)
        self.taps += 1

    def play(self, steps):
        for _ in range(steps):
            if not self.view.game.over:
                self.take_a_step()


# What the page has been told, so that no tap is made before a player could see its turn.
_NOTE_THE_STAMP = """
    const parse = JSON.parse;
    JSON.parse = (text) => {
        shown = parse(text)?.seat?.stamp ?? shown;
        return parse(text);
    };
    window.shown = null;
"""


@pytest.mark.long
def test_two_phones_and_the_table_finish_a_game_through_a_reload_a_lost_link_and_a_restart(
    serve, visit, tmp_path
):
    board = serve(ServedBoard, tmp_path).pair()
    options = {"expected": OFFLINE, "script": _LINK_THAT_FAILS + _NOTE_THE_STAMP}
    phones = {colour: seat_page(visit, board, colour, **options) for colour in ("blue", "yellow")}
    board.do("rules quick; lift GH; lift GH; lift GH; lift GH; wait 300; pop; play 0")
    board.do("move RH T0; move BH T7; move YH T14")
    family = Family(board, phones)
    family.play(15)

    phones["blue"].reload()
    family.play(15)

    phones["yellow"].evaluate("lose_link()")
    expect(phones["yellow"].locator("#warning")).to_contain_text("cannot be reached")
    family.quiet, pops = {"yellow"}, family.view.game.pops
    family.play(15)
    assert family.view.game.pops > pops + 5
    phones["yellow"].evaluate("out_of_range = false")
    family.quiet = set()
    family.play(10)

    pegs, taps = dict(board.sim.tabletop.pegs), family.taps
    board.stop()
    expect(phones["blue"].locator("#warning")).to_contain_text("cannot be reached")
    family.board = serve(ServedBoard, tmp_path, port=board.port)
    family.board.sim.tabletop.arrange(pegs)
    family.board.do("wait 500")
    for phone in phones.values():
        expect(phone.locator("#warning")).to_be_hidden()
    family.play(1000)
    assert family.view.game.over and family.taps > taps + 10 > 30
    for phone in phones.values():
        says(phone, f"{family.view.game.winner.title()} wins!")
