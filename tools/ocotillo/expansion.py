"""An expanding box: the units of its files, and the proper values of what they hold, which is comoving."""

from math import sqrt
from typing import Any

from .fields import shown_fields

KILOPARSEC = 3.08567758e21  # cm
SOLAR_MASS = 1.98847e33  # g

# The power of the scale factor by which a proper value exceeds the stored one. Velocities are peculiar already.
LENGTH, DENSITY, FIELD = 1, -3, -1.5
UNITS = {"length_unit": LENGTH, "time_unit": LENGTH, "density_unit": DENSITY, "energy_unit": DENSITY}
UNITS_OF_B = ("magnetic_field_unit", "magnetic_unit")


def scale_factor_of(attributes: dict[str, Any]) -> float | None:
    for name in ("Current_a", "current_a"):
        if name in attributes:
            return float(attributes[name])
    return 1 / (1 + float(attributes["current_z"])) if "current_z" in attributes else None


def little_h(attributes: dict[str, Any]) -> float:
    """1 if the file does not say, which leaves h in the units."""
    return 10 * float(attributes.get("H0", 0.1))  # from km/s/kpc


def with_true_units(attributes: dict[str, Any]) -> dict[str, Any]:
    """Cholla's cosmological files name the units of its other runs, and hold kpc / h, solar masses / h and km / s."""
    a = scale_factor_of(attributes)
    if a is None or str(attributes.get("Git Commit Hash")).startswith("ocotillo"):
        return attributes
    length, mass, velocity = a * KILOPARSEC / little_h(attributes), SOLAR_MASS / little_h(attributes), 1e5
    density = mass / length**3
    units = {"length_unit": length, "mass_unit": mass, "time_unit": length / velocity, "velocity_unit": velocity}
    units |= {"density_unit": density, "energy_unit": density * velocity**2}
    return attributes | units | {name: sqrt(density) * velocity for name in attributes if name == UNITS_OF_B[0]}


def proper_attributes(attributes: dict[str, Any], a: float) -> dict[str, Any]:
    """Lengths become proper, and each unit is again what turns a value into cgs."""
    powers = {name: -power for name, power in (UNITS | dict.fromkeys(UNITS_OF_B, FIELD)).items()}
    powers |= dict.fromkeys(("bounds", "domain", "dx", "Lx", "Lz"), LENGTH)

    def scaled(value: Any, factor: float) -> Any:
        return tuple(each * factor for each in value) if isinstance(value, tuple) else value * factor

    return {name: scaled(value, a ** powers[name]) if name in powers else value for name, value in attributes.items()}


def field_factor(name: str, attributes: dict[str, Any], a: float) -> float:
    """For a stored field. The potential is proper as it is, and what a problem derives has no known unit."""
    if name == "grav_potential" or name in shown_fields(attributes):
        return 1
    return float(a ** (FIELD if name.startswith("magnetic_") else DENSITY))


def particle_factor(name: str, a: float) -> float:
    return a**LENGTH if name.startswith("pos_") else a**DENSITY if name == "density" else 1
