"""Starts and restarts with particles: after a hook has failed, from their files alone, and those that are refused."""

import shutil

import h5py
import numpy as np
import pytest
from results import box
from runs import assert_same_run, particles

KEYS = box([8, 6]) | {"gamma": 1.4, "tout": 0.04, "outstep": 0.02, "dt_max": 0.01, "outdir": "out"}
KEYS |= {"problem": "stars.c", "backend": "cpu"}
PROBLEM = """#include <math.h>
#include <ocotillo/problem.h>

static const char *prepare(oco_setup *setup) { setup->particles = 3; return NULL; }
static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
  *gas = (oco_gas){.rho = 1, .vx = 0.3, .p = 1};
}
static void place(const oco_setup *setup, oco_particle *star) {
  *star = (oco_particle){0.1 + 0.3 * star->id, 0.5, .mass = 0.1};
}
static void act(const oco_setup *setup, oco_point at, oco_particle *star, oco_nearby *nearby) {
  const oco_gift gift = {.energy = FAULT == 1 && at.t > AFTER ? NAN : at.dt};
  oco_give(nearby, 1, 0, 0, &gift);
}
static void form(const oco_setup *setup, oco_point at, const oco_gas *gas, double density, oco_particle *star,
                 oco_nearby *nearby) {
  if (at.i == 2 && at.j == 1) star->mass = FAULT == 2 && at.t > AFTER ? -1 : 1e-4;
  if (at.i == 5) star->mass = 1e-30;
}
OCO_PROBLEM = {.prepare = prepare, .initial = initial, .particle_reach = 2, .place = place, .particle = act,
               .form = form};
"""


def write_problem(ocotillo, fault=0, after=0):
    (ocotillo.folder / "stars.c").write_text(f"#define FAULT {fault}\n#define AFTER {after}\n{PROBLEM}")
    return ocotillo.write_input(**KEYS)


@pytest.mark.parametrize("fault", [1, 2], ids=["particle", "form"])
@pytest.mark.parametrize("after", [0.005, 0.015, 0.025], ids=["at an output", "between", "at the end"])
def test_a_run_whose_hook_is_mended_resumes_to_the_bits_of_a_sound_one(ocotillo, backend, fault, after):
    keys = {"n_tracers": 40, "backend": backend}
    assert "The last good state is in" in ocotillo.fails(write_problem(ocotillo, fault, after), **keys)
    ocotillo(write_problem(ocotillo), resume=1, **keys)
    ocotillo("input.txt", outdir="whole", **keys)
    assert_same_run(ocotillo.folder / "out", ocotillo.folder / "whole")
    for number in (1, 2):
        ocotillo("diff", f"out/{number}", f"whole/{number}")


def test_formed_ids_stay_distinct_after_a_start_from_another_programs_file(ocotillo):
    ocotillo(write_problem(ocotillo))
    for path in (ocotillo.folder / "out/1").iterdir():
        with h5py.File(path, "r+") as file:
            del file.attrs["n_step"], file.attrs["next_formed_id"]
    ocotillo("input.txt", init="Read_Grid", indir="out", nfile=1, outdir="again")
    ids = particles(ocotillo.folder / "again", 2)["particle_IDs"]
    assert len(set(ids)) == len(ids) == 3 + 4


def test_the_particles_files_alone_keep_the_runs_gravity(ocotillo):
    file = write_problem(ocotillo)
    (ocotillo.folder / "stars.c").write_text(
        PROBLEM.split("static void act")[0] + "OCO_PROBLEM = {.prepare = prepare, .place = place};"
    )
    ocotillo(file, gas=0, self_gravity=1, gravitational_constant=5)
    shutil.copytree(ocotillo.folder / "out/1", ocotillo.folder / "alone", ignore=shutil.ignore_patterns("1.h5*"))
    ocotillo(file, init="Read_Grid", indir="alone", nfile=1, outdir="again")
    whole, again = (particles(ocotillo.folder / name, 2) for name in ("out", "again"))
    assert np.all(whole["vel_x"] != 0)
    np.testing.assert_equal(again, whole)
    flat = {"init": "Read_Grid", "indir": "alone", "nfile": 1, "outdir": "flat", "ny": 1}
    assert "has positions along y, but the run has ny=1" in ocotillo.fails(file, **flat)


def test_a_restart_keeps_the_particles_box_and_its_tracers(ocotillo):
    ocotillo(write_problem(ocotillo), n_tracers=40)
    again = {"init": "Read_Grid", "indir": "out", "nfile": 1, "outdir": "again"}
    assert "whose particles would not follow it" in ocotillo.fails("input.txt", xlen=2, **again)
    ocotillo("input.txt", **again | {"xlen": 2, "particles": 0, "n_tracers": 0, "outdir": "bare"})
    assert "to 400, which has no effect" in ocotillo("input.txt", n_tracers=400, **again).stderr


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"xlen": 0.5, "xl_bcnd": "diode", "xu_bcnd": "diode"},
            "put particle 2 past an open face of the box, at x = 0.7",
        ),
        ({"n_tracers": 10**12}, "a rank would have 1e+12 tracers"),
    ],
)
def test_check_refuses_the_particles_that_a_run_would(ocotillo, keys, cause):
    file = write_problem(ocotillo)
    assert cause in ocotillo.fails("check", file, **keys)
    assert cause in ocotillo.fails(file, **keys)


def test_a_reach_beyond_the_grid_is_named(ocotillo):
    file = write_problem(ocotillo)
    source = ocotillo.folder / "stars.c"
    source.write_text(source.read_text().replace("particle_reach = 2", "particle_reach = 3"))
    assert "at least the problem's .particle_reach, 3" in ocotillo.fails("check", file, ny=2)
