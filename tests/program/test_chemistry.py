"""The species in snapshots, restarts and images; the temperatures that follow from them; and the UV's table."""

import h5py
import numpy as np
import pytest
from results import box
from runs import SOD, assert_same_run, bits, write_still_gas

from ocotillo import load, load_series
from ocotillo.images import projection_image, slice_image

# A shock runs into neutral gas. The units are a proton in a cubic centimetre, and 10 km/s.
UNITS = {"length_unit": 1e19, "time_unit": 1e13, "mass_unit": 1.672622e33}
KEYS = box([12, 4, 4], -0.5) | UNITS | {"gamma": 1.4, "tout": 0.01, "outstep": 0.005, "outdir": "out", "backend": "cpu"}
KEYS |= {"init": "Riemann", "diaph": 0, "rho_l": 1, "P_l": 100, "rho_r": 0.5, "P_r": 0.05}
KEYS |= {"chemistry": "primordial", "xl_bcnd": 3, "xu_bcnd": 3, "slices": 1, "projections": 1}
STILL = SOD | UNITS | {"backend": "cpu", "init": "Read_Grid", "nfile": 7, "tout": 1e-3, "outstep": 1e-3}

# Half of the hydrogen is ionised, and a quarter of the mass is singly ionised helium.
SPECIES = {"HI": 0.375, "HII": 0.375, "HeI": 0, "HeII": 0.25, "HeIII": 0, "e": 0.4375}
ROWS = ["0 1e-13 4e-13 5e-14 4e-13 1e-15 2e-14", "2 9e-13 3e-12 5e-13 4e-12 9e-15 2e-13"]


@pytest.fixture(scope="module")
def saved(module_ocotillo):
    assert module_ocotillo(module_ocotillo.write_input(**KEYS)).stderr == ""
    return module_ocotillo.folder / "out"


def write_start(path, species):
    write_still_gas(path, gamma=[1.4])
    with h5py.File(path, "a") as file:
        for name, value in species.items():
            file[f"{name}_density"] = np.full(SOD["nx"], float(value))


def test_temperatures_take_each_cells_own_particles(saved):
    whole = load(saved)
    per_proton = {"HI": 1, "HII": 2, "HeI": 1 / 4, "HeII": 2 / 4, "HeIII": 3 / 4}
    particles = sum(count * whole[f"{name}_density"] for name, count in per_proton.items())
    wanted = whole["pressure"] / particles * 1.672622e-24 * 1e12 / 1.380658e-16
    np.testing.assert_allclose(whole["temperature"], wanted, rtol=1e-13)
    assert whole["mu"].min() < 0.6 < 1.2 < whole["mu"].max()
    for kind, draw in {"_slice": slice_image, "_proj": projection_image}.items():
        own = draw(load_series(saved, kind)[-1], "temperature")
        np.testing.assert_allclose(own.values, draw(whole, "temperature").values, rtol=1e-12)


def test_yt_gets_the_species_and_that_temperature(saved, optional_module):
    optional_module("yt")
    snapshot = load(saved)
    cells = snapshot.to_yt().all_data()
    np.testing.assert_allclose(cells["gas", "temperature"].min().to_value("K"), snapshot["temperature"].min())
    np.testing.assert_allclose(cells["gas", "mean_molecular_weight"].max(), snapshot["mu"].max())
    particles = (snapshot["density"] / snapshot["mu"]).max()
    np.testing.assert_allclose(cells["gas", "number_density"].max().to_value("cm**-3"), particles)
    in_cgs = snapshot["HII_density"].max() * 1.672622e-24
    np.testing.assert_allclose(cells["gas", "HII_density"].max().to_value("g/cm**3"), in_cgs)


def test_a_restart_on_other_ranks_has_the_same_bits(ocotillo, saved, tmp_path):
    file = ocotillo.write_input(**KEYS)
    ocotillo(file, tout=0.005)
    assert "which the run would lose" in ocotillo.fails("check", file, resume=1, chemistry="none")
    ocotillo(file, resume=1, ranks=3)
    assert_same_run(tmp_path / "out", saved)


