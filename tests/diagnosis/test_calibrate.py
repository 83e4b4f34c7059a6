import os
from contextlib import closing
from math import dist

import pytest

from tests.tables import CLASSIC, board_file, configured, played_on
from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.common.bits import each
from trouble_pi.common.errors import Problem
from trouble_pi.diagnosis import calibrate
from trouble_pi.diagnosis.dialogue import Ask, Dialogue
from trouble_pi.sim.maker import FaultyBoard, rewired
from trouble_pi.system import editing

REWIRED = rewired(CLASSIC, 7)
WIRING, ORDER = REWIRED.wiring, REWIRED.hardware.strip.order


def converse(job, *faults, built=None, build="gpio", slips=()):
    """`slips` has what the maker does instead, the nth time that a question is put."""
    faulty = FaultyBoard(built or CLASSIC, build, faults, lambda words: None)
    asked, usual, slips = [], faulty.maker.answer, dict(slips)

    def answer(question):
        asked.append(question)
        slip = slips.get((question, asked.count(question)))
        return slip(faulty.maker, lambda: usual(question)) if slip else usual(question)

    faulty.maker.answer = answer
    with closing(faulty.rig.power_on()) as devices:
        return job(Dialogue(devices, CLASSIC, faulty)), asked


def save(path, learnt):
    settings = calibrate.as_settings(learnt, learnt.wiring, learnt.hardware.strip.order)
    editing.save(path, settings | {"board.file": "classic"})
    return max(path.resolve().parent.glob("*.bak"))


def hold(maker, _):
    return maker.say(False)


def test_a_randomly_rewired_board_is_calibrated_and_then_plays(tmp_path, make_table):
    file = tmp_path / "config.toml"
    file.write_text('# Ours\n[rules]\nfirst = "roll-off"\n')
    flags = ["--sim", "--board", "classic", "--fault", "rewired:7", "--config", str(file)]
    assert main(["calibrate", *flags]) == 0
    learnt = config.load(file)
    assert (learnt.wiring, learnt.hardware.strip.order) == (WIRING, ORDER)
    assert CLASSIC.wiring != WIRING and ORDER != "GRB"

    table = played_on(make_table("gpio", REWIRED), learnt, "gpio")
    sim = table.sim
    table.play_until(lambda at: at.view.game and len(at.view.game.owners) >= 2)
    assert table.view.game.owners.items() <= sim.tabletop.pegs.items()
    assert sim.electronics.pixels == sim.controller.frame.pixels


@pytest.mark.parametrize("wiring", ["gpio", "pico"])
def test_a_board_named_on_the_command_line_is_saved_with_its_wiring(tmp_path, wiring):
    file = tmp_path / "config.toml"
    flags = ["--sim", "--wiring", wiring, "--fault", "rewired:2", "--config", str(file)]
    assert main(["calibrate", "--board", board_file("three"), *flags]) == 0
    assert config.load(file) == rewired(configured(board=board_file("three")), 2)
    assert main(["selftest", *flags]) == 0


@pytest.mark.parametrize("name", ["classic", "starter", board_file("small")])
def test_the_order_that_the_maker_is_told_is_the_order_of_the_holes(name):
    loaded = configured(board=name)
    track, finish, home = (
        [loaded.layout.holes[hole] for hole in each(holes)]
        for holes in (0b11, loaded.board.finish_holes[0], loaded.board.home_holes[0])
    )
    # Red's player sits at the bottom or the bottom left, so x - y grows to their right.
    assert [x - y for x, y in home] == sorted(x - y for x, y in home)
    entrance = loaded.layout.holes[loaded.board.track - 1]
    assert dist(entrance, finish[0]) < dist(entrance, finish[-1])
    assert track[0][0] * track[1][1] < track[0][1] * track[1][0]


def test_slips_are_refused_or_taken_back_on_the_pico_build():
    def used_hole_first(maker, usual):
        yield from maker.put([0])
        yield from usual()

    def two_pegs_first(maker, usual):
        yield from maker.put([30, 31])
        yield from usual()

    slips = {
        (Ask.COLOUR, 1): lambda maker, _: maker.count(4),
        (Ask.FIND_PIXEL, 3): lambda maker, _: maker.put([5]),
        (Ask.FIND_PIXEL, 4): hold,
        (Ask.NEXT_HOLE, 2): used_hole_first,
        (Ask.NEXT_HOLE, 3): two_pegs_first,
        (Ask.NEXT_HOLE, 4): lambda maker, _: maker.put([20]),
        (Ask.NEXT_HOLE, 5): hold,
    }
    learnt, _ = converse(calibrate.learn, build="pico", slips=slips)
    assert learnt == (CLASSIC.wiring, "GRB")


