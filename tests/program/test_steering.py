"""A problem's hooks see their neighbours and steer the run, and the run says what holds it back."""

import re

import h5py
import numpy as np
import pytest
from results import box, read_centres, read_fields, read_history
from runs import SOD, STOPPED, assert_same_run, clock, contents, history, numbers

from ocotillo import load

VORTEX = r"""
#include <ocotillo/problem.h>
static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  *gas = (oco_gas){.rho = 1, .p = 10};
  gas->vx = sin(at.x) * cos(at.y) * cos(at.z);
  gas->vy = -cos(at.x) * sin(at.y) * cos(at.z);
}
static oco_vector vorticity(const oco_gas *gas) {
  const oco_gradients d = oco_gradients_of(gas);
  return oco_curl(d.vx, d.vy, d.vz);
}
static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  const oco_vector w = vorticity(gas);
  measures[0] = (w.x * w.x + w.y * w.y + w.z * w.z) / 2 * setup->volume;
  measures[1] = measures[2] = measures[3] = at.i == 5 && at.j == 6 && at.k == 7 ? NAN : 1;
}
static void derive(const oco_setup *setup, oco_point at, const oco_gas *gas, double *fields) {
  fields[0] = vorticity(gas).z;
  fields[1] = gas->p;
}
OCO_PROBLEM = {.initial = initial, .measure = measure, .derive = derive, .fields = {"spin", "pressure_seen"},
               .measures = {{"enstrophy"}, {"sum"}, {"least", OCO_MEASURE_MIN}, {"most", OCO_MEASURE_MAX}},
               .gradients = OCO_IN_MEASURE | OCO_IN_DERIVE};
"""

WATCHED = r"""
#include <ocotillo/problem.h>
static void measure(const oco_setup *setup, oco_point at, const oco_gas *gas, double *measures) {
  measures[0] = gas->rho * gas->vx * setup->volume;
}
static void each_step(const oco_setup *setup, double t, double dt, const double *measures, double *memo) {
  if (measures[0] > 0.03 && !memo[0]) oco_ask_for_output(setup), memo[0] = 1;
  if (measures[0] > 0.06) oco_stop(setup, "the gas has got going");
}
OCO_PROBLEM = {.measures = {{"pushed"}}, .measure = measure, .each_step = each_step};
"""

EXPLODING = r"""
#include <ocotillo/problem.h>
static void update(const oco_setup *setup, oco_point at, oco_gas *gas, double *tally) {
  if (at.i == 50 && at.t <= 0.02 && at.t + at.dt > 0.02) gas->p = 1e6;
}
OCO_PROBLEM = {.update = update};
"""


def write(program, text, **keys):
    (program.folder / "own.c").write_text(text)
    return program.write_input(problem="own.c", **keys)


@pytest.fixture(scope="module")
def vortex(module_ocotillo, backend):
    """The outdirs of a Taylor-Green vortex: on 16^3 cells, on 32^3, and on 16^3 with three ranks."""
    keys = {"gamma": 1.4, "tout": 0.05, "outstep": 1, "slices": 1, "projections": 1, "n_history": 1, "backend": backend}
    file = write(module_ocotillo, VORTEX, **keys, **box([16] * 3, 0, 2 * np.pi))
    outdirs = [module_ocotillo.folder / f"{name}-{backend}" for name in ("coarse", "fine", "split")]
    module_ocotillo(file, outdir=outdirs[0])
    module_ocotillo(file, outdir=outdirs[1], nx=32, ny=32, nz=32, tout=0)
    module_ocotillo(file, outdir=outdirs[2], ranks=3)
    return outdirs


def test_enstrophy_meets_its_closed_form_at_second_order_with_the_same_bits_on_any_ranks(vortex):
    coarse, fine = (abs(read_history(out)["enstrophy"][0] / (3 * np.pi**3) - 1) for out in vortex[:2])
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.03)
    assert fine < 0.013
    assert_same_run(vortex[2], vortex[0])


def test_a_nan_in_one_cell_shows_in_any_kind_of_measure(vortex):
    assert all(np.isnan(read_history(vortex[2])[name]).all() for name in ("sum", "least", "most"))


def test_snapshots_slices_and_projections_carry_the_derived_fields(vortex):
    x, y, z = read_centres(vortex[1])
    assert np.abs(read_fields(vortex[1], 0)["spin"] - 2 * np.sin(x) * np.sin(y) * np.cos(z)).max() < 0.013
    end = read_fields(vortex[2], 1)
    kinetic = sum(end[f"momentum_{axis}"] ** 2 for axis in "xyz") / (2 * end["density"])
    assert end["pressure_seen"] == pytest.approx(0.4 * (end["Energy"] - kinetic), rel=1e-14)
    with h5py.File(vortex[2] / "1/1_slice.h5") as slices, h5py.File(vortex[2] / "1/1_proj.h5") as projections:
        assert np.array_equal(slices["spin_xy"], end["spin"][:, :, 8])
        assert projections["pressure_seen_xz"][...] == pytest.approx(end["pressure_seen"].sum(axis=1) * np.pi / 8)


