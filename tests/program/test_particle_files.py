"""The files of particles and tracers: who writes, keeps, reads and refuses them."""

import json
import shutil

import h5py
import numpy as np
import pytest
from results import box
from runs import STOPPED, checkpoints, contents, numbers

# As many particles as cells, at random in a sphere of gas.
SPHERE = {"init": "Spherical_Overdensity_3D", "particles": 1, "n_tracers": 200, "gamma": 1.4, **box([12, 10, 10])}
SPHERE |= {"tout": 0.04, "outstep": 0.01, "outdir": "out"}
KINDS = ("particles", "tracers")


def columns(outdir, number, kind="particles"):
    """In the order of the ids."""
    parts = []
    for path in outdir.glob(f"{number}/{number}_{kind}.h5.*"):
        with h5py.File(path) as file:
            parts.append({name: file[name][...] for name in file if file[name].ndim == 1})
    order = np.argsort(np.concatenate([part["particle_IDs"] for part in parts]))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def assert_same_particles(first, second, number=4):
    for kind in KINDS:
        np.testing.assert_equal(columns(first, number, kind), columns(second, number, kind))


def with_particles(outdir):
    return sorted(int(path.parent.name) for path in outdir.glob("[0-9]*/*_particles.h5.0"))


@pytest.fixture(scope="module")
def runs(module_ocotillo):
    """The folder of one run on 1 and on 3 ranks."""
    path = module_ocotillo.write_input(**SPHERE)
    module_ocotillo(path, outdir="one")
    module_ocotillo(path, outdir="three", ranks=3)
    return module_ocotillo.folder


@pytest.fixture
def out(ocotillo, runs):
    """A copy of the run on 3 ranks, beside its input."""
    ocotillo.write_input(**SPHERE)
    return shutil.copytree(runs / "three", ocotillo.folder / "out")


def test_info_sums_up_each_column(ocotillo, out):
    whole = json.loads(ocotillo("info", "--json", "out/4").stdout)
    for kind in KINDS:
        own = columns(out, 4, kind)
        assert whole[kind]["count"] == len(own.pop("particle_IDs")) > 100
        shown = {name: (each["min"], each["max"]) for name, each in whole[kind]["columns"].items()}
        assert shown == {name: (values.min(), values.max()) for name, values in own.items()}
    alone = json.loads(ocotillo("info", "--json", "out/4/4_tracers.h5.1").stdout)
    assert (alone["tracers"], alone["fields"], "particles" in alone) == (whole["tracers"], {}, False)


def test_diff_goes_by_ids_and_names_the_particle_that_differs(ocotillo, runs, out):
    ocotillo("diff", runs / "one/4", "out/4")
    with h5py.File(out / "4/4_particles.h5.1", "r+") as file:
        file["vel_y"][3] += 1e-3
        changed = file["particle_IDs"][3]
    report = ocotillo("diff", runs / "one/4/4_particles.h5", "out/4/4_particles.h5.0", status=1).stdout
    assert [line.split()[0] for line in report.splitlines() if f"id {changed}:" in line] == ["particles/vel_y"]
    ocotillo("diff", "--tolerance", 2e-3, runs / "one/4", "out/4")


def test_a_joined_snapshot_has_its_particles_and_starts_a_run(ocotillo, runs, out):
    ocotillo("concat", "--compress", "out/2", "-o", "joined/2.h5")
    with h5py.File(ocotillo.folder / "joined/2_particles.h5") as file:
        np.testing.assert_equal({name: file[name][...] for name in file}, columns(out, 2))
    (ocotillo.folder / "joined/2.h5").rename(ocotillo.folder / "aside.h5")
    assert "2_particles.h5' exists" in ocotillo.fails("concat", "out/3", "-o", "joined/2.h5")
    (ocotillo.folder / "aside.h5").rename(ocotillo.folder / "joined/2.h5")
    ocotillo("input.txt", init="Read_Grid", indir="joined", nfile=2, outdir="again", ranks=2)
    assert_same_particles(ocotillo.folder / "again", runs / "one")


def test_a_run_resumes_on_fewer_ranks_and_leaves_no_old_parts(ocotillo, runs, out):
    for number in (3, 4):
        (out / f"{number}/{number}.h5").unlink()
    ocotillo("input.txt", resume=1)
    assert_same_particles(out, runs / "one")
    assert sorted(path.name for path in out.glob("4/4_*")) == ["4_particles.h5.0", "4_tracers.h5.0"]


def test_overwrite_leaves_none_of_the_old_particles(ocotillo, out):
    ocotillo("input.txt", overwrite=1, particles=0, n_tracers=0, tout=0.01)
    assert numbers(out) == [0, 1]
    assert not list(out.glob("*/*_*"))