def test_a_ready_made_square_and_ring_take_a_few_answers_however_they_are_turned():
    down_and_up = [5 * x + (4 - y if x % 2 else y) for y in range(5) for x in range(5)]
    in_dome = [*(12 + n for n in down_and_up), *((5 - n) % 12 for n in range(12))]
    built = configured(f"wiring.dome = {in_dome}")
    learnt, asked = converse(lambda dialogue: calibrate.learn_die(dialogue, range(37)), built=built)
    assert learnt == in_dome and asked.count(Ask.DOME_ROW) <= 4


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("stuck-reed:T0", "row 1, column 0 is closed"),
        ("grounded-column:3", "a short from it to ground"),
        ("chain-break:0", "nothing lights"),
        ("chain-break:45", "only 8 of the 60 holes both lit and felt a peg"),
        ("dead-pixel:40", "38 pixels in the dome"),
    ],
)
def test_a_faulty_board_is_not_calibrated(fault, said, tmp_path, capsys):
    file = tmp_path / "config.toml"
    flags = ["--sim", "--board", "classic", "--fault", fault, "--config", str(file)]
    assert main(["calibrate", *flags]) == 2
    assert said in capsys.readouterr().err and not file.exists()


def test_a_calibration_that_the_maker_rejects_is_discarded():
    with pytest.raises(Problem, match="discarded"):
        converse(calibrate.learn, slips={(Ask.SEATS, 1): hold})


@pytest.mark.parametrize(
    "source",
    [
        b"# mine\n[light]\nbrightness = 35",
        b"# mine\nlight.brightness = 35\nwiring.reeds.t0 = [1, 0]\npixels.order = 'grb'\n",
        b"wiring.pixels.T0 = 45 # mine\npixels.bit0 = 128\n[light]\nbrightness = 35\n",
        b"# mine\nlight = {brightness = 35}\nwiring = {reeds = {T0 = [1, 0]}}\n",
        b"[Wiring.Reeds]\nt0 = [1, 0] # mine\n[light]\nbrightness = 35\n[Wiring.Pixels]\n",
        b"\xef\xbb\xbf# mine\r\n[LIGHT]\r\nBrightness = 35\r\n[sound]\r\nmute = True\r\n",
        "# mine\n[light]\nbrightness = 35\n[pixels]\norder = “GRB”\n".encode("utf-16"),
        b"# mine\n[board]\ncolours = ['green', 'red', 'yellow', 'blue']\n[light]\nbrightness = 35",
        (
            "# mine\n"
            + config.template(CLASSIC.keys).replace("# brightness = 60", "brightness = 35")
        ).encode(),
    ],
    ids=range(9),
)
def test_saving_keeps_comments_other_keys_and_a_backup(source, tmp_path):
    file = tmp_path / "config.toml"
    file.write_bytes(source)
    before = config.load(file, "classic")
    backup = save(file, before.wired(WIRING, ORDER))
    after = config.load(file)
    assert (after.wiring, after.hardware.strip.order) == (WIRING, ORDER)
    assert after.settings == before.settings and after.settings.brightness == 35
    assert "# mine" in file.read_text() and backup.read_bytes() == source
    save(file, before)
    assert config.load(file) == before


def test_saving_again_keeps_the_first_backup_the_mode_and_a_link(tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "config.toml"
    real.write_text("# mine\n")
    real.chmod(0o640)
    link.symlink_to(real)
    first, second = save(link, REWIRED), save(link, CLASSIC)
    assert first.read_text() == "# mine\n" and config.load(second).wiring == WIRING
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert config.load(link) == CLASSIC


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "config.toml"
    file.write_text("# mine\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="No space"):
        save(file, REWIRED)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "# mine\n"


def test_a_file_that_cannot_be_written_is_refused_before_the_work(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["calibrate", "--sim", "--config", str(tmp_path / "file/config.toml")]) == 2
    printed = capsys.readouterr()
    assert "cannot write" in printed.err and not printed.out
