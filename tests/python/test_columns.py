"""A simulation's particles and tracers."""

import numpy as np
import pytest
from simulations import small

import ocotillo
from ocotillo import InputError, Simulation, box


def free_particles(backend):
    """They start in the middle of the box, so that the outer ranks have few or none."""
    keys = {"init": "Spherical_Overdensity_3D", "gas": 0, "self_gravity": 0, "backend": backend}
    return Simulation(**box(18, 7, 6), **keys)


def test_what_is_written_moves_the_particles_and_copies_stay(backend):
    with free_particles(backend) as sim:
        start, ids = sim.gather("particles/pos_x"), sim.gather("particles/particle_IDs")
        assert ids.tolist() == list(range(18 * 7 * 6))
        held = sim["particles/pos_x"]
        kept = held.copy()
        sim["particles/vel_x"] = np.sin(ids)
        sim["particles/vel_y"] = 0.5
        sim["particles/mass"] = 1.0 + sim["particles/particle_IDs"]
        sim.advance(0.8)
        np.testing.assert_allclose(sim.gather("particles/pos_x"), (start + 0.8 * np.sin(ids)) % 1, rtol=0, atol=1e-13)
        np.testing.assert_equal(sim.gather("particles/mass"), 1 + ids)
        assert sim.measure("particle_momentum_y") == 0.5 * (1 + ids).sum()
        np.testing.assert_equal(held, kept)
        with pytest.raises(ValueError, match="read-only"):
            held[...] = 0


def test_particles_that_are_put_on_one_rank_go_there(backend):
    with free_particles(backend) as sim:
        sim["particles/pos_x"] = 0.99
        sim["particles/vel_z"] = 1
        sim.step()
        assert len(sim["particles/mass"]) == (18 * 7 * 6 if sim.block[0].stop == 18 else 0)
        assert sim.gather("density")[1:-1].max() == 0


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("particles/mass", [1, 2], r"needs \(756,\)"),
        ("particles/vel_x", np.nan, "finite"),
        ("particles/particle_IDs", 0, "cannot be changed"),
        ("tracers/pos_x", 0, "no column 'tracers/pos_x'; it has: particles/"),
    ],
)
def test_a_wrong_column_is_refused(name, values, words):
    with free_particles("cpu") as sim, pytest.raises(InputError, match=words):
        sim[name] = values


def test_a_callback_and_a_snapshot_see_the_same_tracers(backend, folder):
    seen = []
    with small(backend, n_tracers=300) as sim:
        sim.step(3, callback=lambda sim: seen.append({name: sim.gather(name) for name in sim.columns}))
        sim.save("0.h5")
    tracers = ocotillo.load("0.h5").tracers
    assert tracers.count > 250
    np.testing.assert_equal({f"tracers/{name}": values for name, values in tracers.items()}, seen[-1])
    assert not np.array_equal(seen[0]["tracers/pos_x"], seen[-1]["tracers/pos_x"])


def test_the_progress_of_an_expanding_box_ends_at_its_last_redshift(folder, capfd):
    universe = {"H0": 70, "Omega_M": 1, "Omega_L": 0, "Init_redshift": 15, "End_redshift": 13, "gas": 0}
    with Simulation(init="Zeldovich_Pancake", outdir="out", **universe, **box(18, 6, 6, length=1e4)) as sim:
        assert sim.run()
        end = 2 / 0.1 / np.sqrt(14)  # the conformal time, with H0 = 0.1 h km/s/kpc
        assert sim.time == pytest.approx(end, rel=1e-9)
        assert sim.comm.rank > 0 or f"t = {end:.4g} of {end:.4g}" in capfd.readouterr().err
    assert ocotillo.load("out").redshift == pytest.approx(13, rel=1e-14)


def test_particles_that_are_put_past_an_open_face_are_counted(backend):
    keys = {"init": "Spherical_Overdensity_3D", "particles": 1, "n_tracers": 50, "self_gravity": 0, "gamma": 1.4}
    with Simulation(**box(18, 7, 6, faces="diode"), **keys, backend=backend) as sim:
        before = [sim.measure(name) for name in ("particles", "particle_mass", "tracers")]
        sim["particles/pos_x"] = sim["tracers/pos_x"] = 100
        sim.step()
        assert [sim.measure(name) for name in ("particles_out", "particle_mass_out", "tracers_out")] == pytest.approx(
            before
        )
