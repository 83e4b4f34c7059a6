import pytest

from trouble_pi import players
from trouble_pi.game.settings import PLAYERS


def clear(table, *initials):
    return table(";".join(f"lift {i}H{n}" for i in initials for n in (1, 2, 3, 4)) + ";wait 200")


def choose(table, hole, presses=1):
    return table(f"move RH1 {hole};" + "pop;wait 100;" * presses + f"move {hole} RH1")


def test_a_short_press_starts_the_game_on_release(table):
    table("press;wait 500;expect phase setup;release;wait 1;expect phase roll-off;expect die none")


def test_colours_with_a_full_home_play(table):
    clear(table, "R", "Y")("pop;expect turn blue")
    assert set(table.state["pegs"]) == {"blue", "green"}


def test_a_part_filled_home_holds_up_the_start_and_is_lit(table):
    table("lift GH2;wait 100;pop;expect phase setup;expect cue restore GH2")


def test_a_stray_peg_holds_up_the_start_and_is_lit(table):
    table("place T5 red;wait 700;pop;expect phase setup;expect cue remove T5")


def test_one_colour_is_too_few_and_the_empty_homes_are_lit(table):
    clear(table, "B", "Y", "G")("pop;expect phase setup;expect cue restore BH,YH,GH")


def test_two_colours_each_needs_all_four_homes(table):
    clear(table("rules two_colours=true"), "G")("pop;expect phase setup;expect cue restore GH")


def test_where_the_first_player_is_chosen_it_is_the_first_from_red(table):
    clear(table("rules hasbro"), "R")("pop;expect phase pop;expect turn blue")


def test_a_peg_and_a_press_choose_the_first_player_and_skip_the_roll_off(table):
    choose(table, "YF1")("pop;expect phase pop;expect turn yellow")


@pytest.mark.parametrize(
    ("hole", "presses", "setting", "value"),
    [
        ("RF4", 2, "edition", "hasbro"),
        ("RF4", 10, "edition", "classic"),
        ("BF4", 1, "brightness", 80),
        ("BF4", 3, "brightness", 20),
        ("YF4", 1, "mute", True),
        ("GF4", 1, "hints", True),
        ("BF2", 3, "players", ("person", "expert", "person", "person")),
        ("GF1", 2, "first", None),
    ],
)
def test_settings_are_chosen_with_a_peg_and_the_dome(table, hole, presses, setting, value):
    choose(table, hole, presses)("expect phase setup")
    assert getattr(table.view.settings, setting) == value


def test_house_rules_survive_going_round_the_editions(table):
    choose(table("rules classic double_trouble=true"), "RF4", 11)
    assert table.state["rules"] == "classic double_trouble=true"


def test_a_peg_used_for_choosing_is_no_stray(table):
    table("move RH1 BF4;wait 2000;expect cue remove none;expect cue restore none")


def test_a_peg_left_in_finish_overnight_chooses_nothing(table):
    table("power off;move YH1 YF4;power on;wait 1000;pop;expect cue remove YF4")
    assert not table.view.settings.mute


def test_after_a_game_pegs_back_in_home_and_a_press_start_the_next(table):
    table("position red=T27,RF2,RF3,RF4 blue=T9;dice 1;pop;move T27 RF1;expect phase over")
    first = table.state["commitment"]
    table("move T9 BH4;wait 1000;expect cue remove RF1,RF2,RF3,RF4;expect cue home RH")
    table("move RF1 RH;move RF2 RH;move RF3 RH;move RF4 RH;pop;expect phase roll-off")
    assert table.state["commitment"] != first
    assert table.state["secret"] is None


def test_the_commitment_shown_in_setup_is_the_games(table):
    noted = table.state["commitment"]
    assert table("pop;expect phase roll-off").state["commitment"] == noted


def test_the_table_offers_every_kind_of_computer_player():
    assert PLAYERS[1:] == players.KINDS