@pytest.mark.parametrize("in_file", [True, False])
def test_a_start_has_its_own_species_or_else_those_of_the_keys(ocotillo, tmp_path, in_file):
    write_start(tmp_path / "7.h5", SPECIES if in_file else {})
    keys = {} if in_file else {"xHp_ion_init": 0.5, "xHep_ion_init": 1}
    ocotillo(ocotillo.write_input(**STILL, chemistry="primordial", YHe=0.25, **keys), tout=1e-9, outstep=1e-9)
    for name, value in SPECIES.items():
        np.testing.assert_allclose(load(tmp_path / "out")[f"{name}_density"], value, atol=1e-6)


def test_a_start_with_other_helium_or_some_species_is_refused(ocotillo, tmp_path):
    file = ocotillo.write_input(**STILL, chemistry="primordial")
    write_start(tmp_path / "7.h5", SPECIES)
    assert "leave 0.25 of its mass to helium, but the run has YHe=0.24" in ocotillo.fails(file)
    write_start(tmp_path / "7.h5", {"HI": 0.7, "HeI": 0.24})
    assert "no field 'HeII_density'" in ocotillo.fails("check", file)


def test_tables_read_alike_however_they_were_saved(ocotillo, tmp_path):
    sheet = "\ufeffz,G0,H0,G1,H1,G2,H2\r\n" + "\r\n".join(row.replace(" ", ",") for row in reversed(ROWS))
    for name, text in {"plain": "# z and rates\n" + "\n".join(ROWS) + "\n", "sheet": sheet}.items():
        (tmp_path / f"{name}.txt").write_bytes(text.encode())
        keys = SOD | UNITS | {"outdir": name, "UVB_rates_file": f"{name}.txt", "chemistry_redshift": 0.5}
        assert ocotillo(ocotillo.write_input(**keys), backend="cpu").stderr == ""
    assert bits(tmp_path / "plain") == bits(tmp_path / "sheet")
    assert load(tmp_path / "plain")["HII_density_fraction"].min() > 0.1


def test_a_snapshot_is_refined_with_its_species(ocotillo, saved):
    again = {"init": "Read_Grid", "indir": saved, "nfile": 1, "nx": 24, "tout": 0.005, "outdir": "fine"}
    file = ocotillo.write_input(**KEYS | again)
    ocotillo(file)
    coarse, fine = load(saved / "1/1.h5"), load(ocotillo.folder / "fine")
    for name in SPECIES:
        np.testing.assert_allclose(fine[f"{name}_density"].mean(), coarse[f"{name}_density"].mean(), rtol=1e-14)
    assert "but the run has YHe=0.25" in ocotillo.fails("check", file, YHe=0.25)


@pytest.mark.parametrize(
    ("species", "cause"),
    [
        ({"HI": 1, "HeI": 0, "HeII": 0}, "HI makes up 1 of the gas's mass"),
        ({"HI": 0.5, "HeI": 0.2, "HeII": 0.2}, "HeI and HeII make up 0.4"),
        ({"HI": -0.5, "HeI": 0, "HeII": 0}, "a mass fraction of -0.5"),
    ],
)
def test_species_that_cannot_be_are_refused(ocotillo, backend, species, cause):
    write_start(ocotillo.folder / "start/7.h5", species)
    file = ocotillo.write_input(**STILL | {"chemistry": "primordial", "indir": "start"})
    assert cause in ocotillo.fails("check", file)
    assert cause in ocotillo.fails(file, backend=backend)


def test_a_restart_without_chemistry_is_told_the_key_and_all_that_it_would_lose(ocotillo, saved):
    file = ocotillo.write_input(**KEYS | {"init": "Read_Grid", "indir": saved, "nfile": 1, "chemistry": "none"})
    message = ocotillo.fails(file)
    assert "without chemistry=primordial" in message
    ocotillo(file, message.split()[-1])
