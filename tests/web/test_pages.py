"""The pages in a browser."""

import re
from itertools import pairwise
from math import dist

import pytest

from tests.tables import board_file, configured
from tests.web.pages import LAPTOP, PHONE, drag, expect, hole, is_accessible, labelled, middle, says
from tests.web.served import ServedSimulator, ServedWatch
from trouble_pi.testing import Table


@pytest.mark.long
def test_a_whole_game_is_won_by_pointer(serve, visit):
    sim = serve(ServedSimulator, wiring="ideal", speed=10)
    page = visit(sim)
    for colour in ("blue", "yellow"):
        page.get_by_label(f"Who plays {colour}").select_option("Not playing")
    says(page, "a game for red and green")
    lap = ["T0", "T6", "T12", "T18", "T24"]
    routes = [["RH1", *lap, "RF3"], *([f"RH{n}", *lap] for n in (2, 3, 4))]
    turns = [(6, *step) for step in pairwise(routes[0])] + [(1, "RF3", "RF4")]
    for route, (die, last) in zip(routes[1:], [(6, "RF3"), (5, "RF2"), (4, "RF1")], strict=True):
        turns += [(6, *step) for step in pairwise(route)] + [(die, "T24", last)]
    sim.do("dice 6 1 " + " ".join(f"{die}" if die == 6 else f"{die} 2" for die, *_ in turns))

    def pop(colour):
        says(page, f"{colour}: press the dome")
        page.mouse.click(*dome)

    dome = middle(page.locator("#dome"))
    page.mouse.click(*dome)
    pop("Red")
    pop("Green")
    for n, (die, source, target) in enumerate(turns):
        pop("Red")
        says(page, f"Red popped a {die}")
        if n % 2:
            drag(page, source, middle(hole(page, target)))
        else:
            page.mouse.click(*middle(hole(page, source)))
            page.mouse.click(*middle(hole(page, target)))
        if die != 6 and target != "RF1":
            pop("Green")
    expect(page.locator("#headline")).to_have_text("Red wins!")
    expect(page.locator("#secret")).to_have_text(sim.state["secret"])
    page.get_by_role("button", name="New game").click()
    says(page, "a game for red and green")


@pytest.mark.parametrize("wiring", ["gpio", "pico"])
@pytest.mark.long
def test_a_whole_game_on_a_board_from_a_file_is_won_by_pointer_and_replayed(serve, visit, wiring):
    config = configured("rules.first = 'chosen'", board_file("oblong"))
    sim = serve(ServedSimulator, wiring=wiring, speed=3, config=config)
    page = visit(sim)
    expect(page.locator("[data-hole]")).to_have_count(24)
    expect(page.locator("#players li[data-colour]")).to_have_count(2)
    assert middle(hole(page, "T2"))[1] == pytest.approx(middle(hole(page, "T5"))[1])
    lap = [(6, "T0", "T6"), (6, "T6", "T12")]
    turns = [
        (6, "RH1", "T0"),
        *lap,
        (5, "T12", "RF2"),
        None,
        (6, "RH2", "T0"),
        *lap,
        (4, "T12", "RF1"),
    ]
    sim.do("dice " + " ".join(str(turn[0] if turn else 2) for turn in turns))
    page.locator("#dome").click()
    for turn in turns:
        says(page, f"{'Red' if turn else 'Yellow'}: press the dome")
        page.locator("#dome").click()
        if turn:
            says(page, f"Red popped a {turn[0]}")
            drag(page, turn[1], middle(hole(page, turn[2])))
    expect(page.locator("#headline")).to_have_text("Red wins!")
    page.get_by_role("tab", name="History").click()
    page.get_by_role("button", name="Replay game 1").click()
    expect(page.locator("#replay-line")).to_contain_text("wins")
    expect(page.locator("#replay-board .peg:not(.away)")).to_have_count(4)
    expect(page.locator("#chart-title")).to_be_hidden()


