import stat
import sys
from concurrent.futures import Executor, Future

import pytest

from tests.tables import configured
from trouble_pi.common import workers
from trouble_pi.common.errors import Problem
from trouble_pi.service.commands import Resume

CUT = ";power off;power on;wait 500;"
FACTS = ("phase", "turn", "die", "pegs", "moves", "cues", "places", "shield", "commitment")


def facts(table):
    return {key: table.state[key] for key in FACTS}


class Held(Executor):
    """A disk that finishes a flush only when told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, job):
        self.jobs.append((future := Future(), job))
        return future

    def finish(self):
        while self.jobs:
            workers.fulfil(*self.jobs.pop(0))


@pytest.fixture
def slow(make_table):
    held = Held()
    table = make_table("gpio", worker=lambda name: held if name == "journal" else workers.Inline())
    table.disk = held
    yield table
    table.sim.power_off()


@pytest.mark.long
@pytest.mark.parametrize("rules", ["classic", "power-die play_on=true"])
def test_a_cut_at_every_point_of_a_game_returns_to_the_same_turn_and_roll(table, rules):
    def cut(_):
        view, before = table.view, facts(table)
        if view.phase not in ("setup", "over"):
            assert facts(table(CUT)) == before
        return view.phase == "over" or (view.game and view.game.pops > 70)

    table(f"rules {rules}").play_until(cut)


@pytest.mark.parametrize("seed", range(6))
def test_pulling_the_plug_on_a_tumbling_die_does_not_change_the_roll(make_table, seed):
    patient = make_table(seed=seed)("position red=T1 blue=;pop")
    sly = make_table(seed=seed)("position red=T1 blue=;wait 77;press;wait 300;release" + CUT)
    assert facts(sly) == facts(patient)


def test_a_face_waits_for_its_flush_while_the_lights_and_scan_go_on(slow):
    slow("position red=T1 blue=T9;dice 3;press;wait 80;release;wait 1500;expect phase rolling")
    writes = slow.sim.electronics.chain.writes
    slow("lift T9;wait 500;expect cue restore T9;place T9")
    # Of 30 frames, a few of the slowly spinning die are the same as the last, and are not sent.
    assert slow.sim.electronics.chain.writes - writes >= 25
    for _ in range(2):
        slow.disk.finish()
        slow("wait 20")
    slow("expect die 3")


def test_a_disk_that_never_answers_does_not_stop_the_game(slow):
    assert "not answering" in slow("position red=T1 blue=;dice 3;pop;expect die 3").state["warning"]


def test_a_move_put_back_in_the_dark_is_withdrawn(table):
    table("position red=T1 blue=;dice 3;pop;move T1 T4;power off;move T4 T1;power on;wait 500")
    table("expect phase move;expect die 3")


def test_an_undo_is_still_guided_after_a_cut(table):
    table("position red=T1 blue=;dice 3;pop;move T1 T4;undo" + CUT + "expect cue restore T1")


def test_an_entry_that_bumps_in_the_dark_needs_to_be_seen(table):
    table("rules hasbro;position red= blue= green=T7;dice 1;pop;power off;move BH1 GH4;power on")
    table("wait 500;expect pegs blue none")


@pytest.mark.parametrize(
    "lines",
    [
        "position red=T1 blue=T9;power off;move T1 RH4;move T9 BH4",
        "position red= blue=;dice 6;pop;move RH1 T0;power off;move T0 RH1",
    ],
)
def test_next_weeks_game_night_starts_with_two_presses(table, lines):
    table(lines + ";power on;wait 60000;expect offer leave;pop;expect phase setup")
    table("pop;expect phase roll-off")


def test_putting_the_pegs_back_instead_goes_on_with_the_old_game(table):
    table("position red=T1 blue=T9;power off;move T1 RH4;move T9 BH4;power on;wait 500")
    table("move RH4 T1;move BH4 T9;expect offer none;dice 2;pop;expect cue destination T3")


def test_a_game_that_was_left_stays_left_but_can_be_resumed(stored):
    before = facts(stored("position red=T1 blue=T9;dice 3;pop"))
    stored("leave" + CUT + "expect phase setup")
    record = stored.sim.journal.ask(lambda archive: archive.record(1)).result()
    stored.sim.command(Resume(record))
    assert facts(stored(CUT)) == before


def test_a_record_keeps_its_own_rules_whatever_the_configuration_becomes(stored, make_table):
    stored("rules warp;position red=T4 blue=;dice 2;pop").close()
    other = configured("rules.edition = 'hasbro'; board.warps = [['T5', 'T19']]")
    make_table(config=other, data_dir=stored.folder)("expect cue destination T20")


def test_choices_last_over_a_restart_until_the_configuration_changes_that_key(stored, make_table):
    stored("rules warp;set brightness 20;seat blue tips").close()
    settings = make_table(config=configured(brightness=90), data_dir=stored.folder).view.settings
    assert (settings.edition, settings.players[1], settings.brightness) == ("warp", "tips", 90)


def test_a_game_keeps_its_seats_and_the_next_takes_the_configurations(stored, make_table):
    stored("position red=T1 blue=").close()
    seats = ("person", "tips", "person", "person")
    table = make_table(config=configured(players=seats), data_dir=stored.folder, seed=1)
    assert not table("set brightness 40").view.game.is_computer(1)
    assert table("position red=T1 blue=").view.game.is_computer(1)


def test_a_lone_peg_moved_onto_a_faulty_reed_in_the_dark_is_no_cleared_board(table):
    table("position red=T3 blue=;stick T5 closed;wait 200;hold 3200;pop;dice 2;pop")
    table("power off;move T3 T5;power on;wait 500;pop;expect pegs red T5")


def test_a_second_controller_on_the_same_folder_is_refused(stored, make_table):
    with pytest.raises(Problem, match="another trouble-pi is using"):
        make_table(data_dir=stored.folder)
    stored.close()
    assert make_table(data_dir=stored.folder).state["warning"] is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_its_owner_can_read_the_store(stored):
    stored("pop")
    modes = {
        stat.S_IMODE(path.stat().st_mode) for path in (stored.folder, *stored.folder.iterdir())
    }
    assert modes == {0o700, 0o600}
