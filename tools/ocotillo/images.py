"""Slices and projections as labelled images, from a full snapshot or from the small files that a run writes."""

from dataclasses import dataclass

import numpy as np

from .fields import Cells, scalar_fractions, shown_fields
from .parts import Array, SnapshotError
from .snapshot import Index, Snapshot

PLANES = ("yz", "xz", "xy")  # across each axis

# The names of fields in a run's slice and projection files, where they differ.
SLICED = {"d": "density", "E": "Energy", "GE": "GasEnergy", "scalar": "scalar0"} | {
    f"m{axis}": f"momentum_{axis}" for axis in "xyz"
}
PROJECTED = {"d": "density", "T": "temperature", "scalar": "scalar0"} | {f"v{a}": f"velocity_{a}" for a in "xyz"}


@dataclass(frozen=True)
class Image:
    values: Array  # the horizontal index comes first
    extent: tuple[float, float, float, float]
    axes: tuple[str, str]
    label: str
    title: str


def label(name: str) -> str:
    return name.replace("_", " ") + (" (K)" if name == "temperature" else "")


def moment(time: float, scale_factor: float | None) -> str:
    return f"t = {time:.4g}" if scale_factor is None else f"redshift {round(1 / scale_factor - 1, 9) + 0:.4g}"


def title_of(snapshot: Snapshot, axis: int = 2, layer: int | None = None) -> str:
    """With the place of a `layer` of cells across `axis`."""
    title = moment(snapshot.time, snapshot.scale_factor)
    if snapshot.scale_factor is not None:
        title += ", comoving" if snapshot.is_comoving else ", proper"
    if layer is None or snapshot.dims[axis] == 1:
        return title
    return f"{title}, {'xyz'[axis]} = {snapshot.centres(axis)[layer]:.4g}"


def extent_of(snapshot: Snapshot, axis: int) -> tuple[float, float, float, float]:
    across, up = (snapshot.edges(a) for a in range(3) if a != axis)
    return across[0], across[-1], up[0], up[-1]


def _stored_images(snapshot: Snapshot, plane: str, names: dict[str, str]) -> Cells:
    prefixes = [name.removesuffix(f"_{plane}") for name in snapshot.fields if name.endswith(f"_{plane}")]
    datasets = {names.get(prefix, prefix): f"{prefix}_{plane}" for prefix in prefixes}
    if not datasets:
        raise SnapshotError(f"'{snapshot.path}' holds no image of the {plane} plane")

    return Cells(list(datasets), snapshot.attributes, lambda name: snapshot[datasets[name]])


def index_at(snapshot: Snapshot, axis: int, position: float | None) -> int:
    """The cell that holds `position` along an axis; by default the middle one."""
    edges = snapshot.edges(axis)
    if position is None:
        return snapshot.dims[axis] // 2
    if not edges[0] <= position <= edges[-1]:
        raise SnapshotError(f"{'xyz'[axis]} = {position:g} is outside the grid, from {edges[0]:g} to {edges[-1]:g}")
    return int(np.searchsorted(edges[1:-1], position, side="right"))


def slice_image(snapshot: Snapshot, name: str, axis: int = 2, position: float | None = None) -> Image:
    index = index_at(snapshot, axis, position)
    if not snapshot.holds_images:
        indices: list[Index] = [index if a == axis else slice(None) for a in range(3)]
        values = snapshot[(name, *indices)]
    elif "mx_xy" in snapshot.fields and index == index_at(snapshot, axis, None):
        values = _stored_images(snapshot, PLANES[axis], SLICED)[name]
    else:
        raise SnapshotError(f"'{snapshot.path}' does not hold that slice")
    plane = PLANES[axis]
    return Image(values, extent_of(snapshot, axis), (plane[0], plane[1]), label(name), title_of(snapshot, axis, index))


def projection_image(snapshot: Snapshot, name: str, axis: int = 2) -> Image:
    """A field per volume, or one that a problem derives, is integrated along the line of sight. Any other is
    averaged, weighted by density."""
    weighted = name.endswith(("temperature", "speed", "number", "fraction", "beta")) or name.startswith("velocity")
    weighted = (weighted or name == "mu") and name not in shown_fields(snapshot.attributes)
    plane, title = PLANES[axis], title_of(snapshot)
    extent, axes = extent_of(snapshot, axis), (plane[0], plane[1])
    if "d_xzr" in snapshot.fields:
        width, height = snapshot.attributes["Lx"], snapshot.attributes["Lz"]
        plane, extent, axes = "xzr", (-width / 2, width / 2, -height / 2, height / 2), ("x'", "z'")
    if not snapshot.holds_images:
        values = snapshot.project(name, axis, "density" if weighted else None)
    elif "mx_xy" in snapshot.fields:
        raise SnapshotError(f"'{snapshot.path}' holds slices, not projections")
    else:
        sums = _stored_images(snapshot, plane, PROJECTED)
        scalars = [stored for stored in sums.stored if not stored.startswith(("temperature", "velocity_"))]
        values = sums[scalar_fractions(scalars, snapshot.attributes).get(name, name)]
        if weighted:
            values = values / np.where(sums["density"] > 0, sums["density"], np.nan)
    return Image(values, extent, axes, f"{'density-weighted' if weighted else 'column'} {label(name)}", title)
