"""The particles beside a snapshot, or alone."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, takewhile
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .expansion import particle_factor
from .parts import SnapshotError, attributes_of, opened, whole_path

KINDS = ("particles", "tracers")
IDS = "particle_IDs"


def has_files(path: Path) -> bool:
    return any(Path(f"{path}{rank}").exists() for rank in ("", ".0", ".1"))


def _first_file(path: Path) -> Path:
    first = Path(f"{path}.0")
    return path if path.exists() and not first.exists() else first


def holds_particles(path: Path) -> bool:
    if not re.search(r"_(particles|tracers)\.h5$", path.name) or not _first_file(path).exists():
        return False
    with opened(_first_file(path)) as file:
        return "n_particles_local" in file.attrs or "pos_x" in file


class Particles(Mapping[str, NDArray[Any]]):
    """Columns by name, each in the order of the ids. They are read when asked for, and lengths grow by `stretch`."""

    def __init__(self, path: Path, stretch: float = 1) -> None:
        self.path = path
        self._stretch = stretch
        first = _first_file(path)
        with opened(first) as file:
            self.attributes = attributes_of(file)
        if first == path:
            files = [path]
        elif "nprocs" in self.attributes:
            files = [Path(f"{path}.{rank}") for rank in range(prod(self.attributes["nprocs"]))]
        else:
            files = list(takewhile(Path.exists, (Path(f"{path}.{rank}") for rank in count())))
        self._offsets: dict[object, Path] = {}
        self._counts = {each: self._inspect(each) for each in files}
        self.count = sum(self._counts.values())
        if self.attributes.get("n_particles_total", self.count) != self.count:
            raise SnapshotError(f"'{path}' has {self.count} particles of {self.attributes['n_particles_total']}")
        with opened(max(files, key=self._counts.__getitem__)) as file:
            self._stored = [name for name, item in file.items() if isinstance(item, h5py.Dataset) and item.ndim == 1]
        implied = [IDS, "mass"] if "particle_mass" in self.attributes else [IDS]
        self._names = list(dict.fromkeys([IDS, *self._stored, *implied]))

    def _inspect(self, path: Path) -> int:
        """Returns how many particles a file has."""
        with opened(path) as file:
            own = attributes_of(file)
            held = file["pos_x"].size if "pos_x" in file else 0
            if "pos_x" not in file and "n_particles_local" not in own:
                raise SnapshotError(f"'{path}' holds no particles")
        for name in ("write_id", "nprocs", "dims", "t", "n_step"):
            if own.get(name) != self.attributes.get(name):
                raise SnapshotError(f"'{path}' belongs to another run or snapshot: its {name} differs")
        if "write_id" in own and (twin := self._offsets.setdefault(own.get("offset", path), path)) != path:
            raise SnapshotError(f"'{twin}' and '{path}' are the same part, so another is lost")
        if own.get("n_particles_local", held) != held:
            raise SnapshotError(f"'{path}' says that it has {own['n_particles_local']} particles, but has {held}")
        return int(held)

    def __repr__(self) -> str:
        return f"<Particles '{self.path}': {self.count} with {', '.join(self)}>"

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def _unordered(self, name: str) -> NDArray[Any]:
        if name not in self._stored:
            return (
                np.arange(self.count) if name == IDS else np.full(self.count, float(self.attributes["particle_mass"]))
            )
        values = np.empty(self.count, np.int64 if name == IDS else np.float64)
        start = 0
        for path, held in self._counts.items():
            with opened(path) as file:
                if held and file[name].shape != (held,):
                    raise SnapshotError(f"'{path}': {name} has the shape {file[name].shape}, for {held} particles")
                values[start : start + held] = file[name] if held else 0
            start += held
        return values

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        return np.argsort(self._unordered(IDS), kind="stable")

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise MissingColumnError(f"'{self.path}' has no column '{name}'; it has: {', '.join(self)}")
        values = self._unordered(name)[self._order]
        factor = particle_factor(name, self._stretch)
        return values if factor == 1 else values * factor


class MissingColumnError(SnapshotError, KeyError):
    __str__ = SnapshotError.__str__  # without a KeyError's quotes


def particles_of(path: Path, attributes: dict[str, Any], kind: str, stretch: float) -> Particles | None:
    """Those of the snapshot at `path`. The solver's snapshots say what they have, and any other has what lies there."""
    if holds_particles(path):
        return Particles(path, stretch) if path.name.endswith(f"_{kind}.h5") else None
    beside = path.with_name(f"{path.name.removesuffix('.h5')}_{kind}.h5")
    if "configuration" not in attributes:
        return Particles(beside, stretch) if has_files(beside) else None
    if f"n_{kind}" not in attributes:
        return None
    if "particles_left_out" in attributes:
        raise SnapshotError(f"'{path}' was written without its {kind}, as n_particle asked")
    particles = Particles(beside, stretch)
    for name in ("run_id", "t", "n_step"):
        if particles.attributes.get(name, attributes.get(name)) != attributes.get(name):
            raise SnapshotError(f"'{beside}' belongs to another run or snapshot: its {name} differs")
    return particles


def load_particles(path: str | PathLike[str]) -> Particles:
    """Opens N_particles.h5 or one of its parts, which need say nothing of a grid."""
    return Particles(whole_path(Path(path).absolute()))
