"""Reads what a run wrote, with h5py and NumPy alone."""

import h5py
import numpy as np


def read_fields(outdir, number):
    """The whole arrays of a snapshot, each 3D."""
    with h5py.File(outdir / f"{number}/{number}.h5") as file:
        return {name: file[name][...] for name in file}


def read_history(outdir):
    return np.atleast_1d(np.genfromtxt(outdir / "history.csv", delimiter=",", names=True))


def read_centres(outdir):
    """The coordinates of the cells, as three arrays of their shape."""
    with h5py.File(outdir / "0/0.h5") as file:
        axes = zip(file.attrs["bounds"], file.attrs["dx"], file.attrs["dims"], strict=True)
        return np.meshgrid(*(low + (np.arange(n) + 0.5) * step for low, step, n in axes), indexing="ij")


def assert_same_bits(first, second):
    assert first.keys() == second.keys()
    for name in first:
        assert first[name].tobytes() == second[name].tobytes(), name


def box(cells, lower=0, length=1, faces="periodic"):
    """The keys of a grid. `lower` and `length` are one number, or one for each axis."""
    keys = {}
    for axis, n, low, size in zip("xyz", cells, np.resize(lower, 3), np.resize(length, 3), strict=False):
        keys |= {f"n{axis}": n, f"{axis}min": low, f"{axis}len": size, f"{axis}l_bcnd": faces, f"{axis}u_bcnd": faces}
    return keys
