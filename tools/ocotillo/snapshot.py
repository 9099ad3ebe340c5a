"""A snapshot, and a run's series of them."""

import re
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .expansion import field_factor, proper_attributes, scale_factor_of, with_true_units
from .fields import Cells, derivations
from .particles import Particles, particles_of
from .parts import Array, Box, Parts, SnapshotError, is_unfinished, opened, whole_path
from .yt_dataset import make_dataset

Index = int | slice
SLAB_CELLS = 1 << 22  # how many a projection holds at once


class Snapshot:
    """Fields at cell centres, magnetic ones too, indexed as [x, y, z] with as many axes as the run had.

    `snapshot["pressure"]` is a whole field, and `snapshot["pressure", :, :, 8]` reads one plane and no more.
    """

    def __init__(self, path: Path, proper: bool = False) -> None:
        self.path = path
        self._parts = Parts(path)
        self.attributes = with_true_units(self._parts.attributes)
        self.scale_factor = scale_factor_of(self.attributes)
        self.redshift = None if self.scale_factor is None else 1 / self.scale_factor - 1
        self.is_comoving = self.scale_factor is not None and not proper
        self.stretch = self.scale_factor if proper and self.scale_factor else 1.0  # of the stored lengths
        if self.stretch != 1:
            self.attributes = proper_attributes(self.attributes, self.stretch)
        self.time: float = self.attributes.get("t", 0.0)
        self.dims = self._parts.dims
        self.dimensions = 3 if self.dims[2] > 1 else 2 if self.dims[1] > 1 else 1
        self.lower: tuple[float, ...] = self.attributes.get("bounds", (0.0, 0.0, 0.0))
        self.length: tuple[float, ...] = self.attributes.get("domain", self.dims)
        self.stored = list(self._parts.names)
        self.fields = [*self.stored, *derivations(self.stored, self.attributes)]

    def __contains__(self, name: object) -> bool:
        return name in self.fields

    @property
    def holds_images(self) -> bool:
        """Whether it is a file of slices or of projections, whose datasets are planes."""
        return "d_xy" in self.stored or "d_xzr" in self.stored

    def __repr__(self) -> str:
        return f"<Snapshot '{self.path}': {' x '.join(map(str, self.dims[: self.dimensions]))} at t = {self.time:g}>"

    @property
    def configuration(self) -> dict[str, str]:
        """The run's keys, with their values as an input file would give them."""
        return dict(re.findall(r"^(\S+) = (.*)$", self.attributes.get("configuration", ""), re.MULTILINE))

    @property
    def proper(self) -> "Snapshot":
        """The same snapshot with proper lengths, densities and fields, where those of an expanding box are comoving."""
        return Snapshot(self.path, proper=True) if self.is_comoving else self

    @cached_property
    def particles(self) -> Particles | None:
        """The massive particles, if the run had any."""
        return particles_of(self.path, self.attributes, "particles", self.stretch)

    @cached_property
    def tracers(self) -> Particles | None:
        return particles_of(self.path, self.attributes, "tracers", self.stretch)

    def positions(self, particles: Particles, axis: int) -> Array:
        """Along an axis that the grid lacks, they lie in its middle."""
        name = f"pos_{'xyz'[axis]}"
        return particles[name] if name in particles else np.full(particles.count, self.edges(axis).mean())

    def edges(self, axis: int) -> Array:
        return np.linspace(self.lower[axis], self.lower[axis] + self.length[axis], self.dims[axis] + 1)

    def centres(self, axis: int) -> Array:
        edges = self.edges(axis)
        return (edges[:-1] + edges[1:]) / 2

    def _cells(self, box: Box) -> Cells:
        def read(name: str) -> Array:
            values = self._parts.read(name, box)
            return values if self.stretch == 1 else values * field_factor(name, self.attributes, self.stretch)

        return Cells(self._parts.names, self.attributes, read)

    def _image(self, name: str) -> Array:
        with opened(self.path) as file:
            values: Array = np.asarray(file[name], dtype=float)
        prefix = name.rpartition("_")[0]
        depth = 1 if "mx_xy" in self.stored else self.stretch
        return values * field_factor(prefix, self.attributes, self.stretch) * depth

    def __getitem__(self, key: str | tuple[Any, ...]) -> Array:
        name, *given = (key,) if isinstance(key, str) else key
        if self.holds_images and name in self.stored:
            image: Array = self._image(name)[tuple(given)]
            return image
        if len(given) > 3:
            raise IndexError(f"{len(given)} indices for three axes")
        indices: list[Index] = given + [slice(None) if a < self.dimensions else 0 for a in range(len(given), 3)]
        box = []
        kept: list[Index] = []
        for index, n in zip(indices, self.dims, strict=True):
            chosen = range(n)[index]
            if isinstance(chosen, range):
                box.append(range(min(chosen, default=0), max(chosen, default=-1) + 1))
                kept.append(slice(None, None, chosen.step))
            else:
                box.append(range(chosen, chosen + 1))
                kept.append(0)
        return self._cells(tuple(box))[name][tuple(kept)]

    def project(self, name: str, axis: int = 2, weight: str | None = None) -> Array:
        """The integral of a field along an axis, or with `weight` its weighted mean. Reads slab by slab."""
        axis = range(3)[axis]
        nx, ny, nz = self.dims
        sums = np.zeros([2] + [n for a, n in enumerate(self.dims) if a != axis])
        thickness = max(1, SLAB_CELLS // (ny * nz))
        for start in range(0, nx, thickness):
            cells = self._cells((range(start, min(nx, start + thickness)), range(ny), range(nz)))
            rows = slice(None) if axis == 0 else slice(start, start + thickness)
            sums[0, rows] += (cells[name] * cells[weight] if weight else cells[name]).sum(axis)
            sums[1, rows] += cells[weight].sum(axis) if weight else 0
        result: Array = sums[0] / sums[1] if weight else sums[0] * self.length[axis] / self.dims[axis]
        return result

    def to_yt(self) -> Any:
        """A yt dataset with physical units, centred B, particles and cosmology. It reads cells as it needs them."""
        return make_dataset(self)


def series_paths(folder: Path, kind: str) -> list[Path]:
    """Finds N/N.h5 or N.h5, or Cholla's parts. Ocotillo's parts alone are unfinished, and so the last choice.
    A folder with no snapshots may have particles alone."""
    pattern = re.compile(rf"(\d+){re.escape(kind)}\.h5")
    found = {path.with_name(path.name.removesuffix(".0")) for path in _children(folder, "*.h5", "*.h5.0")}
    numbered = sorted((int(match[1]), path) for path in found if (match := pattern.fullmatch(path.name)))
    if not numbered and not kind and _children(folder, "*_particles.h5", "*_particles.h5.0"):
        return series_paths(folder, "_particles")
    if not numbered:
        raise SnapshotError(f"there are no {f'files N{kind}.h5' if kind else 'snapshots'} in '{folder}'")
    whole = {number: path for number, path in numbered if not is_unfinished(path)}
    return list((whole or dict(numbered)).values())


def _children(folder: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for level in ("", "[0-9]*/") for path in folder.glob(level + pattern)]


def load(path: str | PathLike[str]) -> Snapshot:
    """Opens N.h5, one of its parts, or the last snapshot in a folder. Refuses a missing or foreign part by name."""
    path = Path(path).absolute()
    if path.is_dir():
        return Snapshot(series_paths(path, "")[-1])
    return Snapshot(whole_path(path))


def load_series(folder: str | PathLike[str], kind: str = "") -> list[Snapshot]:
    """Opens each snapshot in a run's `outdir`, in order; or each file of a `kind` such as ".float32" or "_slice"."""
    return [Snapshot(path) for path in series_paths(Path(folder).absolute(), kind)]
