"""The brightest thing is the next thing to do."""

from itertools import count
from math import dist
from random import Random

import pytest

from tests.show.watching import film, grey, look
from tests.tables import configured

DOME = "dome"
ALIKE = 0.9
"""Lights within this share of the brightest look as bright."""
OPEN = "position red=T1,T2 blue=T4;dice 2;pop;wait 1500;"
BUMP = OPEN + "lift T2;wait 200;"


def brightest(table):
    levels = film(table, 2000, 50)
    peaks = {name if isinstance(name, str) else (DOME, name): max(v) for name, v in levels.items()}
    top = max(peaks.values())
    holes = [peaks[name] for name in table.view.board.names]
    assert not [peak for peak in holes if 0.8 * top < peak < 0.95 * top]
    return {one if isinstance(one, str) else DOME for one in peaks if peaks[one] > ALIKE * top}


def home(colour, table):
    """Its empty holes."""
    board, pegs = table.view.board, table.sim.tabletop.pegs
    empty = {name for hole, name in enumerate(board.names) if hole not in pegs}
    return {name for name in empty if name.startswith(colour)}


@pytest.mark.parametrize("board", ["tiles", "starter"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("wait 1", DOME),
        ("lift RH1", "RH1"),
        ("pop", DOME),
        ("position red=T1 blue=T4", DOME),
        ("position red= blue=T4;dice 2;pop", DOME),
        ("position red=T1 blue=T4;lift BH", DOME),
        (OPEN, "T1 T2 T3 T4"),
        (OPEN + "lift T1", "T3"),
        (BUMP, "T4"),
        (BUMP + "lift T4;wait 200", "T4"),
        (BUMP + "lift T4;wait 200;place T4 red;wait 200", "BH"),
        (OPEN + "lift T4;wait 200", "BH"),
        (OPEN + "move T4 BH", "T2 T4"),
        (BUMP + "move T4 BH;place T4 red;wait 101", DOME),
        (OPEN + "move T1 T6;wait 200", "T6"),
        (OPEN + "move T1 T6;wait 200;lift T6", "T3"),
        ("position red=T1 blue=T4;move T1 T2;wait 200", "T1 T2"),
        ("position red=T1 blue=T4;lift T1;lift T4", "T1 T4"),
        ("rules hasbro;position red=T1 blue=;dice 1;pop;lift BH1", "BLUE'S START"),
        ("position red=T1 blue=T4;move T1 RH;move T4 BH;hold 3200;expect offer leave", DOME),
        ("set hints on;" + OPEN + "pop;wait 220;pop;wait 300;lift T1", "T3"),
    ],
)
def test_what_is_brightest(make_table, board, lines, expected):
    table = make_table(config=configured(board=board))(lines)
    named = {"BH": home("BH", table), "BLUE'S START": {f"T{table.view.board.start(1)}"}}
    assert brightest(table) == named.get(expected, set(expected.split()))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("rules hasbro;position red=T1 blue=T9,T10,T11;dice 1;pop", "BH1 T7"),
        ("position red=T27,RF2,RF3,RF4 blue=;dice 1;pop;move T27 RF1", DOME),
        (
            "position red=T27,RF2,RF3,RF4 blue=;dice 1;pop;move T27 RF1;move RF1 RH1",
            "RF2 RF3 RF4 RH2 RH3 RH4",
        ),
        (
            "position red=T2 blue=T9;dice 2;pop;" + "place YH yellow;" * 4 + "hold 3200",
            "YF4",
        ),
    ],
)
def test_and_in_a_free_entry_after_a_win_and_for_an_offer_that_takes_a_peg(
    make_table, lines, expected
):
    assert brightest(make_table(config=configured(board="tiles"))(lines)) == set(expected.split())


def test_pegs_and_holes_peak_equally_high_in_every_colour(table):
    peaks = []
    for seat, colour in enumerate(("red", "blue", "yellow", "green")):
        rival, at = "yellow" if seat % 2 else "blue", [f"T{7 * seat + n}" for n in (1, 2, 3, 4)]
        table(f"position {colour}={at[0]},{at[1]} {rival}={at[3]} turn={colour};dice 2;pop")
        levels = film(table, 2000)
        peaks += [max(levels[hole]) for hole in at]
    assert min(peaks) > 0.96 * max(peaks)


