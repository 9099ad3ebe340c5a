"""A cosmic web, from its first modes until today."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from results import read_fields, read_history
from runs import assert_same_run

from ocotillo import load

K, LINEAR, HALOFIT = np.loadtxt(Path(__file__).with_name("camb_spectra.dat"), unpack=True)


def cube(cells, mpc):
    return {f"n{axis}": cells for axis in "xyz"} | {f"{axis}len": 1000 * mpc for axis in "xyz"}


def growth(z):
    """Over today's (Carroll, Press and Turner 1992, eq. 28)."""

    def unscaled(a):
        x = a * (np.arange(1000) + 0.5) / 1000
        return np.sqrt(0.3111 / a**3 + 0.6889) * a * np.mean((0.3111 / x + 0.6889 * x * x) ** -1.5)

    return unscaled(1 / (1 + z)) / unscaled(1)


def matter_over(expected, folder, number, cells, mpc):
    """The wavenumbers of the shells, and their power over the mean of `expected` on the same modes."""
    with h5py.File(folder / f"{number}/{number}_spectra.h5") as file:
        k, power = 1e3 * file["k"][1 : cells // 2], 1e-9 * file["matter"][1 : cells // 2]
    waves = np.linalg.norm(np.meshgrid(*[np.fft.fftfreq(cells, 1 / cells)] * 3), axis=0).ravel()[1:]
    shell, each = (
        np.rint(waves).astype(int),
        np.exp(np.interp(np.log(2 * np.pi * waves / mpc), np.log(K), np.log(expected))),
    )
    return k, power * np.bincount(shell)[1 : cells // 2] / np.bincount(shell, each)[1 : cells // 2]


@pytest.fixture
def web(ocotillo, inputs):
    """The shipped file, with CAMB's table in place of the fit."""
    np.savetxt(ocotillo.folder / "linear.dat", np.c_[K, LINEAR])
    lines = (inputs / "cosmic_web.txt").read_text().splitlines()
    keys = dict(
        line.split("=") for line in lines if line and not line.startswith(("#", "n_s", "sigma_8", "output_red"))
    )
    return ocotillo.write_input(**keys | {"power_spectrum_file": "linear.dat", "outdir": "o"})


@pytest.mark.parametrize("matter", [{"gas": 0}, {"Omega_b": 0.3111}, {}])
def test_fixed_amplitudes_give_the_tables_power(ocotillo, web, backend, matter):
    ocotillo(
        web,
        backend=backend,
        Init_redshift=200,
        End_redshift=200,
        fixed_amplitudes=1,
        spectra=1,
        **cube(32, 200),
        **matter,
    )
    k, ratio = matter_over(LINEAR * growth(200) ** 2, ocotillo.folder / "o", 0, 32, 200)
    np.testing.assert_allclose(ratio[k <= np.pi * 32 / 200 / 2], 1, atol=0.01)


def test_gas_and_particles_start_alike_where_matter_has_moved_by_cells(ocotillo, web, backend):
    """The modes of the particles are summed directly, and so owe nothing to the grid.

    The velocities agree only to second order in the overdensity, which is 0.28 here."""
    np.savetxt(ocotillo.folder / "long.dat", np.c_[K, 100 * LINEAR * np.maximum(np.exp(-((K / 0.03) ** 2)), 1e-30)])
    ocotillo(web, backend=backend, power_spectrum_file="long.dat", Init_redshift=3, End_redshift=3, **cube(32, 200))
    start = load(ocotillo.folder / "o")
    places = 2 * np.pi / 2e5 * np.array([start.particles[f"pos_{axis}"] for axis in "xyz"])
    assert np.abs(np.angle(np.exp(1j * (places[0] - 2 * np.pi * np.arange(32**3) / 32)))).max() > 2 * np.pi / 32
    waves = np.indices((3, 3, 3)).reshape(3, -1).T
    for name, weight, most in [("density", 1, 0.002), ("momentum_y", start.particles["vel_y"], 3 / 7 * 0.28**2)]:
        of_particles = (weight * np.exp(-1j * waves @ places)).mean(axis=1)
        of_gas = np.fft.fftn(start[name])[:3, :3, :3].ravel() * np.exp(-1j * np.pi * waves.sum(axis=1) / 32)
        error = np.abs(of_gas / start["density"].sum() - of_particles)[1:].max()
        assert error < most * np.abs(of_particles[1:]).max()


def test_the_fit_is_near_cambs_spectrum(ocotillo, inputs):
    ocotillo(
        inputs / "cosmic_web.txt", End_redshift=50, fixed_amplitudes=1, spectra=1, gas=0, outdir="o", **cube(32, 200)
    )
    np.testing.assert_allclose(
        matter_over(LINEAR * growth(50) ** 2, ocotillo.folder / "o", 0, 32, 200)[1][:8], 1, atol=0.04
    )


def test_a_seed_gives_the_same_large_scales_on_any_grid(ocotillo, web):
    def modes(name, cells, **keys):
        ocotillo(web, Init_redshift=1000, End_redshift=1000, outdir=name, **cube(cells, 500), **keys)
        low = np.fft.fftn(read_fields(ocotillo.folder / name, 0)["density"])[:4, :4, :4]
        return (low / low[0, 0, 0] * np.exp(-1j * np.pi * np.indices((4, 4, 4)).sum(axis=0) / cells)).ravel()[1:]

    coarse = modes("coarse", 12)
    assert np.abs(modes("fine", 20) - coarse).max() < 0.01 * np.abs(coarse).max()
    assert np.abs(modes("other", 12, seed=2) - coarse).max() > 0.5 * np.abs(coarse).max()


def test_outputs_land_on_their_scale_factors_and_a_restart_keeps_the_bits(ocotillo, web, backend):
    folder = ocotillo.folder
    (folder / "outputs.txt").write_text("0.01\n0.15\n0.3\n")
    keys = cube(12, 20) | {
        "backend": backend,
        "Init_redshift": 9,
        "scale_outputs_file": "outputs.txt",
        "output_redshifts": 4,
    }
    keys |= {"chemistry": "primordial", "n_tracers": 100}
    ocotillo(web, **keys)
    assert list(read_history(folder / "o")["scale_factor"]) == [0.1, 0.15, 0.2, 0.3]
    ocotillo(web, **keys, outdir="broken", End_redshift=4, ranks=3)
    ocotillo(web, **keys, outdir="broken", resume=1, ranks=2)
    assert_same_run(folder / "broken", folder / "o")
    ocotillo("diff", "o/3", "broken/3")


def test_todays_power_is_halofits(ocotillo, web, gpu):
    ocotillo(web, backend=gpu, gas=0, fixed_amplitudes=1, spectra=1, n_hydro=0, n_particle=0, **cube(256, 250))
    k, ratio = matter_over(HALOFIT, ocotillo.folder / "o", 1, 256, 250)
    np.testing.assert_allclose(ratio[(k > 0.1) & (k < 0.5)], 1, atol=0.1)


@pytest.mark.parametrize("integrator", ["vl", "split"])
def test_gas_keeps_to_its_adiabat_until_it_has_turned_around(ocotillo, inputs, backend, integrator):
    ocotillo(
        inputs / "cosmic_web.txt",
        backend=backend,
        integrator=integrator,
        output_redshifts=10,
        outdir="o",
        **cube(16, 25),
    )
    first, last = (load(ocotillo.folder / f"o/{n}/{n}.h5").proper for n in (0, 1))
    start, end = (state["pressure"] / state["density"] ** (5 / 3) for state in (first, last))
    np.testing.assert_allclose(np.percentile(end / start.mean(), [1, 99]), 1, atol=0.1)


@pytest.mark.parametrize("start", [{}, {"problem": "whole.c"}], ids=["built-in", "hook"])
def test_a_start_that_assigns_its_whole_gas_has_the_keys_ionisation(ocotillo, inputs, start):
    (ocotillo.folder / "whole.c").write_text("""#include <ocotillo/problem.h>
        static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) { *gas = (oco_gas){.rho = 1, .p = 1}; }
        OCO_PROBLEM = {.initial = initial};""")
    file = inputs / ("sod.txt" if start else "cosmic_web.txt")
    keys = {"tout": 0} if start else {"End_redshift": 50} | cube(8, 50)
    lines = [line for line in file.read_text().splitlines() if not (start and line.startswith("init"))]
    (ocotillo.folder / "input.txt").write_text("\n".join(lines))
    ocotillo("input.txt", chemistry="primordial", xHep_ion_init=0.25, outdir="o", **keys, **start)
    fields = read_fields(ocotillo.folder / "o", 0)
    for name, share in {"HI": 0.76 * (1 - 2e-4), "HeI": 0.18, "HeII": 0.06}.items():
        np.testing.assert_allclose(fields[f"{name}_density"] / fields["density"], share, rtol=1e-13)


def test_a_start_may_set_its_gas_fully_ionised(ocotillo, inputs):
    (ocotillo.folder / "ionised.c").write_text("""#include <ocotillo/problem.h>
        static void initial(const oco_setup *setup, oco_point at, oco_gas *gas) {
          gas->rho = gas->p = 1;
          gas->scalar[0] = gas->scalar[1] = gas->scalar[2] = 0;
        }
        OCO_PROBLEM = {.initial = initial};""")
    lines = [line for line in (inputs / "sod.txt").read_text().splitlines() if not line.startswith("init")]
    (ocotillo.folder / "input.txt").write_text("\n".join(lines))
    ocotillo("input.txt", problem="ionised.c", chemistry="primordial", tout=0, outdir="o")
    fields = read_fields(ocotillo.folder / "o", 0)
    for name, share in {"HII": 0.76, "HeIII": 0.24}.items():
        np.testing.assert_allclose(fields[f"{name}_density"], share, rtol=1e-13)


@pytest.mark.parametrize(
    ("keys", "cause"), [({"tout": 5}, "is before the start"), ({"Omega_b": 0}, "gas=0 leaves only")]
)
def test_a_start_that_could_not_run_is_refused_by_its_key(ocotillo, inputs, keys, cause):
    assert cause in ocotillo.fails("check", inputs / "cosmic_web.txt", **keys, **cube(8, 50))


def test_reionised_gas_steepens_towards_hui_and_gnedins_power_law(ocotillo, inputs):
    """T = T0 (1 + delta)^(gamma - 1) is flat just after reionisation, and gamma - 1 then tends to 0.62."""
    rates = "1.3e-12 5.2e-12 8.2e-13 8.1e-12 4.2e-14 6.5e-13"
    (ocotillo.folder / "uvb.txt").write_text(f"0 {rates}\n8.9 {rates}\n9 0 0 0 0 0 0\n")
    keys = {"UVB_rates_file": "uvb.txt", "integrator": "split", "output_redshifts": "8.5 6 3", "outdir": "o"}
    ocotillo(inputs / "cosmic_web.txt", **keys, **cube(16, 10))
    slopes = []
    for number in (1, 2, 3):
        gas = load(ocotillo.folder / f"o/{number}/{number}.h5")
        overdensity, temperature = gas["density"] / gas["density"].mean(), gas["temperature"]
        diffuse = (overdensity > 0.3) & (overdensity < 3)
        slopes.append(np.polyfit(np.log(overdensity[diffuse]), np.log(temperature[diffuse]), 1)[0])
    assert 0 < slopes[0] < 0.2 < slopes[1] < slopes[2]
    assert slopes[2] == pytest.approx(0.62, abs=0.06)


def test_a_restart_can_lose_neither_the_baryons_nor_time(ocotillo, inputs):
    ocotillo(inputs / "cosmic_web.txt", output_redshifts=20, outdir="o", **cube(8, 50))
    again = {"init": "Read_Grid", "indir": "o", "nfile": 1, "outdir": "again"} | cube(8, 50)
    assert "lack the gas's share" in ocotillo.fails(inputs / "cosmic_web.txt", gas=0, **again)
    assert "is before the start" in ocotillo.fails(inputs / "cosmic_web.txt", tout=1, **again)
