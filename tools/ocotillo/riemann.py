"""The exact solution of the Riemann problem for an ideal gas, with or without a vacuum."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from .parts import Array
from .snapshot import Snapshot


class State(NamedTuple):
    density: float
    velocity: float
    pressure: float


def _slowing(side: State, pressure: float, gamma: float) -> float:
    """By how much a left-going wave that brings `side` to `pressure` lowers its velocity."""
    if pressure > side.pressure:
        mass_flux = sqrt(side.density * ((gamma + 1) * pressure + (gamma - 1) * side.pressure) / 2)
        return (pressure - side.pressure) / mass_flux
    sound = sqrt(gamma * side.pressure / side.density)
    return float(2 * sound / (gamma - 1) * ((pressure / side.pressure) ** ((gamma - 1) / (2 * gamma)) - 1))


def star_pressure(left: State, right: State, gamma: float) -> float:
    """The pressure between the two waves, by bisection; 0 where they leave a vacuum."""

    def too_low(pressure: float) -> bool:
        return _slowing(left, pressure, gamma) + _slowing(right, pressure, gamma) < left.velocity - right.velocity

    low, high = 0.0, max(left.pressure, right.pressure)
    if not too_low(low):
        return low
    while too_low(high):
        high *= 2
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if too_low(middle) else (low, middle)
    return high


def _left_wave(side: State, star: float, gamma: float, speed: Array) -> tuple[Array, float]:
    """Density, velocity and pressure at x / t = `speed`, left of the contact; and the contact's speed."""
    contact = side.velocity - _slowing(side, star, gamma)
    ratio = star / side.pressure
    sound = sqrt(gamma * side.pressure / side.density)
    if ratio > 1:
        shock = side.velocity - sound * sqrt(((gamma + 1) * ratio + gamma - 1) / (2 * gamma))
        density = side.density * ((gamma + 1) * ratio + gamma - 1) / ((gamma - 1) * ratio + gamma + 1)
        return np.where(speed < shock, np.array(side)[:, None], np.array([density, contact, star])[:, None]), contact
    in_fan = (2 + (gamma - 1) * (side.velocity - speed) / sound) / (gamma + 1)  # the sound speed, over the side's
    cooling = np.clip(in_fan, ratio ** ((gamma - 1) / (2 * gamma)), 1)
    expansion = cooling ** (2 / (gamma - 1))
    velocity = side.velocity + 2 * sound * (1 - cooling) / (gamma - 1)
    return np.array([side.density * expansion, velocity, side.pressure * expansion**gamma]), contact


def solve(left: State, right: State, gamma: float, speed: Array) -> dict[str, Array]:
    """The density, velocity_x and pressure at each x / t in `speed`."""
    star = star_pressure(left, right, gamma)
    from_left, contact = _left_wave(left, star, gamma, speed)
    mirrored, _ = _left_wave(right._replace(velocity=-right.velocity), star, gamma, -speed)
    mirrored[1] *= -1
    return dict(zip(("density", "velocity_x", "pressure"), np.where(speed < contact, from_left, mirrored), strict=True))


def exact_solution(snapshot: Snapshot, x: Array) -> dict[str, Array]:
    """The solution at `x` of the unbounded Riemann problem that the snapshot's run set up. Empty for other runs."""
    keys = snapshot.configuration
    off = dict.fromkeys(["custom_grav", "gravity_x", "self_gravity", "viscosity", "conduction", "heating"], "0")
    off |= {"driving_power": "0", "H0": "", "problem": "", "cooling": "none", "chemistry": "none", "eos": "ideal"}
    plain = all(keys.get(name, value) == value for name, value in off.items())
    if keys.get("init") != "Riemann" or not plain or "magnetic_x" in snapshot.fields or snapshot.time <= 0:
        return {}
    left, right = (State(*(float(keys[f"{name}_{side}"]) for name in ("rho", "vx", "P"))) for side in "lr")
    return solve(left, right, snapshot.attributes["gamma"], (x - float(keys["diaph"])) / snapshot.time)