def test_n_particle_thins_the_files_and_a_restart_needs_them(ocotillo, runs, out):
    ocotillo("input.txt", overwrite=1, n_particle=3)
    assert (numbers(out), with_particles(out)) == ([0, 1, 2, 3, 4], [0, 3, 4])
    assert "without its particles" in ocotillo.fails("input.txt", init="Read_Grid", indir="out", nfile=2, outdir="b")
    for number in (3, 4):
        shutil.rmtree(out / str(number))
    ocotillo("input.txt", resume=1, n_particle=3)
    assert_same_particles(out, runs / "one")


def test_a_run_that_wrote_no_particles_knows_that_it_has_finished(ocotillo):
    path, out = ocotillo.write_input(**SPHERE, n_particle=0, resume=1), ocotillo.folder / "out"
    ocotillo(path)
    assert (numbers(out), with_particles(out)) == ([0, 1, 2, 3, 4], [])
    before = contents(out)
    ocotillo(path)
    assert contents(out) == before


def test_particles_whose_gas_was_not_written_start_a_run_only_if_asked(ocotillo, out):
    ocotillo("input.txt", overwrite=1, n_hydro=2)
    assert (numbers(out), with_particles(out)) == ([0, 2, 4], [0, 1, 2, 3, 4])
    restart = {"init": "Read_Grid", "indir": "out", "nfile": 3, "outdir": "alone", "n_tracers": 0}
    assert "give gas=0" in ocotillo.fails("input.txt", **restart)
    ocotillo("input.txt", gas=0, **restart)
    np.testing.assert_equal(columns(ocotillo.folder / "alone", 4)["mass"], columns(out, 3)["mass"])


def test_prng_seed_chooses_the_places(ocotillo, runs):
    ocotillo(ocotillo.write_input(**SPHERE), prng_seed=7, tout=0)
    for kind in KINDS:
        ours, usual = (columns(outdir, 0, kind)["pos_x"] for outdir in (ocotillo.folder / "out", runs / "one"))
        assert not np.isin(ours, usual).any()
        assert ours.std() == pytest.approx(usual.std(), rel=0.3)


def test_old_checkpoints_go_with_their_particles(ocotillo, runs):
    path, out = ocotillo.write_input(**SPHERE), ocotillo.folder / "out"
    for _ in range(3):
        ocotillo(path, resume=1, n_particle=0, wall_limit=1e-9, status=STOPPED)
    assert len(checkpoints(out)) == len(list(out.glob("checkpoint-*"))) == 2
    assert len(list(out.glob("checkpoint-*/*_particles.h5.0"))) == 2
    ocotillo(path, resume=1)
    assert_same_particles(out, runs / "one")


def cut_short(path):
    path.write_bytes(path.read_bytes()[:3000])


def swap_for_earlier(path):
    shutil.copy(path.parents[1] / "3" / path.name.replace("4", "3", 1), path)


def swap_for_another_part(path):
    shutil.copy(path.with_suffix(".2"), path)


def lose_a_column(path):
    with h5py.File(path, "r+") as file:
        del file["vel_x"]


def lose_all(path):
    for part in path.parent.glob("4_particles.*"):
        part.unlink()


def swap_all(path):
    for part in path.parent.glob("4_particles.*"):
        swap_for_earlier(part)


@pytest.mark.parametrize(
    "damage",
    [lambda path: path.unlink(), cut_short, swap_for_earlier, swap_for_another_part, lose_a_column, lose_all, swap_all],
)
def test_damaged_files_are_refused_by_name(ocotillo, runs, out, damage):
    damage(out / "4/4_particles.h5.1")
    name = "out/4/4_particles.h5" + ("" if damage in (lose_all, swap_all) else ".1")
    ranks = 2 if damage is cut_short else 1
    assert name in ocotillo.fails("input.txt", resume=1, tout=0.05, ranks=ranks)
    assert name in ocotillo("diff", runs / "one/4", "out/4", status=2).stderr
    assert name in ocotillo.fails("concat", "out/4", "-o", "joined.h5")
    assert not list(ocotillo.folder.glob("joined*"))


def test_concat_writes_nothing_that_readers_would_pass_over_or_misread(ocotillo, out):
    assert "readers would take" in ocotillo.fails("concat", "out/2/2_particles.h5", "-o", "out/3/3_particles.h5")
    assert "end in _tracers.h5" in ocotillo.fails("concat", "out/2/2_tracers.h5", "-o", "moved.h5")
    (ocotillo.folder / "a_tracers.h5").touch()
    assert "exists" in ocotillo.fails("concat", "out/2", "-o", "a.h5")
    assert not (ocotillo.folder / "a_particles.h5").exists()
    ocotillo("concat", "out/2", "-o", "run.1")
    ocotillo("diff", "out/2", "run.1")
