import os
import shutil
from collections import defaultdict

import pcbnew
import pytest
from kit.circuits import parts
from kit.circuits.circuit import SUPPLY, Track
from kit.copper import pcb
from kit.copper.readback import Routed

SYMBOLS = {
    parts.PIXEL: "LED:WS2812B",
    parts.REED: "Switch:SW_Reed",
    parts.DIODE: "Diode:1N4148W",
    parts.DECOUPLER: "Device:C",
    parts.R_330: "Device:R",
    parts.R_1K: "Device:R",
    parts.R_10K: "Device:R",
    parts.SHIFTER: "74xx:74LS125",
    parts.MOSFET: "Device:Q_PMOS_GDS",
    parts.TRANSISTOR: "Transistor_BJT:MMBT3904",
    parts.LAMP: "Device:LED",
    parts.MAIN_FUSE: "Device:Polyfuse",
    parts.BRANCH_FUSE: "Device:Polyfuse",
    parts.BULK: "Device:C_Polarized",
    parts.SWITCH: "Switch:SW_Push",
    parts.BUZZER: "Device:Buzzer",
    parts.TERMINAL: "Connector:Screw_Terminal_01x02",
    parts.RIBBON: "Connector_Generic:Conn_02x08_Odd_Even",
    parts.PI: "Connector:Raspberry_Pi_2_3",
    parts.PICO: "Connector_Generic:Conn_02x20_Counter_Clockwise",
}


@pytest.fixture(scope="module")
def skidl(tmp_path_factory):
    """KiCad 6 cannot run its own ERC without a display. SKiDL runs one on KiCad's symbols."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("erc"))
        folder = os.environ.get("KICAD6_SYMBOL_DIR", "/usr/share/kicad/symbols")
        patch.setenv("KICAD6_SYMBOL_DIR", folder)
        import skidl

        skidl.set_default_tool(skidl.KICAD6)
        yield skidl


def erc_complaints(skidl, board):
    """Errors and warnings, for the netlist that the board's copper makes."""
    circuit = skidl.Circuit()
    symbols = {kind.name: symbol.split(":") for kind, symbol in SYMBOLS.items()}
    islands = defaultdict(list)
    for ref, fitted in board.parts.items():
        part = skidl.Part(*symbols[fitted.value], ref=ref, circuit=circuit)
        for number in {pad.number for pad in fitted.pads}:
            islands[board.island(fitted.pad(number))].append(part.p[number])
    inlets = [("Q1", 3), ("J7", 2), ("J5", 1)] if "J7" in board.parts else [("J1", 1), ("J1", 2)]
    powered = {board.island(board.parts[ref].pad(number)) for ref, number in inlets}
    for island, pins in islands.items():
        spare = pins[0].part.ref in ("J4", "J5", "J6") or pins[0].func == skidl.Pin.types.TRISTATE
        if len(pins) == 1 and spare:
            circuit.NC += pins[0]
            continue
        net = skidl.Net(circuit=circuit)
        net += pins
        if island in powered:
            source = skidl.Pin(num=1, func=skidl.Pin.types.PWROUT)
            net += skidl.Part(name="supply", tool=skidl.SKIDL, pins=[source], circuit=circuit).p[1]
    circuit.ERC()
    return skidl.erc_logger.error.count + skidl.erc_logger.warning.count


@pytest.fixture
def spoiled(out, tmp_path):
    """A copy of the quadrant, changed by a function."""

    def spoil(change):
        for suffix in ("pro", "pcb"):
            path = shutil.copy(out / f"boards/quadrant.kicad_{suffix}", tmp_path)
        copy = pcbnew.LoadBoard(path)
        change(copy)
        pcbnew.SaveBoard(path, copy, True)
        return Routed(path)

    return spoil


def test_no_design_rule_is_broken_and_no_pad_unconnected(board):
    assert board.violations() == []


def test_no_electrical_rule_is_broken(skidl, board):
    assert erc_complaints(skidl, board) == 0


def test_a_planted_short_fails_both_checks(skidl, quadrant, spoiled):
    supply, output = (quadrant.parts["LED1"].pad(n) for n in (1, 2))
    shorted = spoiled(lambda copy: pcb.lay(copy, Track(SUPPLY, (supply.at, output.at), 0.25)))
    assert any("clearance" in found or "crossing" in found for found in shorted.violations())
    assert shorted.island(supply) == shorted.island(output)
    assert erc_complaints(skidl, shorted) > 0


def test_a_cut_track_fails_both_checks(skidl, spoiled):
    def cut(copy):
        for track in list(copy.GetTracks()):
            if track.GetNetname() == "PX5":
                copy.Delete(track)

    broken = spoiled(cut)
    assert any("unconnected" in found for found in broken.violations())
    assert erc_complaints(skidl, broken) > 0


@pytest.mark.parametrize(
    "kind",
    [parts.PIXEL, parts.DIODE, parts.LAMP, parts.MOSFET, parts.TRANSISTOR, parts.PI],
    ids=lambda kind: kind.name,
)
def test_pin_names_agree_with_kicads_symbols(skidl, kind):
    symbol = skidl.Part(*SYMBOLS[kind].split(":"), dest=skidl.TEMPLATE)
    for number, name in enumerate(kind.pins, start=1):
        assert name in symbol.p[number].name.split("/")
