import pytest

from tests.tables import configured
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem, RulesError
from trouble_pi.game.settings import OWN
from trouble_pi.rules import Rules
from trouble_pi.rules.switches import SWITCHES, switches_in
from trouble_pi.service.commands import BadSetting, ChangeSettings
from trouble_pi.show.story import rules_in_words
from trouble_pi.words import worded

SUNDAY = {"Sunday": "quick bump_bonus=true"}


def change(table, **changes):
    table.sim.command(ChangeSettings(**changes))
    return table


def stepping(table, hole, presses):
    table(f"move RH {hole}")
    return [table("pop; wait 200").state["rules"] for _ in range(presses)]


def test_the_dome_steps_through_the_editions_and_then_the_saved_mixes(table):
    change(table, edition="two-dice", mixes=SUNDAY | {"Gran": "finish=any"})
    assert stepping(table, "RF4", 4) == ["headache", "maedn", "kimble", "quick bump_bonus=true"]
    assert "The mix is Sunday." in table.state["waiting"]
    assert table("pop; wait 200").state["rules"] == "classic finish=any"
    assert table("pop; wait 200").state["rules"] == "classic"


def test_a_choice_is_exactly_its_rules_and_the_familys_own_stay_among_the_choices(table):
    change(table, edition="two-dice", house_rules={"finish": "any"}, handicaps={"red.goal": 1})
    assert stepping(table, "RF4", 1) == ["classic red.goal=1"]
    table("wait 3000; power off; power on; wait 500; move RF4 RH")
    *_, headache, _, _, own = stepping(table, "RF4", 10)
    assert (headache, own) == ("headache", "two-dice finish=any red.goal=1")
    assert "These are your own rules." in table.state["waiting"]


def test_a_stored_mix_whose_name_is_now_an_editions_is_kept_beside_it(table):
    table.sim.journal.keep("mixes", {"maedn": "classic head_start=true"})
    table.sim.journal.flush(table.sim.now)
    games = table("wait 100; power off; power on").view.settings.games
    assert (str(games["maedn"]), str(games["maedn 2"])) == ("maedn", "classic head_start=true")


def test_the_dome_leaves_alone_the_handicaps_that_it_cannot_give(table):
    change(table, handicaps={"red.never_bumped": True})
    assert stepping(table, "RF3", 5)[-1] == "classic red.never_bumped=true"
    assert "Only for red: Pegs are never sent HOME" in table.state["waiting"]


def test_a_handicap_that_cannot_go_with_another_colours_is_refused(table):
    table("board colours=red,blue track=8 pegs=4; handicaps red.never_bumped")
    with pytest.raises(RulesError, match="could block its track"):
        change(table, handicaps={"blue.never_bumped": True})
    change(table, handicaps={"red.never_bumped": None, "blue.never_bumped": True})
    assert table.state["rules"] == "classic blue.never_bumped=true"


def test_no_more_mixes_are_saved_than_a_backup_could_restore(table):
    flags = " ".join(name for name, one in SWITCHES.items() if True in one.values)
    longest = Rules.fitting("classic", switches_in(flags.split()), table.view.board)
    with pytest.raises(RulesError, match="keeps 7 mixes at most"):
        for n in range(1, 9):
            valued = (
                "sixes=third-forfeits finish=in-order first=chosen tries=three entry=one-or-six"
            )
            change(table, mixes={"🎲" * 23 + str(n): f"{longest} {valued} goal={n}"})


def test_a_switch_that_is_tried_and_put_back_leaves_the_familys_own_rules_alone(table):
    change(change(table, switches={"warp": True}), choose="quick")
    assert change(table, switches={"teams": True}).view.settings.chosen == OWN
    assert change(table, switches={"teams": False}).view.settings.chosen == "quick"
    assert change(table, choose=OWN).state["rules"] == "classic warp=true"


@pytest.mark.parametrize(("mixes", "name"), [(0, "House rules"), (8, OWN)])
def test_stored_house_rules_that_the_edition_has_no_use_for_can_still_be_chosen(table, mixes, name):
    change(table, mixes={f"No. {n}": f"goal={n + 1}" for n in range(mixes)})
    stored = {"finish": "any"} if mixes else {"finish": "any", "dots": True}
    kept = {"edition": ["headache", "classic"], "house_rules": [stored, {}]}
    table.sim.journal.keep("settings", kept)
    table.sim.journal.flush(table.sim.now)
    assert table("wait 100; power off; power on").state["rules"].startswith("headache")
    change(table, choose="quick")("wait 100; power off; power on")
    assert change(table, choose=name).view.rules.house_rules == stored


@pytest.mark.parametrize(
    ("rules", "first", "words"),
    [
        (
            "classic",
            None,
            "A 6 brings a peg out. A peg needs the exact number to get into FINISH. "
            "Every peg must reach FINISH to win.",
        ),
        (
            "quick entry=six tries=one bump_bonus blue.goal=1 red.head_start=false",
            3,
            "A 6 brings a peg out. A number that is too big still gets a peg into FINISH. "
            "2 pegs in FINISH win. Green goes first. A bump earns another turn. "
            "Begin with one peg on START. Only for red: Head start is off. "
            "Only for blue: 1 peg in FINISH wins.",
        ),
        ("headache", None, "Go round and round, capturing. The last colour left wins."),
    ],
)
def test_the_rules_are_summed_up_from_their_switches(rules, first, words):
    assert worded(rules_in_words(Rules.parse(rules), first)) == words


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
        ({"own_rules": "hasbro entry=one-or-six"}, "cannot be mixed"),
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
    first.close()
    order = "board.colours = ['green', 'yellow', 'blue', 'red']"
    assert seats(make_table(config=configured(order), data_dir=tmp_path)) == ("Ann", "tips", True)
