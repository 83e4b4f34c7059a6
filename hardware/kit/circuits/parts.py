"""The electronic parts: what to buy, its footprint, and what each pin does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    name: str
    maker: str
    number: str
    footprint: str
    pins: tuple[str, ...]  # from pin 1
    height: float
    price: float  # US dollars each, estimated
    pack: int = 1  # the least that a distributor sells
    lcsc: str = ""  # parts with a stock code are the ones that an assembly service fits

    def pad(self, pin: str) -> list[str]:
        pads = [str(n) for n, name in enumerate(self.pins, start=1) if name == pin]
        if not pads:
            raise KeyError(f"{self.name} has no pin {pin}")
        return pads


def _pins(names: str) -> tuple[str, ...]:
    return tuple(names.split())


_TWO = _pins("1 2")


def _resistor(value: str, code: str, lcsc: str) -> Kind:
    footprint = "Resistor_SMD:R_0805_2012Metric"
    return Kind(value, "Uni-Royal", f"0805W8F{code}T5E", footprint, _TWO, 0.6, 0.003, 100, lcsc)


# fmt: off
PIXEL = Kind(
    "WS2812B", "Worldsemi", "WS2812B-B/W", "LED_SMD:LED_WS2812B_PLCC4_5.0x5.0mm_P3.2mm",
    _pins("VDD DOUT VSS DIN"), 1.65, 0.08, 5, "C114586")
REED = Kind(
    "Reed 10-15 AT", "Littelfuse", "MDSR-10-10-15", "kit:Reed_MDSR-10_Flat", _TWO, 1.8, 0.55)
DIODE = Kind(
    "1N4148W", "Semtech Electronics", "1N4148W", "Diode_SMD:D_SOD-123",
    _pins("K A"), 1.35, 0.01, 50, "C81598")
DECOUPLER = Kind(
    "100nF", "Yageo", "CC0603KRX7R9BB104", "Capacitor_SMD:C_0603_1608Metric",
    _TWO, 0.9, 0.003, 100, "C14663")
R_330 = _resistor("330R", "3300", "C17630")
R_1K = _resistor("1k", "1001", "C17513")
R_10K = _resistor("10k", "1002", "C17414")
SHIFTER = Kind(
    "74AHCT125", "Texas Instruments", "SN74AHCT125DR", "Package_SO:SOIC-14_3.9x8.7mm_P1.27mm",
    _pins("1OE 1A 1Y 2OE 2A 2Y GND 3Y 3A 3OE 4Y 4A 4OE VCC"), 1.75, 0.40, 1, "C155176")
MOSFET = Kind(
    "AOD4185", "Alpha & Omega", "AOD4185", "Package_TO_SOT_SMD:TO-252-2",
    _pins("G D S"), 2.4, 0.35, 1, "C400894")
TRANSISTOR = Kind(
    "MMBT3904", "Jiangsu Changjing", "MMBT3904", "Package_TO_SOT_SMD:SOT-23",
    _pins("B E C"), 1.2, 0.01, 50, "C20526")
LAMP = Kind(
    "Green LED", "Hubei Kento", "KT-0805G", "LED_SMD:LED_0805_2012Metric",
    _pins("K A"), 1.1, 0.015, 20, "C2297")
MAIN_FUSE = Kind(
    "PTC 2A", "Littelfuse", "1812L200THPR", "Fuse:Fuse_1812_4532Metric",
    _TWO, 1.5, 0.30, 5, "C207074")
BRANCH_FUSE = Kind(
    "PTC 1.1A", "Littelfuse", "1812L110/16DR", "Fuse:Fuse_1812_4532Metric",
    _TWO, 1.5, 0.15, 5, "C142746")
BULK = Kind(
    "1000uF 10V", "Panasonic", "EEU-FR1A102", "Capacitor_THT:CP_Radial_D10.0mm_P5.00mm",
    _pins("+ -"), 17.5, 0.60)
SWITCH = Kind(
    "Dome switch", "Omron", "B3F-1000", "Button_Switch_THT:SW_PUSH_6mm_H4.3mm", _TWO, 4.3, 0.30)
BUZZER = Kind(
    "Piezo", "TDK", "PS1240P02BT", "Buzzer_Beeper:Buzzer_TDK_PS1240P02BT_D12.2mm_H6.5mm",
    _TWO, 6.5, 0.60)
TERMINAL = Kind(
    "5V terminal", "Phoenix Contact", "1715721",
    "TerminalBlock_Phoenix:TerminalBlock_Phoenix_MKDS-1,5-2-5.08_1x02_P5.08mm_Horizontal",
    _pins("+ -"), 14.0, 1.20)

# Supply pins mirror each other, so a ribbon crimped end for end still powers its quadrant the
# right way round and never puts 5 V on a row or column. Heights include the plug.
RIBBON = Kind(
    "16-way header", "On Shore Technology", "302-S161",
    "Connector_IDC:IDC-Header_2x08_P2.54mm_Vertical",
    _pins("GND 5V DIN ROW_A C0 C1 C2 C3 C4 C5 C6 C7 ROW_B DOUT 5V GND"), 16.0, 0.40)
PI = Kind(
    "Pi header", "On Shore Technology", "302-S401",
    "Connector_IDC:IDC-Header_2x20_P2.54mm_Vertical",
    _pins("""3V3 5V GPIO2 5V GPIO3 GND GPIO4 GPIO14 GND GPIO15 GPIO17 GPIO18 GPIO27 GND
        GPIO22 GPIO23 3V3 GPIO24 GPIO10 GND GPIO9 GPIO25 GPIO11 GPIO8 GND GPIO7 GPIO0 GPIO1
        GPIO5 GND GPIO6 GPIO12 GPIO13 GND GPIO19 GPIO16 GPIO26 GPIO20 GND GPIO21"""), 16.0, 0.70)
PICO = Kind(
    "Pico sockets", "Sullins", "PPTC201LFBN-RC (a pair)", "kit:Pico_Sockets",
    _pins("""GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15
        GP16 GP17 GND GP18 GP19 GP20 GP21 GND GP22 RUN GP26 GP27 AGND GP28 VREF 3V3 3V3_EN GND
        VSYS VBUS"""), 16.0, 2.40)
# fmt: on
