"""The fields that follow from the stored ones. All are in code units but for the temperature, in kelvin."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .parts import Array, SnapshotError

PROTON_MASS = 1.672622e-24  # g
BOLTZMANN = 1.380658e-16  # erg/K
DEFAULT_MU = 0.6


class Cells:
    """The fields in some cells. `read` gets each of the `stored` ones when it is first needed, and once."""

    def __init__(self, stored: list[str], attributes: dict[str, Any], read: Callable[[str], Array]) -> None:
        self.stored = stored
        self.attributes = attributes
        self.read = cache(read)

    def __getitem__(self, name: str) -> Array:
        if name in self.stored:
            return self.read(name)
        derived = derivations(self.stored, self.attributes)
        if name not in derived:
            raise SnapshotError(f"there is no field '{name}'; there are: {', '.join([*self.stored, *derived])}")
        with np.errstate(divide="ignore", invalid="ignore"):
            return derived[name](self)

    def attribute(self, name: str) -> Any:
        if name not in self.attributes:
            raise SnapshotError(f"the snapshot has no attribute '{name}'")
        return self.attributes[name]

    def square(self, vector: str) -> Array:
        return self[f"{vector}_x"] ** 2 + self[f"{vector}_y"] ** 2 + self[f"{vector}_z"] ** 2


Derivation = Callable[[Cells], Array]


def _thermal_energy(cells: Cells) -> Array:
    if "GasEnergy" in cells.stored:
        return cells["GasEnergy"]
    rest = cells["Energy"] - cells["kinetic_energy"]
    return rest - cells["magnetic_pressure"] if "magnetic_x" in cells.stored else rest


def _temperature(cells: Cells) -> Array:
    mu = cells["mu"] if _has_species(cells.stored, cells.attributes) else float(cells.attributes.get("mu", DEFAULT_MU))
    kelvins = mu * float(PROTON_MASS * cells.attribute("velocity_unit") ** 2 / BOLTZMANN)
    return kelvins * cells["pressure"] / cells["density"]


def _per_mass(name: str) -> Derivation:
    return lambda cells: cells[name] / cells["density"]


GAS: dict[str, Derivation] = {
    **{f"velocity_{axis}": _per_mass(f"momentum_{axis}") for axis in "xyz"},
    "speed": lambda cells: np.sqrt(cells.square("velocity")),
    "kinetic_energy": lambda cells: cells["density"] * cells.square("velocity") / 2,
    "thermal_energy": _thermal_energy,
    "pressure": lambda cells: float(cells.attribute("gamma") - 1) * cells["thermal_energy"],
    "temperature": _temperature,
    "sound_speed": lambda cells: np.sqrt(float(cells.attribute("gamma")) * cells["pressure"] / cells["density"]),
    "mach_number": lambda cells: cells["speed"] / cells["sound_speed"],
}

# An isothermal gas has no energy of its own, and its snapshots have a sound speed.
ISOTHERMAL: dict[str, Derivation] = {
    **{name: derive for name, derive in GAS.items() if name != "thermal_energy"},
    "pressure": lambda cells: float(cells.attribute("sound_speed")) ** 2 * cells["density"],
    "sound_speed": lambda cells: np.full_like(cells["density"], cells.attribute("sound_speed")),
}

MAGNETIC: dict[str, Derivation] = {
    "magnetic_strength": lambda cells: np.sqrt(cells.square("magnetic")),
    "magnetic_pressure": lambda cells: cells.square("magnetic") / 2,
    "plasma_beta": lambda cells: cells["pressure"] / cells["magnetic_pressure"],
}


# A run with chemistry carries three species, and its slices have only those. An electron counts as a proton's mass.
CARRIED = {"HI_density", "HeI_density", "HeII_density"}
IONS: dict[str, Derivation] = {
    "HII_density": lambda cells: (1 - float(cells.attribute("YHe"))) * cells["density"] - cells["HI_density"],
    "HeIII_density": lambda cells: (
        float(cells.attribute("YHe")) * cells["density"] - cells["HeI_density"] - cells["HeII_density"]
    ),
    "e_density": lambda cells: cells["HII_density"] + cells["HeII_density"] / 4 + cells["HeIII_density"] / 2,
}


def _has_species(stored: list[str], attributes: dict[str, Any]) -> bool:
    return set(stored) >= CARRIED and ("YHe" in attributes or set(stored) >= set(IONS))


def _mu(cells: Cells) -> Array:
    helium = cells["HeI_density"] + cells["HeII_density"] + cells["HeIII_density"]
    return cells["density"] / (cells["HI_density"] + cells["HII_density"] + helium / 4 + cells["e_density"])


def shown_fields(attributes: dict[str, Any]) -> list[str]:
    """Those that a problem's hook derives, whose units are not known."""
    return str(attributes.get("shown_fields", "")).split()


def scalars_among(stored: list[str], attributes: dict[str, Any]) -> list[str]:
    """The passive scalars of a fluid's snapshot, which Cholla may name freely."""
    others = {"density", "Energy", "GasEnergy", "grav_potential", *shown_fields(attributes)}
    return [name for name in stored if name not in others and not name.startswith(("momentum_", "magnetic_"))]


def scalar_fractions(stored: list[str], attributes: dict[str, Any]) -> dict[str, str]:
    """The dataset behind each fraction, which goes by that dataset's name and by the one that the problem gave."""
    return {
        f"{label}_fraction": name
        for name in scalars_among(stored, attributes)
        for label in (name, attributes.get(f"{name}_name", name))
    }


def derivations(stored: list[str], attributes: dict[str, Any]) -> dict[str, Derivation]:
    isothermal = "Energy" not in stored and "sound_speed" in attributes
    if not {"density", "momentum_x", "momentum_y", "momentum_z"} <= set(stored) or not (
        isothermal or "Energy" in stored
    ):
        return {}
    fractions = {label: _per_mass(name) for label, name in scalar_fractions(stored, attributes).items()}
    derived = (ISOTHERMAL if isothermal else GAS) | (MAGNETIC if "magnetic_x" in stored else {}) | fractions
    if _has_species(stored, attributes):
        derived |= {name: derive for name, derive in IONS.items() if name not in stored} | {"mu": _mu}
    return derived
