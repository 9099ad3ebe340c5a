"""Handing a snapshot to yt, whose own reader for these files has no magnetic field and no named scalars."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise, product
from math import ceil, pi, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from .expansion import little_h
from .fields import DEFAULT_MU, PROTON_MASS, scalars_among, shown_fields
from .particles import IDS, KINDS
from .parts import Array

if TYPE_CHECKING:
    from .snapshot import Snapshot

BLOCK = 128  # the most cells along a side of one of yt's grids

DENSITY = "code_mass/code_length**3"
ENERGY_DENSITY = "code_mass/(code_length*code_time**2)"

# yt's name for a field: ours, and its unit.
GAS_FIELDS = {
    "density": ("density", DENSITY),
    "pressure": ("pressure", ENERGY_DENSITY),
    "temperature": ("temperature", "K"),
    "mean_molecular_weight": ("mu", "dimensionless"),
    "total_energy_density": ("Energy", ENERGY_DENSITY),
    "gravitational_potential": ("grav_potential", "code_velocity**2"),
    **{f"velocity_{axis}": (f"velocity_{axis}", "code_velocity") for axis in "xyz"},
    **{f"magnetic_field_{axis}": (f"magnetic_{axis}", "code_magnetic") for axis in "xyz"},
}

# Our name for a column of particles: yt's, and its unit.
COLUMNS = {
    IDS: ("particle_index", ""),
    "mass": ("particle_mass", "code_mass"),
    "density": ("particle_gas_density", DENSITY),
    "temperature": ("particle_gas_temperature", "K"),
    **{f"pos_{axis}": (f"particle_position_{axis}", "code_length") for axis in "xyz"},
    **{f"vel_{axis}": (f"particle_velocity_{axis}", "code_velocity") for axis in "xyz"},
}


def make_dataset(snapshot: Snapshot) -> Any:
    import yt

    shown = [name for name in shown_fields(snapshot.attributes) if name in snapshot.stored and name not in GAS_FIELDS]
    if "pressure" in snapshot.fields:
        fields = {name: field for name, field in GAS_FIELDS.items() if field[0] in snapshot.fields}
        fields |= {name: (name, DENSITY) for name in scalars_among(snapshot.stored, snapshot.attributes)}
        fields |= {name: (name, "dimensionless") for name in shown}
        fields |= {name: (name, "dimensionless") for name in snapshot.fields if name.endswith("_fraction")}
    else:  # not a fluid's
        fields = {name: GAS_FIELDS.get(name, (name, "dimensionless")) for name in snapshot.fields}

    def grid(block: tuple[tuple[int, int], ...]) -> dict[Any, Any]:
        def read(_grid: Any, field: tuple[str, str]) -> Array:
            return snapshot[(fields[field[1]][0], *(slice(*along) for along in block))]

        return {
            "left_edge": [snapshot.edges(axis)[start] for axis, (start, _) in enumerate(block)],
            "right_edge": [snapshot.edges(axis)[stop] for axis, (_, stop) in enumerate(block)],
            "dimensions": [stop - start for start, stop in block],
            "level": 0,
            **{name: (read, unit) for name, (_, unit) in fields.items()},
        }

    length, mass, time = (snapshot.attributes.get(f"{name}_unit", 1.0) for name in ("length", "mass", "time"))
    grids = [grid(block) for block in product(*map(_blocks, snapshot.dims))]
    for kind in KINDS if "particles_left_out" not in snapshot.attributes else ():
        _deal_out(snapshot, kind, grids)
    dataset = yt.load_amr_grids(
        grids,
        snapshot.dims,
        bbox=np.array([snapshot.edges(axis)[[0, -1]] for axis in range(3)]),
        sim_time=snapshot.time,
        length_unit=(length, "cm"),
        mass_unit=(mass, "g"),
        time_unit=(time, "s"),
        velocity_unit=(length / time, "cm/s"),
        magnetic_unit=(sqrt(4 * pi * mass / length) / time, "gauss"),  # the code's magnetic pressure is B^2 / 2
        periodicity=_periodicity(snapshot),
        dataset_name=snapshot.path.name,
    )
    if snapshot.redshift is not None:
        dataset = _expanding(dataset, snapshot)
    dataset.dimensionality = 3  # or yt leaves the components along collapsed axes out of every magnitude
    dataset.gamma = snapshot.attributes.get("gamma", dataset.gamma)
    dataset.mu = snapshot.attributes.get("mu", DEFAULT_MU)
    for name in fields:
        if ("gas", name) not in dataset.field_info or name in ("mean_molecular_weight", *shown):  # in place of yt's own
            dataset.add_field(("gas", name), _alias(name), "local", units=fields[name][1], force_override=True)
    if "mean_molecular_weight" in fields:
        dataset.add_field(("gas", "number_density"), _number_density, "local", units="cm**-3", force_override=True)
    return dataset


def _number_density(field: Any, data: Any) -> Any:
    return data["gas", "density"] / (data["gas", "mean_molecular_weight"] * data.ds.quan(PROTON_MASS, "g"))


def _deal_out(snapshot: Snapshot, kind: str, grids: list[dict[Any, Any]]) -> None:
    """Gives each grid its particles of one kind. yt wants three coordinates and a mass of every kind."""
    particles = getattr(snapshot, kind)
    if particles is None or not particles.count:
        return
    columns = {"mass": np.zeros(particles.count), **particles}
    owners = np.zeros(particles.count, int)
    for axis, cells in enumerate(snapshot.dims):
        along = columns[f"pos_{'xyz'[axis]}"] = snapshot.positions(particles, axis)
        cuts = snapshot.edges(axis)[[start for start, _ in _blocks(cells)[1:]]]
        owners = owners * (len(cuts) + 1) + np.searchsorted(cuts, along, side="right")
    order = np.argsort(owners, kind="stable")
    for grid, own in zip(grids, np.split(order, np.searchsorted(owners[order], range(1, len(grids)))), strict=True):
        for column, values in columns.items():
            name, unit = COLUMNS.get(column, (f"particle_{column}", ""))
            grid[kind, name] = (values[own], unit)


def _expanding(dataset: Any, snapshot: Snapshot) -> Any:
    """No loader of yt takes a cosmology, but its datasets read one from their handlers. Its code units are proper."""
    handler, attributes = dataset.stream_handler, snapshot.attributes
    handler.cosmology_simulation = 1
    handler.current_redshift = snapshot.redshift
    handler.hubble_constant = little_h(attributes)
    handler.omega_matter, handler.omega_lambda = attributes.get("Omega_M", 1.0), attributes.get("Omega_L", 0.0)
    expanding = type(dataset)(handler)
    expanding.cosmology.omega_curvature = 1 - handler.omega_matter - handler.omega_lambda
    age = expanding.cosmology.t_from_z(snapshot.redshift).to_value("s")  # our clock is conformal
    expanding.current_time = expanding.quan(age, "s").to("code_time")
    return expanding


def _blocks(cells: int) -> list[tuple[int, int]]:
    """Splits an axis evenly: yt can take no derivative on a remainder that is one cell thick."""
    count = ceil(cells / BLOCK)
    return list(pairwise(cells * n // count for n in range(count + 1)))


def _periodicity(snapshot: Snapshot) -> tuple[bool, ...]:
    """An axis of one cell counts as periodic, so that derivatives find neighbours along it."""
    flags = snapshot.attributes.get("periodicity", (0, 0, 0))
    return tuple(bool(flag) or cells == 1 for flag, cells in zip(flags, snapshot.dims, strict=True))


def _alias(name: str) -> Callable[[Any, Any], Any]:
    return lambda field, data: data["stream", name]