def test_on_a_small_board_the_pages_offer_only_what_it_can_do(serve, visit, tmp_path):
    Table(data_dir=tmp_path, seed=0)("position red=T20 green=; dice 3; pop").sim.close()
    page = visit(serve(ServedSimulator, tmp_path, config=configured(board="starter")))
    expect(page.locator("#warning")).to_contain_text("needs the classic board")
    page.get_by_label("Who plays blue").select_option("Expert computer")
    expect(page.locator("#no-expert")).to_contain_text("falls back on tips")
    expect(page.locator("#switches")).to_contain_text("Bump bonus")
    expect(page.locator("#switches")).not_to_contain_text("Two colours")
    page.get_by_role("tab", name="Bench").click()
    expect(page.locator("#matrix span")).to_have_count(16)
    page.get_by_role("tab", name="History").click()
    expect(page.locator("#games")).to_contain_text("classic board")
    page.get_by_role("button", name="Replay game 1").click()
    expect(page.locator("#replay-board .socket")).to_have_count(60)


def test_lights_as_built_are_beside_their_holes_and_stay_so_after_a_reload(sim, visit):
    def light_from_its_hole():
        light, hole = (page.locator(f"#board .{name}").first for name in ("hole-light", "socket"))
        boxes = [one.bounding_box() for one in (light, hole, page.locator("#board .edge"))]
        middles = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
        return dist(*middles[:2]) * sim.sim.config.layout.size / boxes[2]["width"]

    page = visit(sim)
    page.get_by_role("tab", name="Bench").click()
    assert light_from_its_hole() < 0.5
    page.get_by_label("Lights as built").check()
    page.reload()
    expect(page.locator("#board .window").first).to_be_visible()
    assert light_from_its_hole() == pytest.approx(11, abs=0.5)


def test_a_colour_joins_loses_a_peg_and_leaves_by_the_page_and_the_script_replays(sim, visit):
    page = visit(sim)
    page.on("dialog", lambda question: question.accept())
    sim.do("position red=T2 blue=T9")
    page.get_by_text("Someone leaves, joins or loses a peg").click()
    for button, pegs in (("Green joins", 12), ("Blue leaves", 8), ("Green lost a peg", 7)):
        page.get_by_role("tab", name="History").click()
        page.get_by_role("button", name="Replay game 1").click()
        expect(page.locator("#chart")).to_be_visible()
        page.keyboard.press("Escape")
        page.get_by_role("tab", name="Game").click()
        page.get_by_role("button", name=button).click()
        expect(
            page.locator("[data-hole]").and_(page.get_by_label(re.compile("^\\w+, \\w+ peg")))
        ).to_have_count(pegs)
    expect(page.locator("#magnet")).to_contain_text("A green peg is missing")
    expect(page.get_by_role("button", name="Blue joins")).to_be_visible()
    Table("gpio")(sim.get("/api/bench/script").text.replace(";", ","))("expect lost green")


def test_holding_the_space_bar_holds_the_dome(sim, visit):
    sim.do("position red=T8 green=; spill")
    page = visit(sim)
    page.keyboard.down("Space")
    expect(page.locator("#board")).to_have_class(re.compile("pressed"))
    began = sim.state["time_ms"]
    while sim.state["time_ms"] < began + 3100:
        page.keyboard.down("Space")
        page.wait_for_timeout(200)
    page.keyboard.up("Space")
    says(page, "put this game aside")


@pytest.mark.main
def test_a_wrong_move_is_lit_and_then_corrected(sim, visit):
    sim.do("position red=T2 green=; dice 3")
    page = visit(sim)
    page.locator("#dome").click()
    labelled(page, "T5", "empty, move here")
    expect(page.locator(".hole-light").nth(5)).to_have_attribute("opacity", "1.000")
    drag(page, "T2", middle(hole(page, "T4")))
    labelled(page, "T4", "red peg, take this peg out")
    says(page, "No peg belongs")
    assert "T2" in sim.state["pegs"]["red"]
    drag(page, "T4", middle(hole(page, "T5")))
    says(page, "Green: press the dome")
    assert "T5" in sim.state["pegs"]["red"]


