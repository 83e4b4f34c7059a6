"""The bench on the virtual clock, and what a person at its page means."""

from random import Random

from trouble_pi.service.commands import ChangeSettings
from trouble_pi.sim.bench.realtime import Bench
from trouble_pi.testing import Table


class Driven:
    def __init__(self, table):
        self.table, self.sim = table, table.sim
        self.bench = Bench(table.sim, random=Random(1))

    def done(self, future):
        self.bench.advance(0)
        while not future.done():
            self.bench.advance(10)
        return future.result(0)

    def __call__(self, lines):
        for line in lines.split(";"):
            if line.split()[0] == "wait":
                for _ in range(int(line.split()[1]) // 50):
                    self.bench.advance(50)
            else:
                self.done(self.bench.act([line]))
        return self

    def set(self, **changes):
        self.done(self.bench.submit(ChangeSettings(**changes)))

    @property
    def script(self):
        return self.done(self.bench.script())

    def check_replay(self):
        """Under another secret and no configuration, as for whoever gets the report."""
        other = Table(self.sim.wiring, seed=99)
        other.run(self.script.splitlines())
        ignored = dict.fromkeys(
            ("commitment", "secret", "waiting", "speech", "pixels", "dome_pixels")
        )
        assert other.state | ignored == self.table.state | ignored
        assert other.sim.tabletop.pegs == self.sim.tabletop.pegs
        other.close()


class Meaning:
    """Where a person expects each peg to be, from the manual alone. The tray is any other place."""

    def __init__(self, seen, holes):
        """`seen` is a bench message with nothing in the hand."""
        self.holes, self.pegs, self.tray = holes, dict(seen["pegs"]), sorted(seen["hand"])
        self.hand = self.came_from = self._miscount = None

    def popped(self):
        self._miscount = None

    def tap(self, place):
        if self.hand and self._fits(place):
            self.put(place)
        else:
            self.take(place)

    def _fits(self, place):
        there = self.pegs.get(place)
        return there is None or (there != self.hand and "H" not in place)

    def take(self, place):
        """A hole, or a colour that is in the tray."""
        if place not in self.pegs and place not in self.tray:
            return
        self.put_back()
        self.came_from = place if place in self.pegs else None
        self.hand = self.pegs.pop(place, place)
        if self.came_from is None:
            self.tray.remove(place)
        if self._miscount and self._miscount[:2] == (place, self.hand):
            (*_, came_from, victim, went), self._miscount = self._miscount, None
            if self.pegs.get(went) == victim or (went is None and victim in self.tray):
                self.pegs[place], self.came_from = victim, came_from
                self.pegs.pop(went) if went else self.tray.remove(victim)

    def put(self, place):
        if not (self.hand and self._fits(place)):
            return
        if victim := self.pegs.get(place):
            home = (name for name in self.holes if name[:2] == f"{victim[0].upper()}H")
            went = next((name for name in home if name not in self.pegs), None)
            self._miscount = place, self.hand, self.came_from, victim, went
            self._drop(victim, went)
        self._drop(self.hand, place)
        self.hand = self.came_from = None

    def _drop(self, colour, place):
        if place in self.holes:
            self.pegs[place] = colour
        else:
            self.tray = sorted([*self.tray, colour])

    def put_back(self):
        self.put(None if self.came_from in self.pegs else self.came_from)

    def somewhere(self, random):
        """Mostly a peg or its neighbours, and often where the last one landed."""
        again = [self._miscount[0]] * 6 if self._miscount else []
        out = [name for name in self.pegs if "H" not in name]
        anywhere = random.sample(self.holes, 6) + random.sample(
            sorted(self.pegs), len(self.pegs) // 4
        )
        return random.choice([*out, *again, *anywhere, *self.tray[:2], self.came_from or "T0"])

    def is_shown_by(self, seen):
        off = sorted([*self.tray, *filter(None, [self.hand])])
        shown = seen["pegs"], sorted(seen["hand"]), seen["held"], seen["held_from"]
        return shown == (self.pegs, off, self.hand, self.came_from)
