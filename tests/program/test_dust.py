"""Dust keeps its name in snapshots, restarts and images, and the Python package shows it."""

import shutil

import h5py
import numpy as np
import pytest
from results import box
from runs import SOD, assert_same_run, write_still_gas

from ocotillo import load, load_series
from ocotillo.__main__ import main
from ocotillo.images import projection_image, slice_image

# Gas at up to 7 million kelvin, whose left half starts as all dust.
KEYS = box([12, 6, 4], -0.5) | {"gamma": 1.4, "tout": 400, "outstep": 200, "outdir": "out", "init": "Riemann"}
KEYS |= {"diaph": 0, "rho_l": 1e6, "P_l": 0.1, "rho_r": 5e5, "P_r": 0.05, "dust": 1}
KEYS |= {"slices": 1, "projections": 1, "nxr": 3, "nzr": 3, "Lx": 2, "Lz": 2}


@pytest.fixture(scope="module")
def saved(module_ocotillo):
    assert module_ocotillo(module_ocotillo.write_input(**KEYS), backend="cpu").stderr == ""
    return module_ocotillo.folder / "out"


def test_a_snapshot_has_the_dust_by_its_own_name(saved):
    with h5py.File(saved / "0/0.h5") as start, h5py.File(saved / "2/2.h5") as end:
        assert "scalar0" not in end
        assert 0.1 < end["dust_density"][...].sum() / start["dust_density"][...].sum() < 0.9


def test_a_restart_on_other_ranks_has_the_same_bits(ocotillo, saved, tmp_path):
    file = ocotillo.write_input(**KEYS, backend="cpu")
    ocotillo(file, tout=200, ranks=2)
    ocotillo(file, resume=1, ranks=3)
    assert_same_run(tmp_path / "out", saved)


def test_a_restart_without_dust_is_refused_by_name(ocotillo, saved, tmp_path):
    shutil.copytree(saved, tmp_path / "out")
    message = ocotillo.fails(ocotillo.write_input(**KEYS), resume=1, tout=600, dust=0)
    assert "'dust_density', which the run would lose without dust=1" in message
    assert "dust_density" in ocotillo.fails("input.txt", resume=1, tout=600, dust=0, n_scalars=1)


def test_the_radius_must_be_positive_and_warns_without_dust(ocotillo):
    file = ocotillo.write_input(**SOD)
    assert "grain_radius has no effect without dust=1" in ocotillo("check", file, grain_radius=2).stderr
    assert ocotillo("check", file, grain_radius=2, dust=1).stderr == ""
    assert "grain_radius" in ocotillo.fails("check", file, grain_radius=0, dust=1)


def test_a_file_from_chollas_dust_build_tells_of_the_key(ocotillo, tmp_path):
    write_still_gas(tmp_path / "7.h5", gamma=[1.4], t=[0.05], n_step=[3], **{"Macro Flags": ["-DDUST"]})
    assert "DUST (dust=1)" in ocotillo(ocotillo.write_input(**SOD), init="Read_Grid", nfile=7).stderr


@pytest.mark.parametrize("name", ["dust_density", "dust_density_fraction"])
def test_images_show_it(saved, tmp_path, name):
    whole = load(saved)
    for kind, draw in {"_slice": slice_image, "_proj": projection_image}.items():
        np.testing.assert_allclose(
            draw(load_series(saved, kind)[-1], name).values, draw(whole, name).values, rtol=1e-13
        )
    assert np.nanmax(projection_image(load_series(saved, "_rot_proj")[-1], name).values) > 0
    assert main(["projection", str(saved / "2/2_proj.h5"), "-f", name, "-o", str(tmp_path / "dust.png")]) == 0
    assert (tmp_path / "dust.png").read_bytes().startswith(b"\x89PNG")


def test_yt_gets_it_as_a_density(saved, optional_module):
    optional_module("yt")
    snapshot = load(saved)
    cells = snapshot.to_yt().all_data()
    in_cgs = snapshot["dust_density"].max() * snapshot.attributes["density_unit"]
    np.testing.assert_allclose(cells["gas", "dust_density"].max().to_value("g/cm**3"), in_cgs, rtol=1e-12)
    np.testing.assert_allclose(cells["gas", "dust_density_fraction"].max(), snapshot["dust_density_fraction"].max())