def test_a_bump_takes_two_taps_on_a_phone(sim, visit):
    sim.do("position red=T2 green=T5; dice 3")
    page = visit(sim, viewport=PHONE, has_touch=True)
    page.locator("#dome").tap()
    labelled(page, "T5", "green peg, can be bumped")
    for name in ("T2", "T5"):
        hole(page, name).tap()
    expect(page.locator("#log li").first).to_contain_text("bumps Green HOME")


def test_several_pegs_can_lie_in_the_tray_and_come_back_in_any_order(sim, visit):
    page = visit(sim)
    tray = middle(page.locator(".tray"))
    for name in ("RH1", "GH1", "BH1"):
        drag(page, name, tray)
        expect(hole(page, name)).to_have_attribute("aria-label", re.compile("empty"))
    expect(page.locator("[data-tray]:visible")).to_have_count(3)
    for colour in ("green", "red", "blue"):
        page.get_by_label(f"A {colour} peg in the tray").click()
        hole(page, f"{colour[0].upper()}H1").click()
        labelled(page, f"{colour[0].upper()}H1", f"{colour} peg")
    says(page, "Press the dome to start")


def test_the_bench_is_folded_away_and_its_download_replays(sim, visit):
    page = visit(sim)
    expect(page.locator("#bench")).to_be_hidden()
    page.get_by_role("tab", name="Bench").click()
    for field, text in [("Position", "red=T2 green=T20"), ("Dice", "3"), ("Bounce", "2")]:
        page.get_by_label(field, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_label(field, exact=True)).not_to_be_focused()
    page.keyboard.press("Space")
    says(page, "Red popped a 3")
    page.get_by_role("switch", name="Power", exact=True).click()
    expect(page.locator("#headline")).to_have_text("The power is off")
    drag(page, "T2", middle(hole(page, "T5")))
    labelled(page, "T5", "red peg, move here")
    page.get_by_role("switch", name="Power", exact=True).click()
    says(page, "Green: press the dome")
    page.get_by_role("button", name="Closed").click()
    expect(page.locator("#matrix .jammed.closed")).to_have_text("T0")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download script").click()
    replayed = Table("gpio")(download.value.path().read_text().replace(";", ""))
    replayed("expect pegs red T5; expect turn green").sim.close()


def test_a_pulled_cable_is_a_warning_until_it_is_back(serve, visit):
    page = visit(serve(ServedSimulator, wiring="pico", speed=2))
    page.get_by_role("tab", name="Bench").click()
    page.get_by_label("Pico cable").click()
    expect(page.locator("#warning")).to_contain_text("Pico")
    page.get_by_label("Pico cable").click()
    expect(page.locator("#warning")).to_be_hidden()


def test_a_hostile_name_stays_text_everywhere(sim, visit):
    name = "<img src=x onerror=a()>"
    page = visit(sim)
    page.get_by_role("tab", name="Settings").click()
    page.get_by_label("Name for red").fill(name)
    page.get_by_label("Name for red").blur()
    expect(page.locator("#players")).to_contain_text(name)
    sim.do("position red=T27,RF2,RF3,RF4 green=; dice 1; auto on")
    expect(page.locator("#headline")).to_have_text(f"{name} wins!")
    page.get_by_role("tab", name="History").click()
    page.get_by_role("button", name="Replay game 1").click()
    for place in ("waiting", "log", "games", "replay-players", "replay-line"):
        expect(page.locator(f"#{place}")).to_contain_text(name)
    sim.post("/api/bench/leave")
    sim.do("auto on")
    expect(page.locator("#standings")).to_contain_text(name)
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize(
    "held",
    ["gate = new Promise(() => {})", "WebSocket = class { send() {} close() {} }"],
    ids=["before-the-kit", "before-the-table"],
)
def test_no_button_shows_until_it_would_work(board, visit, held):
    page = visit(board, script=held, ready="#headline")
    page.wait_for_timeout(500)
    assert page.get_by_role("button").count() == page.get_by_role("tab").count() == 0


