"""The figures that show the schemes right: shock tubes, waves and MHD's usual problems."""

import re
from math import atan, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ocotillo import load, load_history, load_series
from ocotillo.images import label, slice_image
from ocotillo.plot import Colours, draw_image, draw_profile, panels

from .program import Keys, periodic_box
from .runs import Runs

TUBES: dict[str, Keys] = {
    "Sod": {},
    "near vacuum": {"vx_l": -2, "P_l": 0.4, "rho_r": 1, "vx_r": 2, "P_r": 0.4, "tout": 0.15},
    "pressure ratio 1e5": {"P_l": 1000, "rho_r": 1, "P_r": 0.01, "tout": 0.012},
}


def shock_tubes(run: Runs) -> Figure:
    figure, axes = panels(9)
    for row, (title, keys) in enumerate(TUBES.items()):
        snapshot = load(run("sod", nx=200, **keys))
        for column, name in enumerate(("density", "velocity_x", "pressure")):
            draw_profile(axes[3 * row + column], snapshot, name)
        axes[3 * row + 1].set_title(f"{title}, t = {snapshot.time:g}")
    axes[0].legend()
    return figure


def wave_error(run: Runs, name: str, keys: Keys) -> float:
    """After one period: the mean change of the conserved variables, over their mean departure from uniform."""
    first, *_, last = load_series(run(name, **keys))
    conserved = [name for name in first.fields if re.fullmatch("density|Energy|(momentum|magnetic)_.", name)]
    change = [np.abs(last[name] - first[name]).mean() for name in conserved]
    amplitude = [np.abs(first[name] - first[name].mean()).mean() for name in conserved]
    return float(np.linalg.norm(change) / np.linalg.norm(amplitude))


def draw_convergence(axes: Axes, run: Runs, title: str, curves: dict[str, tuple[str, dict[int, Keys]]]) -> None:
    for legend, (name, runs) in curves.items():
        errors = [wave_error(run, name, keys) for keys in runs.values()]
        axes.loglog(list(runs), errors, ".-", label=f"{legend}: {np.log2(errors[-2] / errors[-1]):.2f}")
        axes.set_xticks(list(runs), map(str, runs))
    axes.set_xticks([], minor=True)
    axes.set(title=title, xlabel="cells along x", ylabel="relative L1 error")
    axes.legend(title="order", fontsize="x-small", title_fontsize="x-small", loc="lower left")


def along_x(**keys: str) -> dict[int, Keys]:
    return {cells: {"nx": cells, **keys} for cells in (32, 64, 128, 256, 512)}


def hydro_convergence(run: Runs) -> Figure:
    figure, axes = panels(2)
    for panel, key, title, choices in (
        (axes[0], "reconstruction", "with hllc", "pcm plmp plmc ppmp ppmc"),
        (axes[1], "riemann", "with plmc", "hllc hll roe exact"),
    ):
        curves = {choice: ("sound_wave", along_x(**{key: choice})) for choice in choices.split()}
        draw_convergence(panel, run, f"sound wave, {title}", curves)
    return figure


def mhd_convergence(run: Runs) -> Figure:
    sides, angle = (sqrt(5), sqrt(5) / 2), {"yaw": atan(2)}  # one wavelength then fits each side of the box
    oblique: dict[int, Keys] = {n: periodic_box((n, n // 2), sides) | angle for n in (32, 64, 128, 256)}
    figure, axes = panels(2)
    for panel, title, runs in ((axes[0], "along x", along_x()), (axes[1], "oblique, in 2D", oblique)):
        draw_convergence(panel, run, title, {w: (f"{w}_wave", runs) for w in ("fast", "alfven", "slow", "entropy")})
    return figure


def brio_wu(run: Runs) -> Figure:
    coarse, fine = (load(run("brio_wu", nx=cells)) for cells in (400, 4000))
    figure, axes = panels(4)
    for panel, name in zip(axes, ("density", "pressure", "velocity_x", "magnetic_y"), strict=True):
        panel.plot(coarse.centres(0), coarse[name], ".", markersize=3, label="400 cells")
        panel.plot(fine.centres(0), fine[name], "k", linewidth=0.8, label="4,000 cells")
        panel.set(xlabel="x", ylabel=label(name))
    axes[0].legend()
    return figure


def orszag_tang(run: Runs) -> Figure:
    snapshot = load(run("orszag_tang"))
    figure, axes = panels(2)
    for panel, name in zip(axes, ("density", "magnetic_pressure"), strict=True):
        draw_image(panel, slice_image(snapshot, name))
    return figure


def field_loop(run: Runs) -> Figure:
    outdir = run("field_loop", n_history=10)
    figure, axes = panels(4)
    for panel, snapshot in zip(axes, (load_series(outdir)[0], load(outdir)), strict=False):
        draw_image(panel, slice_image(snapshot, "magnetic_strength"), Colours(lowest=0, highest=1.5e-3))
    history = load_history(outdir)
    axes[2].plot(history["time"], history["magnetic_energy"] / history["magnetic_energy"][0])
    axes[2].set(xlabel="t", ylabel="magnetic energy kept")
    axes[3].plot(history["time"], history["div_b_max"])
    axes[3].set(xlabel="t", ylabel="largest |div B| Δx / max |B|")
    return figure