class Child:
    """Sees the pixels, feels which holes are full and knows the pegs in hand. Nothing more."""

    def __init__(self, table, seed):
        self.table, self.random = table, Random(seed)
        self.names, self.top = table.view.board.names, table.sim.tabletop
        # The colour of each kind of peg, learned from the glow in the HOMEs.
        glows = look(table)
        self.hues = {seat: self.hue(glows[hole]) for hole, seat in self.top.pegs.items()}
        self.slips = 0

    @staticmethod
    def hue(colour):
        return [(part - min(colour)) / (max(colour) - min(colour) or 1) for part in colour]

    def watch(self):
        """The brightest pixels of the next second, each with its colour."""
        frames = []
        for _ in range(10):
            self.table.sim.wait(100)
            frames.append(look(self.table))
        peaks = [max(set(colours), key=grey) for colours in zip(*frames, strict=True)]
        top = max(map(grey, peaks))
        return {pixel: colour for pixel, colour in enumerate(peaks) if grey(colour) > ALIKE * top}

    def peg_for(self, colour):
        return min(self.hues, key=lambda seat: dist(self.hues[seat], self.hue(colour)))

    def act(self, careless=False):
        lights, top, names = self.watch(), self.top, self.names
        holes = [pixel for pixel in lights if pixel < len(names)]
        full = [hole for hole in holes if hole in top.pegs]
        fits = [h for h in holes if h not in top.pegs and self.peg_for(lights[h]) in top.hand]
        if fits:
            hole = self.random.choice(fits)
            seat = self.peg_for(lights[hole])
            if careless:
                free = set(range(top.board.track)) - {*top.pegs, *holes}
                hole, self.slips = self.random.choice(sorted(free)), self.slips + 1
            self.table(f"place {names[hole]} {top.board.colours[seat]};wait 650")
        elif full:
            self.table(f"lift {names[self.random.choice(full)]}")
        elif not holes:
            self.table("pop")

    def play_until(self, done, slip_every=0):
        game, changed = None, 0
        for n in count(1):
            if done(self.table.view):
                return
            if self.table.view.game is not game:
                game, changed = self.table.view.game, n
            assert n - changed < 100, f"the child is stuck: {self.table.state['waiting']}"
            self.act(careless=slip_every and n % slip_every == 0)


def bumps(table):
    return sum(event.kind == "bumped" for event in table.events)


@pytest.mark.parametrize(
    ("board", "rules", "seed"),
    [
        ("starter", "classic", 0),
        ("starter", "hasbro", 1),
        ("tiles", "quick goal=1", 0),
        *(
            pytest.param(board, rules, seed, marks=pytest.mark.long)
            for board in ("tiles", "starter")
            for seed, rules in enumerate(("classic", "hasbro", "warp", "quick", "two-dice"))
        ),
    ],
)
def test_a_child_who_follows_the_brightest_light_plays_a_whole_game_and_tidies_up(
    make_table, board, rules, seed
):
    table = make_table(config=configured(board=board), seed=seed)(f"rules {rules}")
    child = Child(table, seed)
    while not (bumps(table) and child.slips):
        child.play_until(lambda view: view.phase == "over", slip_every=11)
        owners = table.view.game.owners
        assert {hole: child.top.pegs.get(hole) for hole in owners} == owners
        child.play_until(lambda view: view.phase == "setup" and view.in_place)
        assert child.top.pegs == table.view.board.home_of


@pytest.mark.parametrize("board", ["tiles", "starter"])
def test_and_puts_back_a_spill(make_table, board):
    table = make_table(config=configured(board=board))
    child = Child(table, 0)
    table("position red=T1,T6 blue=T2,BF1 turn=blue;wait 500")
    pegs = dict(child.top.pegs)
    table("lift T1;lift T2;lift T6;lift BF1;wait 500")
    child.play_until(lambda view: view.in_place)
    # Whoever is to pop may keep one peg in the hand.
    assert child.top.pegs.items() <= pegs.items() and child.top.hand in ([], [1])


def test_and_brings_out_the_head_starts(make_table):
    table = make_table(config=configured(board="tiles"))("rules quick")
    child = Child(table, 0)
    child.play_until(lambda view: view.game)
    assert table.cued("restore") and table.cued("source")
    child.play_until(lambda view: view.game.pops)
    assert [child.top.pegs.get(7 * seat) for seat in range(4)] == [0, 1, 2, 3]
