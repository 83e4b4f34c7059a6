"""What the voice says, when it says it, and that it is enough to play by."""

import re

import pytest

from tests.tables import configured
from trouble_pi.boards.file import load
from trouble_pi.show.speech import place
from trouble_pi.words import LANGUAGES, catalogue, worded

CLEARED = "position red=T1 blue=T9;move T1 RH;move T9 BH;"
HOLE = r"((?:hole \d+ (?:after|of) )?\w+'s (?:HOME|START|FINISH))"


def said(table, lines):
    return table(lines).sim.controller.spoken


class Listener:
    """Plays for everyone. It hears the voice and feels the holes, and cannot feel a colour."""

    def __init__(self, table, slips):
        self.table, self.top, self.board = table, table.sim.tabletop, table.sim.board
        self.random, self.slips, self.mended = table.whim, slips, 0
        self.hand = []
        """For each peg, the colour that it was said to be, and the one that it is."""

    def find(self, words, full):
        number, colour, part = re.fullmatch(r"(?:hole (\d+) \w+ )?(\w+)'s (\w+)", words).groups()
        if part == "START":
            quarter = self.board.track // len(self.board.colours)
            return quarter * self.board.colours.index(colour) + int(number or 0)
        names = [f"{colour[0]}{part[0]}{number or n + 1}" for n in range(self.board.pegs)]
        return next(h for h in map(self.board.hole, names) if (h in self.top.pegs) == full)

    def lift(self, words, colour=None):
        hole = self.find(words, True)
        self.hand.append((colour, self.top.pegs[hole]))
        self.top.lift(hole)

    def put(self, hole, colour):
        peg = next((peg for peg in self.hand if peg[0] == colour), self.hand[-1])
        self.hand.remove(peg)
        self.top.place(hole, peg[1])

    def act(self, heard):
        if found := re.search(f"The peg in {HOLE} is in the wrong place", heard):
            self.mended += 1
            self.lift(found[1])
        elif found := re.search(rf"Take the (\w+) peg out of {HOLE}", heard):
            self.lift(found[2], found[1])
        elif self.hand and (found := re.search(rf"(\w+) peg (?:in|can go to) {HOLE}\.", heard)):
            hole = self.find(found[2], False)
            if "can go" in found[0] and self.random.random() < self.slips:
                # No reed could tell a peg on another's START from that colour's own free entry.
                starts = map(self.board.start, self.board.seats)
                free = {*range(self.board.track)} - {*self.top.pegs, *starts}
                hole = self.random.choice(sorted(free))
            self.put(hole, found[1])
        elif moves := re.findall(rf"(\w+) peg (?:in {HOLE} can go|can come out)", heard):
            colour, source = self.random.choice(moves)
            self.lift(source or f"{colour}'s HOME", colour)
        elif found := re.search(r"A head start.*?Put a (\w+) peg", heard):
            self.lift(f"{found[1]}'s HOME", found[1])
        elif "ress the dome" in heard:
            self.table("pop")

    def play(self):
        for _ in range(5000):
            heard = said(self.table, "wait 2500")
            if re.search("wins?!", heard):
                return self
            self.act(heard)
        raise AssertionError(f"stuck at: {heard}")


@pytest.mark.parametrize(
    ("board", "lines"),
    [
        ("starter", "seed 1"),
        ("tiles", "rules quick;seat blue random"),
        *(
            pytest.param("tiles", f"rules {rules}", marks=pytest.mark.long)
            for rules in ("classic", "hasbro", "warp", "two-dice")
        ),
    ],
)
def test_a_player_who_only_hears_and_feels_finishes_a_game_and_mends_wrong_moves(
    make_table, board, lines
):
    table = make_table(config=configured(board=board))(lines)
    player, game = Listener(table, slips=0.2).play(), table.view.game
    out = {hole: seat for hole, seat in player.top.pegs.items() if hole not in game.board.home_of}
    assert game.over and player.mended and out == game.owners


