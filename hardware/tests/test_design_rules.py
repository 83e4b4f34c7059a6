"""The KiCad files: their own rules, and whether each board is still its schematic's."""

import os
import re

import pcbnew
import pytest
from kit.circuits.design import Design
from kit.circuits.kicad import SOURCES
from kit.circuits.schematic import Schematic, children, place

from trouble_pi.common.errors import Problem
from trouble_pi.devices.pins import HEADER

KINDS = {
    "input": "INPUT",
    "output": "OUTPUT",
    "bidirectional": "BIDIR",
    "tri_state": "TRISTATE",
    "passive": "PASSIVE",
    "power_in": "PWRIN",
    "power_out": "PWROUT",
}


@pytest.fixture(scope="module")
def skidl(tmp_path_factory):
    """KiCad 6 cannot run its own ERC without a display."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("erc"))
        folder = os.environ.get("KICAD6_SYMBOL_DIR", "/usr/share/kicad/symbols")
        patch.setenv("KICAD6_SYMBOL_DIR", folder)
        import skidl

        skidl.set_default_tool(skidl.KICAD6)
        yield skidl


def erc_complaints(skidl, schematic):
    circuit, unused = skidl.Circuit(), set(map(place, children(schematic.root, "no_connect")))
    made = {}
    for symbol in schematic.symbols:
        pins = [skidl.Pin(num=p.number, func=skidl.Pin.types[KINDS[p.kind]]) for p in symbol.pins]
        part = skidl.Part(name="part", tool=skidl.SKIDL, pins=pins, circuit=circuit)
        made |= {pin: part.p[pin.number] for pin in symbol.pins}
    for pins in schematic.nets:
        net = circuit.NC if all(pin.at in unused for pin in pins) else skidl.Net(circuit=circuit)
        net += [made[pin] for pin in pins]
    circuit.ERC()
    return skidl.erc_logger.error.count + skidl.erc_logger.warning.count


def edited(sources, name, old, new):
    text = (sources / name).read_text()
    assert re.search(old, text)
    (sources / name).write_text(re.sub(old, new, text, count=1))
    return sources


def on_the_board(sources, change):
    board = pcbnew.LoadBoard(path := str(sources / "quadrant.kicad_pcb"))
    change(board)
    pcbnew.SaveBoard(path, board, True)
    return "\n".join(Design("quadrant", sources).mistakes())


def test_each_board_keeps_the_design_rules_and_is_its_schematic_part_for_part(design):
    assert design.mistakes() == []


@pytest.mark.parametrize("name", ["hub", "quadrant", "by-hand"])
def test_no_electrical_rule_is_broken(skidl, name):
    assert erc_complaints(skidl, Schematic(SOURCES / f"{name}.kicad_sch")) == 0


def test_two_outputs_on_one_wire_would_fail(skidl, sources):
    edited(sources, "quadrant.kicad_sch", '"PX5"', '"PX7"')
    assert erc_complaints(skidl, Schematic(sources / "quadrant.kicad_sch")) > 0


def test_a_short_on_the_board_would_fail(sources):
    def short(board):
        supply, output = map(board.FindFootprintByReference("LED1").FindPadByNumber, "12")
        track = pcbnew.PCB_TRACK(board)
        track.SetStart(supply.GetPosition())
        track.SetEnd(output.GetPosition())
        track.SetNet(supply.GetNet())
        board.Add(track)

    found = on_the_board(sources, short)
    assert "is not joined as it is drawn" in found and re.search("clearance|crossing", found)


def test_a_cut_track_would_fail(sources):
    def cut(board):
        for track in [one for one in board.GetTracks() if one.GetNetname() == "/PX5"]:
            board.Delete(track)

    found = on_the_board(sources, cut)
    assert "LED4's pin 2 is not joined" in found and "unconnected" in found


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Value" "330R"', '"Value" "470R"', "is not the same on the board"),
        ('label "ROW0"', 'label "ROW1"', "is not joined as it is drawn"),
        (r'\(rev "\w+"\)', '(rev "Z")', "different revisions"),
    ],
)
def test_a_schematic_that_was_changed_without_its_board_would_fail(sources, old, new, words):
    changed = Design("hub", edited(sources, "hub.kicad_sch", old, new))
    assert words in "\n".join(changed.mistakes())


@pytest.mark.parametrize("suffix", ["sch", "pcb"])
def test_a_file_from_a_later_kicad_is_refused_by_name(sources, suffix):
    edited(sources, f"hub.kicad_{suffix}", r"version \d+", "version 20240108")
    with pytest.raises(Problem, match=f"hub.kicad_{suffix} was not saved by KiCad 6"):
        Design("hub", sources)


def test_each_board_is_marked_with_its_revision_and_has_test_points_on_its_supply(design):
    texts = [
        one.GetShownText() for one in design.board.board.GetDrawings() if one.GetClass() == "PTEXT"
    ]
    assert any(f"rev {design.schematic.titled('rev')}" in text for text in texts)
    probed = [net for net in design.schematic.nets if any(p.ref.startswith("TP") for p in net)]
    assert {pin.name for net in probed for pin in net} >= {"+5V", "GND", "DIN"}


def test_our_own_symbols_agree_with_kicads(skidl, hub):
    header = skidl.Part("Connector", "Raspberry_Pi_2_3", dest=skidl.TEMPLATE)
    for pin in hub.schematic.parts["J5"].pins:
        assert pin.name == HEADER[int(pin.number) - 1]
        assert pin.name in header.p[pin.number].name.split("/")
    gates = skidl.Part("74xx", "74LS125", dest=skidl.TEMPLATE)
    for pin in hub.schematic.parts["U1"].pins:
        assert gates.p[pin.number].func == skidl.Pin.types[KINDS[pin.kind]]
