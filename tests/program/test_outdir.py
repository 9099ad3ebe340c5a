"""Runs that follow each other in one outdir: what each may replace, and what a resume then takes."""

import os
import shutil
import xml.etree.ElementTree as ET

import pytest
from runs import (
    SOD,
    STOPPED,
    assert_same_run,
    bits,
    checkpoints,
    clock,
    contents,
    history,
    numbers,
    wait_for,
    write_still_gas,
)


@pytest.fixture(scope="module")
def earlier(module_ocotillo):
    """Snapshots 0 to 4 and checkpoints in `out`, and another run of the same keys in `whole`."""
    file = module_ocotillo.write_input(**SOD | {"outstep": 0.05})
    for _ in range(2):
        module_ocotillo(file, resume=1, wall_limit=1e-6, status=STOPPED)
    module_ocotillo(file, resume=1)
    module_ocotillo(file, outdir="whole")
    return module_ocotillo.folder


@pytest.fixture
def file(earlier, tmp_path):
    return shutil.copytree(earlier, tmp_path, dirs_exist_ok=True) / "input.txt"


@pytest.fixture
def out(file):
    return file.parent / "out"


def test_another_runs_output_is_replaced_only_on_request(ocotillo, file, out):
    before = contents(out)
    message = ocotillo.fails(file)
    assert "overwrite=1" in message
    assert "resume=1" in message
    assert "overwrite=1" in ocotillo.fails(file, init="Read_Grid", indir="whole", nfile=3)
    ocotillo.fails(file, overwrite=1, precision="single", rho_l=1e-30, rho_r=1e-30)  # found out only at the set-up
    assert contents(out) == before
    ocotillo(file, overwrite=1, init="Read_Grid", indir="whole", nfile=3)
    assert sorted(path.name for path in out.iterdir()) == ["4", "history.csv"]
    assert [row["time"] for row in history(out)] == [0.15, 0.2]


def test_overwrite_removes_nothing_but_ocotillos_own_files_in_outdir(ocotillo, file, out, tmp_path):
    for name in ("4/notes.txt", "4/4_slice.h5", "history.csv"):
        (out / name).write_text("mine")
    write_still_gas(out / "7/7.h5")
    write_still_gas(out / "checkpoint-99/0.h5.0")
    shutil.rmtree(out / "3")
    (out / "3").symlink_to(tmp_path / "whole/3")
    elsewhere = contents(tmp_path / "whole")
    ocotillo(file, overwrite=1, tout=0)
    left = {"4/notes.txt", "4/4_slice.h5", "history.csv.until-0", "7/7.h5", "checkpoint-99/0.h5.0"}
    assert {str(path.relative_to(out)) for path in contents(out)} == left | {"0/0.h5", "0/0.h5.0", "history.csv"}
    assert contents(tmp_path / "whole") == elsewhere
    assert "out/0/0.h5" in ocotillo(file, resume=1).stdout


def test_overwrite_keeps_the_start_however_it_is_named(ocotillo, file, out, tmp_path):
    for name in ("h5", "h5.0"):
        (tmp_path / f"0.{name}").symlink_to(out / f"3/3.{name}")
    before = contents(out)
    assert "nfile=3" in ocotillo.fails(file, overwrite=1, init="Read_Grid")
    assert contents(out) == before

    step = checkpoints(out)[0]
    [marker] = out.glob(f"checkpoint-{step}/*.h5")
    os.truncate(out / "4/4.h5", 100)
    ocotillo(file, overwrite=1, init="Read_Grid", indir=marker.parent, nfile=marker.stem)
    assert checkpoints(out) == [step]
    assert_same_run(out, tmp_path / "whole")


def test_a_copy_is_the_same_run_only_under_its_own_number(ocotillo, file, out, tmp_path):
    for number in (0, 3):
        ocotillo("concat", "out/3", "-o", f"{number}.h5")
    assert "overwrite=1" in ocotillo.fails(file, init="Read_Grid", nfile=0)
    ocotillo(file, init="Read_Grid", nfile=3, ranks=2)
    assert_same_run(out, tmp_path / "whole")


