import pytest

from tests.tables import news_at
from trouble_pi.common.bits import mask
from trouble_pi.game import starts
from trouble_pi.game.events import Hinted
from trouble_pi.game.game import Game
from trouble_pi.game.settings import Settings
from trouble_pi.referee.referee import Referee
from trouble_pi.sim.loaded import LoadedDice

AFTER_RED = "seat blue expert;position red=T1 blue=T8,T15;dice 3 2;pop;move T1 T4;"


def test_a_computer_leaves_time_to_change_your_mind_and_then_pops_for_itself(table):
    table(AFTER_RED + "wait 1900;expect die 3;expect phase pop;wait 1000;expect die 2")


def test_a_persons_press_does_not_pop_for_it(table):
    table(AFTER_RED + "pop;expect phase pop")


def test_it_lights_only_its_chosen_move_and_another_is_a_mistake(table):
    (move,) = table(AFTER_RED + "wait 3000").state["moves"]
    source, target = ("T15", "T17") if move["from"] == "T8" else ("T8", "T10")
    assert table.state["cues"] == {move["from"]: "source", move["to"]: "destination"}
    table(f"move {source} {target};wait 500;expect cue remove {target};expect cue restore {source}")
    table(f"move {target} {source};move {move['from']} {move['to']};expect turn red")


def test_undo_while_it_waits_to_pop_is_clean(table):
    table(AFTER_RED + "undo;wait 9000;expect turn red;expect die 3;move T4 T1;expect phase move")


def test_it_takes_its_free_entry_before_anyone_pops(table):
    table("rules hasbro;seat green tips;position red= blue= green=;dice 1 4;pop;wait 3000")
    table("pop;expect die 1;move GH1 T21;pop;expect die 4")


def test_it_leaves_people_time_for_their_entries(table):
    table("rules hasbro;seat blue tips;position red= blue= green=;dice 1 4;pop;move BH1 T7")
    table("wait 4000;expect phase free-entry;wait 2000;expect die 4")


def test_its_seat_and_its_choice_are_remembered_on_resume(table):
    moves = table(AFTER_RED.replace("expert", "random") + "wait 3000").state["moves"]
    assert table("power off;power on;wait 500").state["moves"] == moves
    assert len(moves) == 1


@pytest.mark.parametrize("rules", ["classic", "power-die two_colours=true", "warp play_on=true"])
def test_a_child_alone_gets_a_whole_game(table, rules):
    table(f"rules {rules};seat blue random;seat yellow tips;seat green expert")("play")
    assert table.state["places"]


@pytest.mark.parametrize(
    ("hints", "gap", "count"), [("on", 100, 1), ("on", 900, 0), ("off", 100, 0)]
)
def test_a_double_press_during_a_move_asks_for_a_hint(table, hints, gap, count):
    table(f"set hints {hints};position red=T1,T10 blue=T13;dice 3;pop;wait 900")
    news = news_at(table)
    table(f"pop;wait {gap};pop;wait 100")
    assert sum(isinstance(getattr(one, "event", 0), Hinted) for one in news) == count


def test_a_hint_outshines_the_other_move_which_is_still_allowed(table):
    table("set hints on;position red=T1,T24 blue=;dice 5;pop;pop;wait 100;pop;wait 100")
    hinted = table.view.rules.board.names[table.view.game.hint.to_hole]
    other, source = ("T6", "T1") if hinted == "RF2" else ("RF2", "T24")
    assert sum(table.state["pixels"][hinted]) > 4 * sum(table.state["pixels"][other]) > 0
    table(f"move {source} {other};expect turn blue")


def test_an_answer_to_a_question_that_has_passed_is_dropped():
    settings = Settings(players=("tips", "person", "person", "person"))
    start = starts.from_position(settings.rules, {"red": "T1 T10", "blue": ""}, "red")
    referee = Referee(0, settings, next_pop=LoadedDice([(3, "blank")]).next_pop)
    referee.sense(0, mask(Game.replay([start]).laid_out), False)
    referee.begin_at(start)
    while not referee.view.asking:
        referee.tick(referee.due)
    game = referee.view.game
    move = game.moves[0]
    for asked, lit in ((game.making(move), ()), (game, (move,))):
        referee.answer(asked, move)
        referee.tick(referee.due)
        assert referee.view.moves == lit
