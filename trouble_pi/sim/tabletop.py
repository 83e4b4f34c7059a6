"""The simulated board: the pegs and dome that hands touch, and the electronics under them."""

from collections import Counter
from math import inf

from ..boards import Board
from ..common.bits import each, mask
from ..common.errors import Impossible
from ..config import Config
from ..devices.pixels.simulated import Chain

_CHATTER_MS = 0.37


class Tabletop:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.now = 0.0
        self.dome = board.hole_count
        """The dome's contact, numbered after the holes'."""
        self.pegs = dict(board.home_of)
        """The colour, as a seat, of the peg in each full hole."""
        self.hand: list[int] = []
        """Pegs off the board, the one lifted last at the end."""
        self.spares = True
        """Whether a colour's pegs can outnumber the board's, for whoever wants to try that."""
        self.pressed = False
        self.stuck: dict[int, bool] = {}
        """Reeds that ignore their pegs, and whether each is closed."""
        self.bounce_ms = 0.0
        self.steady = mask(self.pegs)
        """The closed contacts, once they have stopped bouncing."""
        self.changed_at: dict[int, float] = {}
        """When each contact last moved."""
        self._bouncing: dict[int, tuple[float, float]] = {}
        self._quiet_from = -inf

    @property
    def off_the_board(self) -> list[int]:
        """Those in the hand, and before them any that are in the box."""
        boxed = Counter(dict.fromkeys(self.board.seats, self.board.pegs))
        boxed.subtract([*self.pegs.values(), *self.hand])
        return [*boxed.elements(), *self.hand]

    def lift(self, hole: int) -> None:
        if hole not in self.pegs:
            raise Impossible(f"there is no peg in {self.board.names[hole]} to lift")
        self.hand.append(self.pegs.pop(hole))
        self._move_contacts()

    def place(self, hole: int, seat: int | None = None) -> None:
        """The peg lifted last; or one of this colour, from the box if none is in hand."""
        name = self.board.names[hole]
        if hole in self.pegs:
            raise Impossible(f"{name} already has a peg in it; lift that first")
        if seat is None and not self.hand:
            raise Impossible(f"no peg is lifted; lift one, or name a colour: place {name} red")
        seat = self.hand[-1] if seat is None else seat
        if not (self.spares or seat in self.off_the_board):
            raise Impossible(
                f"every {self.board.colours[seat]} peg is on the board; lift one first"
            )
        if seat in self.hand:
            del self.hand[-1 - self.hand[::-1].index(seat)]
        self.pegs[hole] = seat
        self._move_contacts()

    def arrange(self, pegs: dict[int, int]) -> None:
        self.pegs, self.hand = dict(pegs), []
        self._move_contacts()

    def press(self, down: bool) -> None:
        self.pressed = down
        self._move_contacts()

    def stick(self, hole: int, closed: bool | None) -> None:
        """None mends the reed."""
        self.stuck.pop(hole, None)
        if closed is not None:
            self.stuck[hole] = closed
        self._move_contacts()

    def _move_contacts(self) -> None:
        closed = mask(self.pegs) & ~mask(self.stuck) | self.pressed << self.dome
        closed |= mask(hole for hole, shut in self.stuck.items() if shut)
        if self.bounce_ms:
            until = self.now + self.bounce_ms
            self._quiet_from = max(self._quiet_from, until)
            changed = dict.fromkeys(each(closed ^ self.steady), (self.now, until))
            self._bouncing = {**self._bouncing, **changed}
        self.changed_at |= dict.fromkeys(each(closed ^ self.steady), self.now)
        self.steady = closed

    def contacts(self) -> int:
        """The contacts that are closed at this instant, bounce and all."""
        closed, now = self.steady, self.now
        if now < self._quiet_from:
            for contact, (began, until) in self._bouncing.items():
                if now < until and int((now - began) / _CHATTER_MS) % 2:
                    closed ^= 1 << contact
        return closed


class Electronics:
    """The whole simulated board, as a back end's pins would find it."""

    def __init__(self, built: Config) -> None:
        """`built` is how the board really is, whatever its controller is told."""
        self.wiring = built.wiring
        self.wired = mask(built.wiring.reeds)
        self.tabletop = Tabletop(built.board)
        self.chain = Chain(built.hardware.strip.count, built.hardware.strip.order)
        self.tone, self.duty = 0, 0.0
        self.cross_talk: list[tuple[int, int]] = []
        """Pairs of holes where a magnet in the first closes the second's reed too."""
        self._contacts = self._closed = 0
        self.circuit = built.hardware.sensors.circuit(self)

    @property
    def now(self) -> float:
        return self.tabletop.now

    @property
    def closed(self) -> int:
        contacts = self.tabletop.contacts()
        if contacts != self._contacts:
            reached = mask(far for near, far in self.cross_talk if contacts >> near & 1)
            self._contacts, self._closed = contacts, self.wiring.inputs(contacts | reached)
        return self._closed

    @property
    def dome_closed(self) -> bool:
        return bool(self.tabletop.contacts() >> self.tabletop.dome)

    def send_pixels(self, wire: bytes | bytearray) -> None:
        self.chain.receive(wire)

    @property
    def pixels(self) -> bytes:
        """What the eye sees: red, green and blue for each hole, and then for the die's display."""
        return self.wiring.frame(self.chain.colours)