def test_a_resume_follows_the_course_that_a_restart_has_taken(ocotillo, file, out):
    restart = {"init": "Read_Grid", "indir": "out", "nfile": 1, "riemann": "hll"}
    ocotillo(file, **restart, outdir="branch")
    ocotillo(file, **restart, wall_limit=1e-6, status=STOPPED)
    ocotillo("diff", "out/4", "whole/4")
    assert len(ocotillo(file, resume=1, riemann="hll").stderr.splitlines()) == 1  # wall_limit has changed
    assert bits(out) == bits(out.parent / "branch")
    assert [row["step"] for row in history(out)] == [clock(out, n)[2] for n in range(5)]


def test_what_a_restart_abandons_is_in_no_series_and_no_resume_takes_it_joined(ocotillo, file, out):
    ocotillo("concat", "out/4", "-o", "out/4/4.h5", "--force")
    ocotillo(file, init="Read_Grid", indir="out", nfile=1, wall_limit=1e-6, status=STOPPED)
    ocotillo("diff", "out/4/4.h5.abandoned", "whole/4")
    ocotillo("concat", "--xdmf", "out", "-o", "a.xdmf")
    assert [float(time.get("Value")) for time in ET.parse(out.parent / "a.xdmf").iter("Time")] == [0, 0.05]
    assert "out/checkpoint-" in ocotillo(file, resume=1).stdout
    assert_same_run(out, out.parent / "whole")


def test_a_live_job_keeps_a_second_out_and_a_killed_one_does_not(ocotillo, tmp_path):
    file = ocotillo.write_input(**SOD | {"tout": 1e9, "outstep": 1e9, "xl_bcnd": 2, "xu_bcnd": 2}, backend="cpu")
    first = ocotillo.start(file)
    wait_for(tmp_path / "out/0/0.h5", first)
    before = contents(tmp_path / "out")
    assert "another job is writing" in ocotillo.fails(file, resume=1, ranks=2)
    assert "another job is writing" in ocotillo.fails(file, overwrite=1)
    assert contents(tmp_path / "out") == before
    first.kill()
    first.communicate()
    ocotillo(file, resume=1, n_steps_limit=2)
    assert "n_steps_limit, which counts from step 0" in ocotillo(file, resume=1, n_steps_limit=1).stdout


def test_the_histories_of_runs_without_snapshots_are_all_kept(ocotillo, tmp_path):
    file, kept = ocotillo.write_input(**SOD, n_hydro=0, n_steps_limit=3), {}
    for name, density in ("history.csv.until-3", 1), ("history.csv.until-3.2", 2), ("history.csv", 3):
        ocotillo(file, rho_l=density)
        kept[name] = (tmp_path / "out/history.csv").read_text()
    assert {path.name: path.read_text() for path in contents(tmp_path / "out")} == kept


def test_a_history_that_cannot_be_written_is_found_before_anything_is_removed(ocotillo, file, out):
    (out / "history.csv").unlink()
    (out / "history.csv").symlink_to("history.csv")
    before = contents(out)
    assert "history.csv" in ocotillo.fails(file, overwrite=1)
    assert contents(out) == before


def test_a_resume_goes_on_from_chollas_last_snapshot_and_never_starts_afresh_over_it(ocotillo, tmp_path):
    file, out = ocotillo.write_input(**SOD, resume=1), tmp_path / "out"
    for number in (0, 1):
        write_still_gas(out / f"{number}/{number}.h5.0", t=[number / 10])
    os.truncate(out / "1/1.h5.0", 100)
    before = contents(out)
    assert "out/1/1.h5.0" in ocotillo.fails(file)
    assert contents(out) == before
    shutil.rmtree(out / "1")
    ocotillo(file)
    assert numbers(out) == [1, 2]
    assert history(out)[-1]["density_min"] == 1


def test_a_tilde_in_a_file_is_the_home_folder(ocotillo, tmp_path):
    write_still_gas(tmp_path / "home/0.h5")
    file = ocotillo.write_input(**SOD | {"init": "Read_Grid", "indir": "~/", "outdir": "~/out"})
    ocotillo(file, backend="cpu", env={"HOME": tmp_path / "home"})
    assert numbers(tmp_path / "home/out") == [1, 2]