@pytest.mark.parametrize("board", ["tiles", "starter", "headache"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_holes_outside_home_are_called_the_same(board, language):
    board = load(board).board
    holes = [hole for hole in range(board.hole_count) if hole not in board.home_of]
    assert len({worded([place(board, hole)], language) for hole in holes}) == len(holes)


def test_it_says_the_roll_and_what_can_move_where(table):
    assert said(table, "position red=T5 blue=T11;dice 6;pop;wait 400") == (
        "Red popped a 6. Move a pulsing peg to the bright hole. "
        "A red peg can come out of HOME, to red's START. "
        "The red peg in hole 5 after red's START can go to hole 4 after blue's START. "
        "That bumps Blue."
    )


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (CLEARED + "hold 3200", "Press the dome to put this game aside"),
        (
            "position red=T1,T2 blue= turn=blue;"
            + "lift BH;" * 4
            + "dice 6;pop;wait 1000;hold 3200",
            "The amber hole is hole 4 of blue's FINISH.",
        ),
        (
            "position red=T1 blue=;stick T4 open;dice 3;pop;move T1 T4;hold 3200",
            "That move ends in hole 4 after red's START.",
        ),
    ],
)
def test_it_says_each_offer(table, lines, words):
    assert words in said(table, lines + ";wait 200")


@pytest.mark.parametrize("victim", ["", "move T6 BH;"])
def test_a_peg_that_is_left_on_a_warp_is_told_to_go_on(table, victim):
    table(f"rules warp;position red=T4 blue={victim[5:7]};dice 2;pop;{victim}move T4 T6")
    assert "peg in hole 6 after red's START can go to hole 6 after yellow's" in said(
        table, "wait 1"
    )


def test_an_offer_that_has_run_out_is_not_still_being_made(table):
    assert "The board is only asking" in said(table, f"set teach on;{CLEARED}hold 3200;wait 200")
    assert "aside" not in said(table, "wait 5000;expect offer none")


def test_a_pop_cuts_off_what_was_being_said(table):
    assert said(table, "position red=T1 blue=;wait 400")
    assert said(table, "press;wait 60") == ""


def test_a_computers_pop_waits_for_a_person_to_hear_their_own(table):
    own = said(table, "seat blue tips;position red= blue=;dice 2 3;pop;wait 400")
    assert own.startswith("Red pops a 2.")
    assert said(table, "wait 3000;expect die 3") == own
    assert said(table, "wait 6000").startswith("Blue pops a 3.")


def test_a_peg_that_is_only_held_for_a_moment_is_not_remarked_on(table):
    first = table("position red=T1 blue= turn=blue;wait 20000").sim.controller.speech
    assert table("lift T1;wait 1000;place T1;wait 3000").sim.controller.speech is first
    assert "Put a red peg in hole 1 after red's START." in said(table, "lift T1;wait 2500")


def test_a_press_that_does_nothing_has_it_said_again(table):
    first = table("position red=T1 blue=;dice 2;pop;wait 15000").sim.controller.speech
    again = table("pop;wait 400").sim.controller.speech
    assert again.number == first.number + 1 and again.said == first.said


@pytest.mark.parametrize("off", ["mute on", "voice off"])
def test_the_board_can_be_silent_while_a_page_speaks(table, off):
    assert said(table, "position red=T1 blue=;wait 400")
    assert said(table, f"set {off};wait 400") == "" and table.sim.controller.speech.said


def words_of(text):
    return set(re.findall(r"[^\W\d]{3,}", re.sub(r"\{.*?\}|`.*?`", "", text).lower()))


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_a_whole_game_has_no_english_in_it(make_table, language):
    table, heard = make_table(config=configured(board="starter")), set()
    table(f"set language {language};set teach on;move RH1 T1;wait 400;move T1 RH1;seed 3")

    def listen(_):
        state = table("wait 400").state
        heard.update(words_of(f"{state['speech']} {state['waiting']}"))
        return state["phase"] == "over"

    table.play_until(listen)
    own = words_of(str(list(map(forms, catalogue(language).values()))))
    english = words_of(str(list(map(forms, catalogue().values()))))
    assert len(heard) > 50 and heard <= own
    assert len(heard & english) < 5


def forms(entry):
    return [entry] if isinstance(entry, str) else list(entry.values())
