"""Comparing what the controller announces and stores with what the players meant and saw."""

import json

from ...game import export
from ...game.events import Ended, Entered, Event, Left, Moved, Passed, Popped, Regrouped, TakenBack
from ...game.game import Game
from ...game.news import Played
from ...sim.simulator import Simulator
from ...store import records, verify
from ...view import News

Pegs = tuple[int, ...]


class Failure(Exception):
    """The controller did something that it promises not to."""


class Witness:
    def __init__(self, simulator: Simulator) -> None:
        self._sim = simulator
        self.meant: set[Pegs] = set()
        """The positions that the hands are passing through on purpose."""
        self.asked_for: Event | None = None
        """The change in who plays, the skipped entry or the pass that they are asking for."""
        self._counted: set[Pegs] = set()
        """Those that were meant when a move counted, since the last pop."""
        self._shown: dict[int, tuple[Popped, Pegs]] = {}
        simulator.listeners.append(self._hear)

    def _hear(self, news: News) -> None:
        if not isinstance(news, Played):
            return
        regrouped = isinstance(news.event, Regrouped | Passed | Ended | Left)
        if regrouped and news.event != self.asked_for:
            raise Failure(f"nobody asked for {news.event}")
        if news.after.places != news.before.places and not isinstance(news.event, Moved):
            raise Failure(f"a place was given without a move, by {news.event}")
        if isinstance(news.event, Popped):
            if news.before.pops in self._shown:
                raise Failure(f"pop {news.before.pops} was shown twice")
            self._shown[news.before.pops] = news.event, news.before.position.pegs
            self._counted = set()
        elif isinstance(news.event, Moved | Entered | TakenBack):
            # Several entries can count at one instant, in any order: only their end was meant.
            game = self._sim.view.game or news.after
            if game.position.pegs not in self.meant and not self._is_there(news):
                raise Failure(f"a wrong move was recorded: {news.event}")
            self._counted |= self.meant

    def _is_there(self, news: Played) -> bool:
        """A true entry, which may count without an earlier one that a power cut has lost."""
        move, pegs = news.move, self._sim.tabletop.pegs
        return bool(
            move and isinstance(news.event, Entered) and pegs.get(move.to_hole) == move.seat
        )

    def after_power_cut(self) -> None:
        game = self._sim.view.game
        if game and game.position.pegs not in self.meant:
            # The cut came before a move was stored, so the board will count it again.
            self.meant |= self._counted
        if self._shown and game and game.pops <= max(self._shown):
            raise Failure(f"pop {max(self._shown)} was shown, and then lost in a power cut")

    def audit(self, commitment: str) -> int:
        """Check the stored game against the secret and every face shown. Returns its pops."""
        ask = self._sim.journal.ask
        record = ask(lambda archive: archive.record(archive.number_of(commitment) or 0)).result()
        if record is None:
            raise Failure("the game is not in the store")
        try:
            checked = verify.check(export.read(json.dumps(records.export(record))), commitment)
        except verify.Wrong as wrong:
            raise Failure(f"the stored game does not verify: {wrong}") from None
        if not checked.game.over:
            raise Failure("the stored game is unfinished")
        game, stored = Game.replay(checked.events[:1]), {}
        for event in checked.events[1:]:
            if isinstance(event, Popped):
                stored[game.pops] = event, game.position.pegs
            game = game.after(event)
        for pop, seen in self._shown.items():
            if stored.get(pop) != seen:
                raise Failure(f"pop {pop}, or a move before it, is not stored as it was shown")
        return game.pops