def test_readers_take_a_derived_field_for_no_density(vortex, optional_module):
    whole, projections = load(vortex[2]), load(vortex[2] / "1/1_proj.h5")
    assert "spin" in whole
    assert "spin_fraction" not in whole
    np.testing.assert_allclose(projections["pressure_seen_xy"], whole.project("pressure_seen", -1))
    optional_module("yt")
    assert whole.to_yt().all_data()["gas", "spin"].max().to_value("dimensionless") == whole["spin"].max()


def test_a_restart_needs_no_derived_field(ocotillo, vortex):
    file = ocotillo.write_input(**box([16] * 3, 0, 2 * np.pi), gamma=1.4, tout=0.05, outstep=1, outdir="out")
    ocotillo(file, init="Read_Grid", indir=vortex[0], nfile=1, backend="cpu")
    assert read_fields(ocotillo.folder / "out", 1).keys() == read_fields(vortex[0], 1).keys() - {
        "spin",
        "pressure_seen",
    }


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"spin"', '"density"', "have a field 'density' already"),
        (".derive = derive,", "", "each needs the other"),
    ],
)
def test_a_slip_in_the_file_is_refused(ocotillo, right, wrong, message):
    assert message in ocotillo.fails(write(ocotillo, VORTEX.replace(right, wrong), **SOD))


def test_gradients_that_were_not_asked_for_are_nan_and_get_a_warning(ocotillo, tmp_path):
    file = write(ocotillo, VORTEX.replace("OCO_IN_MEASURE | OCO_IN_DERIVE", "0"), **SOD, backend="cpu")
    assert "`.gradients = OCO_IN_MEASURE`" in ocotillo(file, tout=0).stderr
    assert np.isnan(history(tmp_path / "out")[0]["enstrophy"])


def test_a_hook_asks_for_an_output_and_ends_the_run_for_good(ocotillo, tmp_path, backend):
    file, out = write(ocotillo, WATCHED, **SOD, backend=backend), tmp_path / "out"
    done = ocotillo(file, outdir="rows", n_history=1, n_hydro=0, backend="cpu")
    assert re.search(r"Stopped by the problem at t = \S+, step \d+: the gas has got going", done.stdout)

    # Until a wave leaves the tube, its momentum is the difference of the pressures at its ends, times the time.
    rows = read_history(tmp_path / "rows")
    asked, last = (np.argmax(0.9 * rows["time"] > mark) + 1 for mark in (0.03, 0.06))
    assert rows["step"][-1] == last
    assert numbers(tmp_path / "rows") == [2]

    ocotillo(file, ranks=3)
    assert [clock(out, n)[2] for n in numbers(out)] == [row["step"] for row in history(out)] == [0, asked, last]
    before = contents(out)
    assert "the gas has got going" in ocotillo(file, resume=1).stdout
    assert contents(out) == before

    # From the output that was asked for, and then from a checkpoint.
    ocotillo(file, outdir="broken", n_steps_limit=asked)
    ocotillo(file, outdir="broken", resume=1, wall_limit=1e-6, status=STOPPED)
    ocotillo(file, outdir="broken", resume=1)
    assert_same_run(tmp_path / "broken", out)

    ocotillo(ocotillo.write_input("on.txt", **SOD), init="Read_Grid", indir="out", nfile=2, outdir="on")
    assert history(tmp_path / "on")[-1]["time"] == SOD["tout"]


def test_a_step_that_falls_a_hundredfold_is_reported_once_with_its_cell(ocotillo, tmp_path, backend):
    file = write(ocotillo, EXPLODING, **SOD, n_steps_limit=30, n_history=1, backend=backend)
    [warning] = [line for line in ocotillo(file, ranks=2).stderr.splitlines() if "has fallen" in line]
    assert "sound in cell (50, 0, 0), at (0.789062, 0.5, 0.5), which has density 0.125, pressure 1e+06" in warning
    row = next(row for row in history(tmp_path / "out") if row["pressure_max"] > 10)
    assert (row["limit_cause"], row["limit_i"]) == (2, 50)
    assert f"to {0.3 / 64 / np.sqrt(1.4e6 / 0.125):.3g} by step {row['step']:.0f}," in warning
    assert f"{30 - row['step']:.0f} steps are left, which take 0:00:0" in warning
