"""Each kind of die says all that the first one does: on itself, or else on the holes."""

from itertools import combinations

import pytest
from msgspec import structs

from tests.tables import configured
from trouble_pi.show import Lights
from trouble_pi.show.displays import _PICTURES
from trouble_pi.view import Offer, OfferKind

PLAIN = {
    "jewel": "die.kind = 'jewel'",
    "ring": "die.kind = 'ring'; die.pixels = 16",
    "stick": "die.kind = 'ring'; die.pixels = 6; die.shape = 'stick'",
}
CLEARED = "position red=T1 blue=T5; move T1 RH2; move T5 BH2;"


@pytest.fixture(params=PLAIN)
def plain(request, make_table):
    return make_table("gpio", configured(PLAIN[request.param], "starter"))


def lit_on_die(table):
    return sum(max(pixel) > 12 for pixel in table.state["dome_pixels"])


def brightest(table, ms=2000):
    """Each hole's brightest colour over a while."""
    seen = [table("wait 50").state["pixels"] for _ in range(ms // 50)]
    return {hole: max((frame[hole] for frame in seen), key=sum) for hole in seen[0]}


def amber(pixels):
    return {
        hole
        for hole, (red, green, blue) in pixels.items()
        if red > 5 and 6 * green > red > 3 * green and not blue
    }


@pytest.mark.parametrize("roll", range(1, 7))
def test_a_roll_lights_that_many(plain, roll):
    assert lit_on_die(plain(f"position red=T0 blue=; dice {roll}; pop; wait 300")) == roll


def test_the_light_that_asks_for_a_pop_never_rests(plain):
    plain("position red=T0 blue=; wait 500")
    frames = [plain("wait 300").state["dome_pixels"] for _ in range(5)]
    lit = [[n for n, pixel in enumerate(frame) if any(pixel)] for frame in frames]
    assert all(len(one) == 1 for one in lit) and len({one[0] for one in lit}) == 5


@pytest.mark.parametrize(("turn", "lane", "other"), [("red", "RF", "BF"), ("blue", "BF", "RF")])
def test_the_lane_of_whoever_pops_glows(plain, turn, lane, other):
    pixels = brightest(plain(f"position red=T1 blue=T5 turn={turn}; wait 2000"))
    assert max(pixels[lane + "1"]) > 15 and not any(pixels[other + "1"])


def test_each_offer_has_its_own_holes(plain):
    assert amber(brightest(plain(CLEARED + "hold 3200"), 900)) == {"RH1", "RH2", "BH1", "BH2"}
    plain("wait 5000; position red=T1 blue=; stick T6 closed; wait 700; hold 3200")
    assert "T6" in amber(brightest(plain, 900))


def test_an_offer_that_takes_a_peg_is_one_amber_hole_and_leaves_the_die_as_it_was(plain):
    plain("position red=T1,T2 blue= turn=blue; lift BH; lift BH; dice 6; pop; hold 3200")
    assert plain.state["offer"] == "lost-peg"
    assert amber(brightest(plain, 900)) == {"BF2"} and lit_on_die(plain) == 6


def test_a_setting_is_counted_on_the_die_and_along_the_track(plain):
    plain("move RH1 T1; pop; pop; wait 300")
    assert plain.state["rules"] == "hasbro" and lit_on_die(plain) == 3
    assert [n for n in range(8) if max(plain.state["pixels"][f"T{n}"]) > 20] == [0, 1, 2]


def test_the_holes_signs_never_outshine_a_destination(plain):
    pixels = brightest(
        plain("rules power-die; position red=T0 blue=T5; dice 2+again; pop; wait 900")
    )
    assert {hole for hole in pixels if sum(pixels[hole]) > sum(pixels["T2"]) / 2} == {"T0", "T2"}
    assert pixels["T6"][2] > 5


def test_the_panel_draws_every_picture_differently_and_keeps_its_edge_for_the_ring():
    die = configured("die.kind = 'matrix8'").die
    edge = {n for n in range(64) if n // 8 in (0, 7) or n % 8 in (0, 7)}
    assert sorted(die.ring) == sorted(edge)
    steps = zip(die.ring, (*die.ring[1:], die.ring[0]), strict=True)
    assert all(abs(here - there) in (1, 8) for here, there in steps)
    for one, other in combinations(_PICTURES, 2):
        assert die.picture(one) != die.picture(other) or _PICTURES[one] == _PICTURES[other]
    assert all(not edge & {*die.picture(name)} for name in _PICTURES if "dots" not in name)
    assert [len(die.picture(f"dots{n}")) for n in range(1, 7)] == [4, 8, 12, 16, 20, 24]


def drawn(table, now, warning=False, **changes):
    """The holes of a frame of the table's view, with what no script can bring about."""
    built = table.sim.config
    lights = Lights(0, built.board, built.layout, built.die, built.look)
    lights.warning = warning
    pixels = lights.frame(now, structs.replace(table.view, **changes)).pixels
    return {name: pixels[3 * n : 3 * n + 3] for n, name in enumerate(built.board.names)}


def test_shutting_down_is_the_track_in_amber_and_a_warning_is_the_starts(plain):
    assert amber(drawn(plain, 400, offer=Offer(OfferKind.SHUT_DOWN))) == {f"T{n}" for n in range(8)}
    assert amber(drawn(plain, 500, warning=True)) == {"T0", "T4"}


def test_a_computers_start_is_white_while_setting_up(plain):
    pixels = plain("seat blue tips; wait 100").state["pixels"]
    assert min(pixels["T4"]) > 5 and not any(pixels["T0"])


def test_a_shield_turns_the_players_lane_ice_blue(plain):
    plain("rules power-die; position red=T0 blue=T5; dice 2+shield; pop; wait 1500")
    pixels = plain.state["pixels"]
    assert pixels["RF2"][2] > pixels["RF2"][0] > 0 and not any(pixels["BF2"])


def test_a_roll_with_no_move_turns_dim_white(plain):
    dome = plain("position red= blue=; dice 4; pop; wait 1200").state["dome_pixels"]
    lit = [pixel for pixel in dome if any(pixel)]
    assert len(lit) == 4 and all(red == green == blue < 20 for red, green, blue in lit)