def test_a_page_whose_feed_is_refused_still_has_its_tabs(board, visit):
    refused = """WebSocket = class {
        constructor() { setTimeout(() => this.onclose({ reason: "" })); }
        close() {}
    }"""
    page = visit(board, script=refused, ready="#warning")
    expect(page.get_by_role("tab", name="Upkeep")).to_be_visible()


@pytest.mark.main
def test_a_page_reconnects_by_itself_to_the_resumed_game(serve, visit, tmp_path):
    first = serve(ServedSimulator, tmp_path)
    first.do("position red=T2 green=T20; dice 3")
    page = visit(first, expected="WebSocket connection|ERR_CONNECTION")
    page.keyboard.press("Space")
    says(page, "Red popped a 3")
    first.stop()
    expect(page.locator("#warning")).to_contain_text("cannot be reached")
    serve(ServedSimulator, tmp_path, port=first.port)
    expect(page.locator("#warning")).to_be_hidden()
    drag(page, "T2", middle(hole(page, "T5")))
    says(page, "Green: press the dome")


def test_the_companion_gives_chances_and_a_hints_reason(board, visit):
    board.do("set hints on; position red=T2,T12 green=T5")
    page = visit(board)
    board.do("dice 3; pop; press; wait 80; release; wait 80; press; wait 80; release")
    expect(page.locator("#hint")).to_have_text(re.compile(r"\(T2 to T5\)\. It bumps green"))
    shares = page.locator(".chance:visible b").all_inner_texts()
    assert sum(int(share[:-1]) for share in shares) == 100


def test_reduced_motion_stills_the_pegs_and_every_colour_has_its_own_shape(sim, visit):
    page = visit(sim, reduced_motion="reduce")
    expect(page.locator(".peg").first).to_have_css("transition-duration", "0s")
    marks = page.locator("#board .peg-mark").evaluate_all(
        "all => all.map(m => m.getAttribute('d'))"
    )
    assert (len(marks), len(set(marks))) == (16, 4)


@pytest.mark.long
@pytest.mark.parametrize(
    ("path", "viewport", "scheme"),
    [("/", LAPTOP, "light"), ("/companion", PHONE, "dark")],
)
def test_no_panel_has_a_serious_axe_finding_or_spills_sideways(sim, visit, path, viewport, scheme):
    sim.do("position red=T2 green=T20; position red=T3 blue=T9 yellow=T20 green=")
    page = visit(sim, path, viewport=viewport, color_scheme=scheme, reduced_motion="reduce")
    is_accessible(page, "html", viewport)
    page.locator("details").evaluate_all("all => all.forEach((one) => (one.open = true))")
    for tab in page.get_by_role("tab").all()[:0:-1]:
        tab.click()
        if tab.inner_text() == "History":
            page.get_by_role("button", name="Replay game 1").click()
            expect(page.locator("#replay")).to_be_visible()
            is_accessible(page, "#replay", viewport)
            page.keyboard.press("Escape")
        is_accessible(page, ".panels", viewport)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_watch_page_follows_the_reeds_and_names_a_silent_expander(visit, serve, scheme):
    served = serve(ServedWatch, configured("sensors.kind = 'mcp23017'", "starter"))
    page = visit(served, viewport=PHONE, ready="#contacts", color_scheme=scheme)
    closed = page.locator("#contacts .closed b")
    expect(closed).to_have_text(["RH1", "RH2", "BH1", "BH2"])
    for pegs in ({2: 0}, {3: 0}):
        served.show(pegs)
    expect(closed).to_have_text(["T3"])
    expect(page.locator("#contacts .proven b")).to_have_text(["T2"])
    expect(page.locator("#headline")).to_have_text("2 of 17 seen to close")
    expect(page.locator(".hole-light:not([opacity='0']):not([opacity='0.000'])")).to_have_count(1)
    served.faulty.electronics.circuit.missing.add(0x21)
    served.show({3: 0})
    expect(page.get_by_role("alert")).to_contain_text("No answer from the expander at 0x21")
    is_accessible(page)
