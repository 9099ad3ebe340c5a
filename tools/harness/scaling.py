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
    rim: float  # what packing them, unpacking them and sweeping the cells beside them apart adds
    staging: float  # packing them, and their way through the host's memory and MPI


def step_time(measured: Measured, network: Network, devices: int, through_host: bool) -> float:
    """The cubes of a periodic grid are split along one more axis with each doubling, up to three.

    The interior's work, the wire and any staging go on at once, and the slowest of them counts. Each split axis then
    adds its rim. The one reduction is a tree, up and down.
    """
    doublings = log2(devices)
    axes = min(3, int(doublings))
    ghost_cells = (measured.side + 2 * GHOST_LAYERS) ** axes * measured.side ** (3 - axes) - measured.side**3
    wire = ghost_cells * BYTES_PER_CELL / network.bandwidth + (3**axes - 1) * network.latency
    beside = max(measured.compute, wire, axes * measured.staging if through_host else 0)
    return float(beside + axes * measured.rim + 2 * doublings * network.latency)
