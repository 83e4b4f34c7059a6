from binascii import b2a_base64
from random import Random

import pytest

from tests.pico.link import Link
from tests.pico.noise import sealed
from trouble_pi.show import milliamps

WHITE = b"\xff" * 291
DIM = bytes(Random(0).choices(range(40), k=291))


def lit(link):
    pixels = link.electronics.pixels
    return {at // 3 for at in range(len(pixels)) if pixels[at]}


def tell(link, *bodies):
    """Speak to the firmware as some other host might, and return what it says."""
    said = bytearray()
    link.usb.deliver = said.extend
    link.usb.to_pico += b"".join(map(sealed, bodies))
    link.wait(5, host=False)
    return [line[:-9] for line in bytes(said).split(b"\n") if line]


@pytest.mark.parametrize("order", ["GRB", "RGBW"])
def test_a_comet_circles_the_ring_before_any_host_has_spoken(order):
    link = Link(order)
    places = [lit(link.wait(125, host=False)) for _ in range(13)]
    assert {len(place) for place in places} == {3}
    assert set().union(*places) == set(range(85, 97))


def test_a_silent_host_gets_the_waiting_pattern_and_a_quiet_buzzer(link):
    link.show(DIM, 440).wait(20)
    assert link.electronics.tone == 440
    link.wait(2100, host=False)
    assert (len(lit(link)), link.electronics.tone) == (3, 0)


def test_a_host_that_stops_tidily_leaves_the_board_dark(link):
    link.show(DIM, 440).wait(20).driver.close()
    link.wait(5000, host=False)
    assert (lit(link), link.electronics.tone) == (set(), 0)


@pytest.mark.parametrize("order", ["GRB", "RGB", "BRG", "GBR", "GRBW", "BGRW"])
def test_the_pixels_get_their_own_colour_order(order):
    assert Link(order).connect().show(DIM).wait(20).chain.colours == DIM


def test_the_flashed_cap_holds_whatever_the_host_asks():
    link = Link(current_ma=800)
    tell(link, b"hello 2 7 3 6000 30", b"frame 1 0 " + b2a_base64(WHITE, newline=False))
    assert 750 < milliamps(link.chain.colours) <= 800


def test_the_host_can_lower_the_cap():
    link = Link()
    tell(link, b"hello 2 7 3 400 30", b"frame 1 0 " + b2a_base64(WHITE, newline=False))
    assert 350 < milliamps(link.chain.colours) <= 400


def test_a_frame_just_within_the_budget_is_not_touched(link):
    frame = b"\xff" * 70 + bytes([38]) + bytes(220)
    assert 1499.9 < milliamps(frame) <= 1500
    assert link.show(frame).wait(20).chain.colours == frame


def test_a_host_of_another_version_is_told_ours_and_no_more():
    assert tell(Link(), b"hello 3 7 new fields", b"ping 1") == [b"pico 2 7", b"waiting"]


def test_a_row_that_could_be_driven_high_is_no_row_to_the_simulated_pico():
    link = Link()
    source = link.pico.files["trouble/contacts.py"]
    link.pico.files["trouble/contacts.py"] = source.replace("Pin.OPEN_DRAIN", "Pin.OUT")
    with pytest.raises(AttributeError, match="value"):
        link.pico.reset()


def test_the_watchdog_waits_for_a_handshake():
    link = Link().wait(3000, host=False, board=False).wait(1, host=False)
    assert link.pico.resets == 1
    link.connect().wait(3000, host=False, board=False).wait(1, host=False)
    assert link.pico.resets == 2


def test_a_host_that_dies_in_the_middle_of_a_frame_does_not_freeze_the_board(link):
    link.show(DIM, 440).wait(20)
    link.usb.to_pico += b"frame 9 0 AAAA"
    link.wait(2100, host=False)
    assert (link.pico.resets, len(lit(link)), link.electronics.tone) == (2, 3, 0)


@pytest.mark.parametrize("typed", [b"AT\r", b"f", b"~\x00\x78\xf0~", b"x" * 5000])
def test_a_modem_probe_neither_stops_the_pattern_nor_spoils_the_handshake(typed):
    link = Link()
    link.usb.to_pico += typed
    assert lit(link.wait(130, host=False)) != lit(link.wait(130, host=False))
    link.connect()


def test_a_contact_seen_in_only_one_scan_is_not_believed(link):
    for gap in range(20, 30):
        link.tabletop.press(True)
        link.wait(2).tabletop.press(False)
        link.wait(gap)
    assert link.seen == []


@pytest.mark.parametrize("ms_before_the_wrap", [1, 50, 101, 150, 1700])
def test_ticks_wrap_unnoticed(ms_before_the_wrap):
    link = Link(first_tick=2**30 - ms_before_the_wrap).connect().show(DIM).tap(3000)
    down, up = link.seen
    assert up.at - down.at == pytest.approx(3000, abs=6)
    assert (link.chain.colours, link.pico.resets) == (DIM, 1)


def writes(link):
    """Collects what goes to the pixels, with whether the dome's change had been told by then."""
    seen, told, send, deliver = [], bytearray(), link.electronics.send_pixels, link.usb.deliver
    link.usb.deliver = lambda data: (told.extend(data), deliver(data))
    link.electronics.send_pixels = lambda wire: (seen.append((wire, b"change" in told)), send(wire))
    return seen


@pytest.mark.parametrize("phase", range(3))
@pytest.mark.parametrize("later", range(3))
def test_a_frame_never_holds_up_the_report_of_a_change_and_is_still_shown(link, phase, later):
    seen = writes(link.wait(20 + phase))
    link.tabletop.press(True)
    link.wait(later, host=False).show(DIM).wait(12, host=False)
    assert [told for _, told in seen] == [True]
    assert link.chain.colours == DIM


def test_a_frame_that_answers_a_change_takes_the_place_of_a_stale_one(link):
    seen = writes(link.wait(20))
    link.tabletop.press(True)
    link.show(bytes([1]) * 291).wait(5, host=False)
    assert link.driver.read(link.now + 10)
    link.show(DIM).wait(1, host=False)
    assert (len(seen), link.chain.colours) == (1, DIM)


def test_a_chattering_dome_does_not_stop_the_frames(link):
    seen = writes(link)
    for ms in range(600):
        link.tabletop.press(ms % 6 < 3)
        if ms % 20 == 0:
            link.show(bytes([1 + ms // 20]) * 291)
        link.wait(1)
    assert len(seen) >= 29


@pytest.mark.parametrize("phase", range(4))
def test_a_contact_that_closes_for_under_the_debounce_is_never_reported(link, phase):
    link.wait(phase).show(DIM).tap(3).wait(50)
    assert link.seen == []
    assert [reading.dome for reading in link.tap(8).wait(50).seen] == [True, False]


@pytest.mark.parametrize("order", ["GRB", "GRBW"])
def test_a_write_ends_soon_after_the_last_changed_pixel(order):
    link = Link(order).connect().show(DIM).wait(20)
    seen = writes(link)
    for pixel in (0, 7, 8, 50, 96):
        frame = DIM[: 3 * pixel] + b"\x50" + DIM[3 * pixel + 1 :]
        assert link.show(frame).wait(20).chain.colours == frame
        assert pixel < len(seen[-1][0]) / len(order) <= pixel + 8
        link.show(DIM).wait(20)


def test_an_upset_pixel_is_healed_while_only_others_change(link):
    link.show(DIM).wait(20).chain.go_dark()
    for level in range(10):
        link.show(bytes([level]) + DIM[1:]).wait(50)
    assert link.chain.colours[3:] == DIM[3:]
