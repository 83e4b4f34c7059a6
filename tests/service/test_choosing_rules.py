import pytest

from tests.tables import configured
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.service.commands import BadSetting, ChangeSettings

SUNDAY = {"Sunday": "quick bump_bonus=true"}


def change(table, **changes):
    table.sim.command(ChangeSettings(**changes))
    return table


def stepping(table, hole, presses):
    table(f"move RH {hole}")
    return [table("pop; wait 200").state["rules"] for _ in range(presses)]


def test_the_dome_steps_through_the_editions_and_then_the_saved_mixes(table):
    change(table, edition="two-dice", mixes=SUNDAY | {"Gran": "finish=any"})
    assert stepping(table, "RF4", 2) == ["headache", "quick bump_bonus=true"]
    assert "The mix is Sunday." in table.state["waiting"]
    assert table("pop; wait 200").state["rules"] == "classic finish=any"
    assert table("pop; wait 200").state["rules"] == "classic"


def test_the_dome_sets_aside_a_house_rule_that_an_edition_has_no_use_for(table):
    change(table, edition="two-dice", house_rules={"finish": "any"}, handicaps={"red.goal": 1})
    assert stepping(table, "RF4", 2) == ["headache", "classic finish=any red.goal=1"]


@pytest.mark.parametrize(
    ("edition", "steps"),
    [
        ("classic", ["", *(f" blue.goal={goal}" for goal in (3, 2, 1))]),
        ("headache", [""]),
    ],
)
def test_the_dome_steps_a_colours_handicap_up_and_then_off(table, edition, steps):
    expected = [f"{edition}{step} blue.head_start=true" for step in steps]
    assert stepping(change(table, edition=edition), "BF3", len(steps) + 1) == [*expected, edition]


def test_a_handicap_begins_where_the_edition_leaves_off(table):
    assert stepping(change(table, edition="quick"), "GF3", 2) == ["quick green.goal=1", "quick"]
    assert "Green has no handicap." in table.state["waiting"]


def test_mixes_and_handicaps_last_over_a_restart_and_a_change_of_edition(make_table, tmp_path):
    table = change(make_table(data_dir=tmp_path), mixes=SUNDAY, handicaps={"Red.Goal": "1"})
    change(table, edition="quick", house_rules={"bump_bonus": True})(
        "wait 3000; power off; power on"
    )
    assert table.view.settings.chosen == "Sunday"
    assert str(table.view.rules) == "quick bump_bonus=true red.goal=1"
    change(table, mixes={" SUNDAY ": None}, handicaps={"red.goal": None})
    assert (table.view.settings.mixes, str(table.view.rules)) == ({}, "quick bump_bonus=true")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"edition": "hasbro", "house_rules": {"two_dice": True}}, "cannot be mixed"),
        ({"edition": "headache", "handicaps": {"red.goal": 1}}, "cannot be mixed"),
        ({"handicaps": {"goal": 1}}, "write it as red.goal"),
        ({"mixes": {"Odd": "hasbro entry=one-or-six"}}, "cannot be mixed"),
        ({"mixes": {"Plain": "quick red.goal=1"}}, "the Quick edition as it is"),
        ({"mixes": {"Monday": "quick bump-bonus=on"}}, "already saved as “Sunday”"),
        ({"mixes": {"Two Dice": "finish=any"}}, "“Two dice” is an edition"),
        ({"mixes": {" ": "finish=any"}}, "needs a name"),
        ({"mixes": {"x" * 25: "finish=any"}}, "needs a name"),
        ({"mixes": {f"No. {n}": f"goal={n}" for n in range(1, 9)}}, "8 mixes at most"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused_and_changes_nothing(table, changes, words):
    before = change(table, mixes=SUNDAY).view.settings
    with pytest.raises(BadSetting, match=words):
        change(table, **changes)
    assert table.view.settings == before


def test_a_script_and_the_configuration_choose_the_same_rules(table):
    lines = "[rules]; edition = 'Quick'; goal = 3; entry = 'one_or_six'; [rules.red]; goal = '1'"
    table("mixes quick goal=1 / hasbro warp=on; rules quick goal=3 red.goal=1")
    assert configured(lines).settings.rules == table.view.rules
    assert table.view.settings.mixes == {"1": "quick goal=1", "2": "hasbro warp=true"}
    assert (
        table("rules quick; mixes none").view.settings == configured("", edition="quick").settings
    )


def test_the_configuration_a_script_and_odds_all_name_a_clash(table, capsys):
    clash = "two_dice=true cannot be mixed with one=free-entry"
    with pytest.raises(Problem, match=clash):
        configured("[rules]; edition = 'hasbro'; two_dice = true")
    with pytest.raises(Problem, match=clash):
        table("rules hasbro two_dice=on")
    for flags, words in (
        ("--rules hasbro two_dice=on", clash),
        ("--rules teams=on --players tips,tips", "teams is for four players"),
        ("--rules headache --no-bumps", "could never end"),
    ):
        assert main(["odds", *flags.split()]) == 2 and words in capsys.readouterr().err


def test_with_no_finish_a_colours_choices_follow_its_start(make_table):
    table = make_table(config=configured(board="headache"))
    assert stepping(table, "T15", 1) == ["headache blue.head_start=true"]


def test_who_plays_a_colour_follows_it_when_the_colours_are_reordered(make_table, tmp_path):
    def seats(table):
        settings = table.view.settings
        at = settings.board.seat
        return (
            settings.names[at("red")],
            settings.players[at("blue")],
            settings.first == at("green"),
        )

    first = make_table(data_dir=tmp_path)
    change(first, names={"red": "Ann"}, players={"blue": "tips"}, first="green")
    assert seats(first("board colours=blue,green,red,yellow")) == ("Ann", "tips", True)
    first.sim.close()
    order = "board.colours = ['green', 'yellow', 'blue', 'red']"
    assert seats(make_table(config=configured(order), data_dir=tmp_path)) == ("Ann", "tips", True)
