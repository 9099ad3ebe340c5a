"""A snapshot starts a run with other physics, or on a finer grid."""

import math
import shutil

import numpy as np
import pytest
from conftest import ROOT
from results import assert_same_bits, box, read_fields, read_history
from runs import SOD, contents

AXES = "xyz"
SIDES = {"init": "Riemann", "diaph": 0.5, "rho_l": 1, "rho_r": 0.5}


def magnetic_energy(fields):
    """Of a 3D grid."""
    faces = [fields.get(f"magnetic_{axis}") for axis in AXES]
    return sum((np.delete(b, 0, n) + np.delete(b, -1, n)) ** 2 / 8 for n, b in enumerate(faces) if b is not None)


def heat(fields):
    kinetic = sum(fields[f"momentum_{axis}"] ** 2 for axis in AXES) / (2 * fields["density"])
    return fields["Energy"] - kinetic - magnetic_energy(fields)


def coarsened(array, factors):
    shape = [n for size, factor in zip(array.shape, factors, strict=True) for n in (size // factor, factor)]
    return array.reshape(shape).mean(axis=(1, 3, 5))


def assert_refines(coarse, fine, factors):
    for name in ("density", "momentum_x", "momentum_y", "momentum_z", "Energy", *(n for n in coarse if "scalar" in n)):
        change = math.fsum(fine[name].flat) / fine[name].size - math.fsum(coarse[name].flat) / coarse[name].size
        assert abs(change) < 1e-13 * np.abs(coarse[name]).mean(), name
    per_mass = [name for name in coarse if name.startswith(("momentum", "scalar"))]
    for old, new in [
        (coarse["density"], fine["density"]),
        (heat(coarse), heat(fine)),
        *((coarse[name] / coarse["density"], fine[name] / fine["density"]) for name in per_mass),
    ]:
        assert old.min() - 1e-13 < new.min() and new.max() < old.max() + 1e-13
    for n, name in enumerate(name for name in coarse if "magnetic" in name):
        on_old_faces = np.take(fine[name], range(0, fine[name].shape[n], factors[n]), n)
        flux = coarsened(on_old_faces, [1 if axis == n else factors[axis] for axis in range(3)])
        assert np.abs(flux - coarse[name]).max() < 1e-13 * np.abs(coarse[name]).max()


def start_from(program, file, indir, outdir, cells, **keys):
    """Writes the start state alone, from snapshot 1, and returns it."""
    sizes = {f"n{axis}": n for axis, n in zip(AXES, cells, strict=False)}
    program(file, init="Read_Grid", indir=indir, nfile=1, outdir=outdir, **sizes, **keys)
    return read_fields(program.folder / outdir, 1)


def test_mhd_turbulence_goes_on_at_two_and_three_times_the_resolution(ocotillo, inputs, tmp_path, backend):
    file = inputs / "turbulence.txt"
    keys = {"field": 0.3, "acceleration": 60, "cfl": 1, "n_steps_limit": 12, "gamma": 1.4, "backend": backend}
    ocotillo(file, outdir="coarse", ranks=2, **keys)
    coarse = read_fields(tmp_path / "coarse", 1)
    assert coarse["density"].std() > 0.05 and coarse["magnetic_y"].std() > 0.03
    for factor in (2, 3):
        fine = start_from(ocotillo, file, "coarse", f"by{factor}", [32 * factor] * 3, ranks=3, **keys)
        assert_refines(coarse, fine, [factor] * 3)
        divergence = sum(np.diff(fine[f"magnetic_{axis}"], axis=n) for n, axis in enumerate(AXES))
        assert np.abs(divergence).max() < 1e-14
    alone = start_from(ocotillo, file, "coarse", "alone", [64] * 3, **keys)
    assert_same_bits(alone, read_fields(tmp_path / "by2", 1))


def test_a_refined_wave_is_accurate_at_second_order(ocotillo, tmp_path):
    wave = {"init": "Sound_Wave", "rho": 1, "P": 0.6, "A": 0.1, "gamma": 5 / 3, "tout": 0, "outstep": 1}
    file, errors = ocotillo.write_input(**wave, **box([16]), backend="cpu"), []
    for n in (32, 64, 128):
        ocotillo(file, nx=n, outdir=f"set{n}")
    for n in (32, 64):
        ocotillo(file, nx=2 * n, init="Read_Grid", indir=f"set{n}", outdir=f"from{n}")
        exact, found = (read_fields(tmp_path / name, 0) for name in (f"set{2 * n}", f"from{n}"))
        errors.append(np.array([np.abs(found[name] - exact[name]).mean() for name in ("density", "momentum_x")]))
    assert np.log2(errors[0] / errors[1]).min() > 1.8


def test_shocks_between_walls_are_refined_by_another_factor_along_each_axis(ocotillo, tmp_path):
    blast = {"init": "Spherical_Overpressure_3D", "gamma": 1.4, "tout": 9, "outstep": 9, "n_steps_limit": 6}
    file = ocotillo.write_input(**blast, **box([10, 9, 8], faces="reflect"), backend="cpu")
    ocotillo(file, outdir="coarse")
    fine = start_from(ocotillo, file, "coarse", "fine", [20, 9, 32], dual_energy=1, n_scalars=1)
    assert_refines(read_fields(tmp_path / "coarse", 1), fine, [2, 1, 4])
    assert fine["GasEnergy"] == pytest.approx(heat(fine), rel=1e-13)
    assert not fine["scalar0"].any()
    ocotillo(file, outdir="fine", nx=20, nz=32, dual_energy=1, n_scalars=1, resume=1, n_steps_limit=8)
    assert "init=Read_Grid" in ocotillo.fails(file, outdir="coarse", nx=20, resume=1, n_steps_limit=8)
    assert "whole multiple" in ocotillo.fails(file, init="Read_Grid", indir="coarse", nx=15, outdir="odd")


@pytest.mark.parametrize(
    ("keys", "rounding"), [({"precision": "single"}, 1e-6), ({"eos": "isothermal", "sound_speed": 1}, 1e-14)]
)
def test_a_plane_of_species_in_a_field_is_refined_and_steps_on(ocotillo, tmp_path, keys, rounding):
    flow = {"problem": ROOT / "tests/solver/problems/species.c", "field": 1, "gamma": 1.4, "tout": 9, "outstep": 9}
    file = ocotillo.write_input(**flow, **box([12, 10]), **keys, n_steps_limit=4, n_history=1, backend="cpu")
    ocotillo(file, outdir="coarse")
    finer = {"init": "Read_Grid", "indir": "coarse", "nfile": 1, "nx": 36, "ny": 20, "n_steps_limit": 6}
    ocotillo("check", file, **finer)
    ocotillo(file, **finer, outdir="fine")
    old, new = read_history(tmp_path / "coarse")[-1], read_history(tmp_path / "fine")
    assert list(new["step"]) == [4, 5, 6]
    for name in ("mass", "momentum_x", "momentum_z", "total_scalar2", "total_scalar3"):
        assert new[name] == pytest.approx(old[name], abs=rounding), name
    assert new["div_b_max"].max() < rounding


def test_a_cold_fast_flow_resumes_with_dual_energy(ocotillo, tmp_path, backend):
    cold = SIDES | {"vx_l": 100, "vx_r": 100, "P_l": 1e-3, "P_r": 2e-3, "gamma": 1.4, "tout": 1, "outstep": 1}
    file = ocotillo.write_input(**cold, **box([32]), outdir="out", backend=backend)
    ocotillo(file, n_steps_limit=5)
    stored = read_fields(tmp_path / "out", 1)
    start = start_from(ocotillo, file, "out", "start", [32], dual_energy=1, n_steps_limit=5)
    assert np.abs(start.pop("GasEnergy") - heat(stored)).max() < 2 * np.spacing(stored["Energy"].max())
    assert_same_bits(start, stored)

    ocotillo(file, resume=1, dual_energy=1, n_steps_limit=9, ranks=2)
    ocotillo(file, resume=1, dual_energy=1, n_steps_limit=9, outdir="start")
    assert_same_bits(read_fields(tmp_path / "out", 2), read_fields(tmp_path / "start", 2))
    assert "drop_fields=GasEnergy" in ocotillo.fails(file, resume=1, n_steps_limit=12)


def test_a_field_comes_and_goes_and_the_gas_keeps_its_heat(ocotillo, tmp_path, backend):
    tube = SIDES | {"P_l": 1, "P_r": 0.1, "gamma": 1.4, "tout": 1, "outstep": 1, "n_steps_limit": 4, "backend": backend}
    file = ocotillo.write_input(**tube, **box([12, 4, 4]))
    ocotillo(file, outdir="hydro")
    hydro = read_fields(tmp_path / "hydro", 1)
    shutil.copytree(tmp_path / "hydro", tmp_path / "mhd")
    ocotillo(file, outdir="mhd", resume=1, mhd=1, By_l=2, By_r=1, n_steps_limit=5, n_history=1)
    first, old = read_history(tmp_path / "mhd")[0], read_history(tmp_path / "hydro")[-1]
    assert first["magnetic_energy"] == pytest.approx((4 + 1) / 4)
    assert first["energy"] - first["magnetic_energy"] == pytest.approx(old["energy"], rel=1e-14)
    assert first["pressure_min"] == pytest.approx(old["pressure_min"], rel=1e-13)

    back = {"init": "Read_Grid", "indir": "mhd", "nfile": 2, "outdir": "back", "mhd": 0, "n_steps_limit": 5}
    assert "drop_fields=magnetic_x,magnetic_y,magnetic_z" in ocotillo.fails(file, **back)
    ocotillo(file, **back, drop_fields="magnetic_x,magnetic_y,magnetic_z")
    without = read_fields(tmp_path / "back", 2)
    assert without.keys() == hydro.keys()
    assert heat(without) == pytest.approx(heat(read_fields(tmp_path / "mhd", 2)), rel=1e-13)


def test_scalars_and_packages_are_added_as_zeros_and_dropped_only_by_name(ocotillo, tmp_path):
    file, out = ocotillo.write_input(**SOD, resume=1, backend="cpu"), tmp_path / "out"
    ocotillo(file, outdir="whole", n_scalars=1, n_steps_limit=12)
    whole = read_fields(tmp_path / "whole", 1)
    ocotillo(file, n_scalars=1, n_steps_limit=4)
    warnings = ocotillo(file, n_scalars=2, dust=1, n_steps_limit=12).stderr
    assert "adds the field 'scalar1'" in warnings and "adds the field 'dust_density'" in warnings
    more = read_fields(out, 2)
    assert not more.pop("scalar1").any() and not more.pop("dust_density").any()
    assert_same_bits(more, whole)

    before = contents(out)
    assert "drop_fields=dust_density" in ocotillo.fails(file, n_scalars=2)
    assert contents(out) == before
    fewer = {"n_scalars": 1, "drop_fields": "scalar0,dust_density"}
    assert "drops the field 'scalar0'" in ocotillo(file, n_steps_limit=13, **fewer).stderr
    assert not read_fields(out, 3)["scalar0"].any()
    assert "drops" not in ocotillo(file, n_steps_limit=14, **fewer).stderr


def test_open_faces_become_periodic_only_if_the_field_is_the_same_at_both(ocotillo, inputs):
    keys = {"nx": 16, "ny": 16, "tout": 0.1, "outstep": 0.1}
    ocotillo(inputs / "orszag_tang.txt", xl_bcnd="outflow", xu_bcnd="outflow", outdir="open", **keys)
    again = keys | {"init": "Read_Grid", "indir": "open", "tout": 0.11, "outdir": "again"}
    for command in (["check"], []):
        assert "x is periodic, but 'magnetic_x'" in ocotillo.fails(
            *command, inputs / "orszag_tang.txt", nfile=1, **again
        )
    ocotillo(inputs / "orszag_tang.txt", nfile=0, **again)
