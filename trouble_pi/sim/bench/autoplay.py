"""The simulated hands at the bench: for computer seats, "Play for me", holds and tidying up."""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random

from ...common.errors import Problem
from ...game.game import Phase
from ...show import story
from ...view import CueKind, View
from ...words import Message
from .. import hands
from ..hands import due_from_a_computer, game_in_play
from ..simulator import Simulator
from ..tabletop import Tabletop

_TIDY_PAUSE = "wait 90"


def wrong_colours(tabletop: Tabletop, view: View) -> dict[int, int]:
    """Each hole whose peg is of a colour that cannot be there, with the seat that it is for."""
    game = game_in_play(view)
    owners = {**view.board.home_of, **(game.owners if game else {})}
    moves, arriving = list(view.moves), set[tuple[int | None, int]]()
    if game and game.before:
        moves += game.before.moves
        arriving.update(game.before.owners.items())
    if game and game.last_move:
        arriving.add((game.last_move.to_hole, game.last_move.seat))
    arriving.update((hole, move.seat) for move in moves for hole in (move.to_hole, move.via))
    return {
        hole: owners[hole]
        for hole, seat in sorted(tabletop.pegs.items())
        if owners.get(hole, seat) != seat and (hole, seat) not in arriving
    }


def remark(
    tabletop: Tabletop, view: View, wrong: dict[int, int], for_computer: bool, holding: bool
) -> Message | None:
    """To be said in place of what the board is waiting for. `wrong` is `wrong_colours`."""
    game, board = view.game, view.board
    if for_computer and game and game.roll and (move := due_from_a_computer(game, view)):
        name = "simulator.computer_moves" if game.to_move else "simulator.computer_enters"
        return Message(name, who=story.who(game, game.mover(move)), roll=story.rolled(game.roll))
    for hole, seat in wrong.items():
        found, wanted = story.colour(board, tabletop.pegs[hole]), story.colour(board, seat)
        return Message(
            "simulator.ringed", where=story.where(board, [hole]), found=found, wanted=wanted
        )
    if holding and view.cued(CueKind.HOME) and tabletop.pegs.keys() & view.cued(CueKind.BUMP):
        return Message("simulator.victim_goes")
    return None


class Autoplay:
    """They look afresh whenever someone else touches a peg, so they never act on an old plan."""

    def __init__(
        self,
        simulator: Simulator,
        do: Callable[[str], None],
        random: Random,
        keep_still: Callable[[], bool],
    ) -> None:
        """`do` carries out one script line. They begin nothing new while `keep_still`."""
        self._keep_still = keep_still
        self._sim = simulator
        self._do = do
        self._random = random
        self._plan: deque[str] = deque()
        self._paused_ms = 0
        self._clearing_up = False
        """Whether they were asked to play after a win, and have yet to begin the next game."""
        self._tidying: set[int] | None = None
        """While they tidy up, the seats whose pegs go HOME if there is no game."""
        self.playing = False
        """Whether the hands play for everyone, until the game is over."""
        self.for_computer = False
        """Whether they are moving for a computer seat."""
        self.carried: list[int] = []
        """The pegs that they have lifted and not put down."""

    @property
    def seats(self) -> set[int]:
        """Those with a peg on the board, or that will have once all is tidy."""
        return set(self._sim.tabletop.pegs.values()) if self._tidying is None else self._tidying

    def stop(self) -> None:
        """Drop what was planned, as the board is no longer what it was planned for."""
        self._tidying = None
        self._drop_the_plan()

    def _drop_the_plan(self) -> None:
        if self._sim.tabletop.pressed and "release" in self._plan and "press" not in self._plan:
            self._do("release")
        self._plan.clear()
        self._paused_ms, self.for_computer = 0, False
        self.carried = [seat for seat in self.carried if seat in self._sim.tabletop.hand]

    def look_again(self) -> None:
        if any(line.startswith(("lift", "place")) for line in self._plan):
            self._drop_the_plan()

    def hold(self, ms: int) -> None:
        self.stop()
        self._plan += ["press", f"wait {ms}", "release"]

    def tidy(self, seats: Iterable[int] | None = None) -> None:
        """Put the pegs where the game has them, or with no game these seats' in HOME."""
        wanted = self.seats or set(self._sim.tabletop.hand) if seats is None else set(seats)
        self.stop()
        self._tidying = wanted

    def play(self, wanted: bool, after_a_win: bool = True) -> None:
        over = self._sim.view.phase == Phase.OVER
        self.playing, self._clearing_up = wanted and (after_a_win or not over), over
        # The next thing planned may be a press, which nobody now wants.
        if not self.playing and "press" in self._plan:
            self._drop_the_plan()

    def act(self, most_ms: int) -> int:
        """Do what is due. Returns how long must now pass, which is no more than `most_ms`."""
        if not (self._plan or self._paused_ms or self._keep_still()):
            self._plan += self._next()
        while self._plan and not self._paused_ms:
            try:
                self._follow(self._plan.popleft())
            except Problem:
                self._drop_the_plan()
        passing = min(most_ms, self._paused_ms or most_ms)
        self._paused_ms = max(self._paused_ms - passing, 0)
        return passing

    def _follow(self, line: str) -> None:
        command, *words = line.split()
        if command == "wait":
            self._paused_ms = int(words[0])
            return
        self._do(line)
        if command == "lift":
            self.carried.append(self._sim.tabletop.hand[-1])
        elif command == "place" and (seat := self._sim.view.board.seat(words[1])) in self.carried:
            self.carried.remove(seat)

    def _next(self) -> list[str]:
        tabletop, view = self._sim.tabletop, self._sim.view
        self.for_computer = False
        if self._tidying is not None and (lines := self._tidy_a_peg(self._tidying)):
            return lines
        self._tidying, over = None, view.phase == Phase.OVER
        if not over:
            self._clearing_up = False
        elif not self._clearing_up:
            self.playing = False
        if not self._sim.powered:
            return []
        if self.playing:
            return hands.next_lines(tabletop, view, self._random)
        if lines := hands.computers_move(tabletop, view):
            self.for_computer = True
            return lines
        # Someone else has made the move that these were lifted for.
        left, self.carried = self.carried, []
        plan = hands.carries(tabletop, view.game) if left and view.game and not over else []
        back = [carry for carry in plan if carry[0] is None and carry[2] in left]
        return hands.lines_for(back, view) if back else []

    def _tidy_a_peg(self, seats: set[int]) -> list[str]:
        view, tabletop = self._sim.view, self._sim.tabletop
        game = hands.game_in_play(view)
        plan = hands.carries(tabletop, game) if game else hands.carries_home(tabletop, seats)
        self.carried = []
        lines = hands.lines_for(plan[:1], view)[:-1]
        return [_TIDY_PAUSE if line.startswith("wait") else line for line in lines]
