"""Keyword arguments as the lines of an input file."""

import os
import re
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from .errors import InputError

Value = str | float | os.PathLike[str] | Sequence[float]
ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})


def _spelled(key: str, value: object) -> str:
    if isinstance(value, Integral | np.bool_):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike):
        return f'"{os.fsdecode(value).translate(ESCAPES)}"'
    if isinstance(value, list | tuple | np.ndarray) and key == "output_redshifts":
        return f'"{" ".join(repr(float(each)) for each in np.ravel(value))}"'
    raise InputError(f"{key} must be a number, a string or a path, not {value!r}")


def lines_of(keys: Mapping[str, Value]) -> str:
    for key in keys:
        if not re.fullmatch(r"[\w.-]+", key, re.ASCII):
            raise InputError(f"{key!r} cannot be a key, which is made of ASCII letters, digits and _-.")
    return "".join(f"{key} = {_spelled(key, value)}\n" for key, value in keys.items())


def box(
    *cells: int,
    lower: float | tuple[float, ...] = 0,
    length: float | tuple[float, ...] = 1,
    faces: str | tuple[str, ...] = "periodic",
) -> dict[str, Any]:
    """The keys of a grid with so many cells along each axis. The others are one value for all axes, or one for each."""
    if not 1 <= len(cells) <= 3:
        raise InputError(f"a box has 1 to 3 axes, not {len(cells)}")
    keys: dict[str, Value] = {}
    for name, given, patterns in [
        ("cells", cells, ["n{}"]),
        ("lower", lower, ["{}min"]),
        ("length", length, ["{}len"]),
        ("faces", faces, ["{}l_bcnd", "{}u_bcnd"]),
    ]:
        if np.shape(given) not in [(), (len(cells),)]:
            raise InputError(f"{name} must be one value or {len(cells)}, not {given!r}")
        for axis, value in zip("xyz", np.broadcast_to(given, len(cells)).tolist(), strict=False):
            keys |= {pattern.format(axis): value for pattern in patterns}
    return keys
