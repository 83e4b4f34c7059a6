import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.common import text
from trouble_pi.common.errors import Problem

KEYS = config.load().keys
TYPED = """\
# Café rules
[rules]
edition = "hasbro"
two_colours = true
finish = "easy"

[board]
colours = ["red", "green", "yellow", "blue"]

[colours]
red = "#ff8000"

[seats]
green = "tips"

[light]
brightness = 35
"""
ALL_SET = re.sub(r"(?m)^# (\w+ = )", r"\1", config.template(KEYS))


def load(tmp_path, data):
    (path := tmp_path / "config.toml").write_bytes(data)
    return config.load(path)


def test_a_file_sets_what_it_names(tmp_path):
    loaded = load(tmp_path, TYPED.encode())
    assert str(loaded.settings.rules) == "hasbro finish=easy two_colours=true"
    assert loaded.settings.players == ("person", "tips", "person", "person")
    assert loaded.settings.board.names[32] == "GF1"
    assert (loaded.look.colours["red"], loaded.settings.brightness) == ((255, 128, 0), 35)


@pytest.mark.parametrize(
    "data",
    [
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        f"\ufeff{TYPED}".encode("utf-16-be"),
        TYPED.encode("cp1252"),
        TYPED.replace("\n", "\r\n").encode(),
        TYPED.replace("\n", "\r").encode(),
        TYPED.upper().encode(),
        TYPED.replace("colour", "color").replace("two_", "two-").encode(),
        TYPED.replace('"hasbro"', "“hasbro”").replace(" = ", "\u00a0= ").encode(),
        TYPED.replace("35", '"35"').encode(),
    ],
)
def test_it_reads_the_same_however_it_was_saved_or_typed(tmp_path, data):
    assert load(tmp_path, data) == config.parse(TYPED, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("typed", ["", "# Zoë\npop\n", "# 5 €\n", 'name = "½ × ¼"', "# “x”\npop\n"])
def test_a_short_file_is_not_garbled(tmp_path, typed, encoding):
    (path := tmp_path / "short.toml").write_bytes(typed.encode(encoding))
    assert text.read(path, 100) == typed


@pytest.mark.parametrize(
    "data", [TYPED.encode("utf-16-be"), "a = 1".encode("utf-16-le"), bytes(99)]
)
def test_utf_16_without_its_mark_and_a_wiped_file_are_refused_plainly(tmp_path, data):
    with pytest.raises(Problem, match=r"config\.toml: this is not plain text. Save it as UTF-8"):
        load(tmp_path, data)


def test_the_printed_file_changes_nothing_even_with_every_line_uncommented(capsys):
    assert main(["config"]) == 0
    assert config.parse(capsys.readouterr().out, "") == config.load()
    loaded = config.parse(ALL_SET, "")
    assert loaded.settings.rules == config.load().settings.rules
    assert (loaded.hardware, loaded.wiring, loaded.look) == tuple(
        getattr(config.load(), part) for part in ("hardware", "wiring", "look")
    )
    assert len(re.findall(r"(?m)^\w+ = ", ALL_SET)) == len(KEYS)


@pytest.mark.parametrize("board", ["classic", "tiles"])
def test_the_printed_file_names_the_build_that_it_was_printed_for(capsys, board):
    assert main(["config", "--board", board]) == 0
    assert config.parse(capsys.readouterr().out) == config.load(board=board)


def test_a_ports_name_keeps_its_case():
    assert config.parse('[board]\nport = "/dev/ttyACM0"', "").hardware.port == "/dev/ttyACM0"


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ('["Trouble.AttLocal.NET.", " pi "]', ("trouble.attlocal.net", "pi")),
        ('"trouble.speedport.ip"', ("trouble.speedport.ip",)),
        ('"one.box, two.box"', ("one.box", "two.box")),
        ('["HTTP://trouble.box.:8080/companion?a=1", "pi.box:80"]', ("trouble.box", "pi.box")),
        ('["küche.box"]', ("xn--kche-0ra.box",)),
        ('""', ()),
    ],
)
def test_the_companions_names_are_read_as_a_browser_would_send_them(typed, names):
    assert config.parse(f"[companion]\nnames = {typed}").companion_names == names


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("[light]\nbrightnes = 3", "light.brightnes is not a setting; did you mean brightness"),
        ("[rules]\npegs = 2", "rules.pegs is not a setting; `trouble-pi config` shows"),
        ("[rules]\njumps = true", "rules.jumps is not a setting; `trouble-pi config` shows"),
        ('[board]\nfile = "nowhere"', "board.file: there is no board"),
        ("mute = true", r"did you mean mute under \[sound\]"),
        ("[lights]\nbrightness = 3", r"use \[light\]"),
        ("[light]\nbrightness = 300", "light.brightness cannot be 300; use a whole number from 1"),
        ("[light]\ngamma = nan", "light.gamma cannot be"),
        ("[light]\nbrightness = 3\nBrightness = 4", "set twice"),
        ("[rules]\nedition = hasbro", "line 2.*'edition = hasbro'.*quotes"),
        ('[rules]\nedition = "ludo"', "rules.edition: 'ludo' is not an edition; use classic"),
        ('[rules]\nfinish = "soon"', 'rules.finish cannot be "soon"; use one of "exact"'),
        ("[pins]\nrows = [4, 5, 6, 12, 13, 19, 20]", "pins.rows has 7 pins; the matrix needs 8"),
        ("[pins]\ndome = 18", "pins.dome and pins.buzzer both have pin 18; give each"),
        ("[pins]\ndome = 8", "pins.dome has pin 8, which SPI takes"),
        ("[pins]\npixels = 2", "pixels need pin 10"),
        ('[board]\nxx = ["T99"]', "board.xx must be on the track, T0 to T27"),
        ('[board]\nwarps = [["T1", "T3"]]', "board.warps must join holes that are at least seven"),
        ('[board]\ncolours = ["red"]', "board.colours must name"),
        ("[wiring.pixels]\nT0 = 0", "wiring.pixels.T0 and wiring.dome both have pixel 0"),
        ('[colours]\nred = "pink"', "colours.red cannot be .*#ff8000"),
        ('[companion]\nnames = ["*.box"]', r'companion.names cannot have "\*.box"; use a list'),
        ('[companion]\nnames = ["my board"]', 'companion.names cannot have "my board"'),
        ("[companion]\nnames = [3]", r"companion.names cannot be \[3\]; use a list of names"),
        ("a = " + "[\n" * 5000, "too deeply nested"),
        ("a." * 30_000 + "a = 1", "line 1 is over the limit of 2,000"),
        ("#" * 70_000, "over the limit of 64 KiB"),
    ],
    ids=lambda typed: typed[:30],
)
def test_a_mistake_names_the_file_the_key_and_the_cure(tmp_path, source, complaint):
    with pytest.raises(Problem, match=rf"config\.toml.*{complaint}"):
        load(tmp_path, source.encode())


def test_a_missing_file_is_a_plain_error(capsys, tmp_path):
    assert main(["config", "--check", str(tmp_path / "nope.toml")]) == 2
    assert "nope.toml: No such file" in capsys.readouterr().err


SECTIONS = sorted({name.rpartition(".")[0] for name in KEYS})
SOME_KEYS = [name for name in KEYS if name.count(".") == 1 or name.endswith("1")]
SCALARS = ["true", "-1", "0", "7", "1e999", "9" * 30, '""', '"T3"', '"red"', "2020-01-01", "{a=1}"]
values = st.recursive(
    st.sampled_from(SCALARS), lambda inner: st.lists(inner).map(lambda v: f"[{','.join(v)}]")
)
lines = st.tuples(st.sampled_from([*SOME_KEYS, *SECTIONS]), values).map(" = ".join)


@settings(max_examples=400)
@given(st.lists(lines, max_size=3).map(lambda some: "\n".join(some).encode()) | st.binary())
def test_any_file_gives_a_configuration_or_a_plain_error(tmp_path, data):
    try:
        assert isinstance(load(tmp_path, data), config.Config)
    except Problem as problem:
        assert "config.toml: " in str(problem)
