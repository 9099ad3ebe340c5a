"""A model of weak scaling, from times measured on one device and a network that is only assumed."""

from dataclasses import dataclass
from math import log2

GHOST_LAYERS, BYTES_PER_CELL = 3, 5 * 8  # of the default hydro scheme


@dataclass(frozen=True)
class Network:
    bandwidth: float  # bytes a second out of each device
    latency: float  # seconds a message


@dataclass(frozen=True)
class Measured:
    """Seconds a step for a cube of `side` cells. The last two are for the two faces of one axis."""

    side: int
    compute: float
    unhidden: float  # what exchanging those faces beside the interior adds to a step
    staging: float  # packing, copying and unpacking them with nothing beside it


def step_time(measured: Measured, network: Network, devices: int) -> float:
    """The cubes of a periodic grid are split along one more axis with each doubling, up to three.

    Each split axis adds its measured cost. Staging and the wire take their turns beside the interior's work, and what
    they need beyond it adds to the step. The one reduction is a tree, up and down.
    """
    doublings = log2(devices)
    axes = min(3, int(doublings))
    ghost_cells = (measured.side + 2 * GHOST_LAYERS) ** axes * measured.side ** (3 - axes) - measured.side**3
    wire = ghost_cells * BYTES_PER_CELL / network.bandwidth + (3**axes - 1) * network.latency
    interior = measured.compute * (1 - 2 * GHOST_LAYERS / measured.side) ** axes
    waiting = max(0, axes * measured.staging + wire - interior)
    return float(measured.compute + axes * measured.unhidden + waiting + 2 * doublings * network.latency)
