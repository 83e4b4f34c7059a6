"""The power budget. Drops in copper are solved on the routed boards, pours and all."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.linalg import splu

from trouble_pi.lights import Look

from .. import plan
from ..copper.readback import Pad, Routed

PIXEL_AMPS = 0.060
SOFTWARE_BUDGET_AMPS = Look().current_ma / 1000
OTHER_AMPS = 0.03
"""The power lamp, the level shifter and the buzzer."""
PIXEL_LEAST_VOLTS = 3.7

SUPPLY_AMPS = 4.0
SUPPLY_LEAST_VOLTS = 4.75
JACK_AMPS = 5.0
TERMINAL_AMPS = 17.5
RIBBON_WIRE_AMPS = 1.0


@dataclass(frozen=True)
class Fuse:
    holds: float
    trips: float
    ohms: float


MAIN_FUSE = Fuse(2.0, 3.5, 0.07)
BRANCH_FUSE = Fuse(1.1, 1.95, 0.18)
WARM = 0.85
"""The share of its holding current that a fuse keeps in a 40 °C case."""

_INLET_OHMS = 0.04 + 0.03 + 0.02  # the supply's lead, the jack, and the wires to the terminal
_MOSFET_OHMS = 0.025
_RIBBON_OHMS = 0.2 * 0.22 + 2 * 0.02  # out and back, each on two wires with two contacts
_SQUARE_OHMS = 0.0006  # 35 µm copper, warm and thinly plated
_HOLE_OHMS = 0.002
_CELL = 0.2


def track_width(amps: float) -> float:
    """IPC-2221's width for a 10 °C rise in outer 35 µm copper."""
    square_mils = (amps / (0.048 * 10**0.44)) ** (1 / 0.725)
    return float(square_mils / 1.378 * 0.0254)


def drops(board: Routed, sources: list[Pad], loads: list[tuple[Pad, float]]) -> list[float]:
    """The volts lost between the sources and each load, on a mesh of the copper joining them."""
    left, bottom, right, top = board.outline.bounds
    x, y = np.meshgrid(np.arange(left, right, _CELL), np.arange(bottom, top, _CELL), indexing="ij")
    # The slight growth keeps a thin diagonal track in one piece on the mesh.
    sides = [board.copper(sources[0], layer).buffer(0.025, 1) for layer in (0, 1)]
    solid = np.stack([shapely.contains_xy(side, x, y) for side in sides])
    count = int(solid.sum())
    number = np.where(solid, np.cumsum(solid).reshape(solid.shape) - 1, -1)

    def cell(layer: int, at: plan.Point) -> int:
        return int(number[layer, round((at[0] - left) / _CELL), round((at[1] - bottom) / _CELL)])

    holes = np.array([(cell(0, at), cell(1, at)) for at in board.plated_holes])
    links = sparse.csr_matrix((count, count))
    for a, b, ohms in (
        (number[:, :-1], number[:, 1:], _SQUARE_OHMS),
        (number[:, :, :-1], number[:, :, 1:], _SQUARE_OHMS),
        (holes[:, 0], holes[:, 1], _HOLE_OHMS),
    ):
        both = (a >= 0) & (b >= 0)
        links += sparse.csr_matrix((np.full(both.sum(), 1 / ohms), (a[both], b[both])), links.shape)
    links += links.T
    # The tiny leak lets specks that the mesh has cut off solve; a load on one would read huge.
    held = np.full(count, 1e-9)
    held[[cell(pad.layers[0], pad.at) for pad in sources]] = 1e9
    matrix = sparse.diags(np.ravel(links.sum(axis=1)) + held) - links
    cells = [cell(pad.layers[0], pad.at) for pad, _ in loads]
    amps = np.bincount(cells, [current for _, current in loads], count)
    factors = splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    return [float(volts) for volts in factors.solve(amps)[cells]]


def _pixel_loads(board: Routed, pin: int) -> list[tuple[Pad, float]]:
    return [(part.pad(pin), PIXEL_AMPS) for ref, part in board.parts.items() if "LED" in ref]


def worst_drop_after_inlet(hub: Routed, quadrant: Routed) -> float:
    """To the worst pixel with every pixel full white, which no other picture can exceed."""
    branch = len(plan.QUADRANT) * PIXEL_AMPS
    plug = quadrant.parts["J1"]
    on_quadrant = np.add(
        drops(quadrant, [plug.pad(2), plug.pad(15)], _pixel_loads(quadrant, 1)),
        drops(quadrant, [plug.pad(1), plug.pad(16)], _pixel_loads(quadrant, 3)),
    )
    fuses = [(hub.parts[f"F{seat + 1}"].pad(1), branch) for seat in plan.SEATS]
    returns = [(hub.parts[f"J{seat + 1}"].pad(1), branch) for seat in plan.SEATS]
    on_hub = np.add(
        drops(hub, [hub.parts["Q1"].pad(3)], [*fuses, *_pixel_loads(hub, 1)]),
        drops(hub, [hub.parts["J7"].pad(2)], [*returns, *_pixel_loads(hub, 3)]),
    )
    cable = branch * (BRANCH_FUSE.ohms + _RIBBON_OHMS)
    return float(max(on_hub[:4].max() + cable + on_quadrant.max(), on_hub[4:].max()))


def least_pixel_volts(amps: float, drop_after_inlet: float) -> float:
    inlet = _INLET_OHMS + MAIN_FUSE.ohms + _MOSFET_OHMS
    return SUPPLY_LEAST_VOLTS - amps * inlet - drop_after_inlet
