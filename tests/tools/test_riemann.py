import numpy as np
import pytest

from ocotillo.riemann import State, solve, star_pressure

GAMMA = 1.4
TUBES = {
    "sod": (State(1, 0, 1), State(0.125, 0, 0.1)),
    "two shocks": (State(6, 19.6, 461), State(6, -6.2, 46)),
    "two fans": (State(1, -2, 0.4), State(1, 2, 0.4)),
    "vacuum": (State(1, -5, 0.4), State(2, 4, 0.3)),
    "uniform": (State(1, 3, 2), State(1, 3, 2)),
}


def test_sod_has_its_known_plateau():
    solution = solve(*TUBES["sod"], GAMMA, np.array([0.5, 1.5]))
    assert star_pressure(*TUBES["sod"], GAMMA) == pytest.approx(0.30313, rel=2e-5)
    assert solution["velocity_x"] == pytest.approx(0.92745, rel=2e-5)


def conserved_and_flux(density, velocity, pressure):
    energy = pressure / (GAMMA - 1) + density * velocity**2 / 2
    conserved = np.array([density, density * velocity, energy])
    return conserved, conserved * velocity + np.array([0 * pressure, pressure, pressure * velocity])


@pytest.mark.parametrize("left, right", TUBES.values(), ids=TUBES)
def test_the_solution_conserves_mass_momentum_and_energy(left, right):
    half, cells = 30, 600_000
    speed = (np.arange(cells) + 0.5) * 2 * half / cells - half
    totals = conserved_and_flux(*solve(left, right, GAMMA, speed).values())[0].mean(axis=1) * 2 * half
    (start_left, inflow), (start_right, outflow) = conserved_and_flux(*left), conserved_and_flux(*right)
    assert totals == pytest.approx(half * (start_left + start_right) + inflow - outflow, rel=2e-5, abs=1e-9)
