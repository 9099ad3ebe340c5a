"""The C library, by ctypes: the wheel's own, or the one that $OCOTILLO_LIBRARY names."""

import os
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_void_p,
)
from enum import IntEnum
from typing import Any

from . import NATIVE
from .errors import InputError, SolverError, StateError

Space = IntEnum("Space", ["HOST", "PINNED", "DEVICE", "MANAGED"], start=0)
Hold = IntEnum("Hold", ["NONE", "TO_READ", "TO_WRITE"], start=0)
TYPES = ("float64", "float32", "int32", "int64")  # by oco_type
BACKENDS = ("auto", "cpu", "gpu")  # by oco_backend
EXCEPTIONS = {1: InputError, 6: StateError}  # by oco_status


class Error(Structure):
    _fields_ = [("code", c_int), ("message", c_char * 4096)]


class Box(Structure):
    _fields_ = [("lo", c_int64 * 3), ("hi", c_int64 * 3)]


class View(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("type", c_int),
        ("space", c_int),
        ("rank", c_int),
        ("box", Box),
        ("stride", c_int64 * 3),
    ]


class Geometry(Structure):
    _fields_ = [
        ("dimensions", c_int),
        ("cells", c_int64 * 3),
        ("lower", c_double * 3),
        ("length", c_double * 3),
        ("spacing", c_double * 3),
        ("periodic", c_bool * 3),
        ("ranks", c_int * 3),
        ("part", Box),
        ("backend", c_int),
    ]


class Primitive(Structure):
    _fields_ = [("name", c_char_p), ("view", View)]


Callback = CFUNCTYPE(c_bool, c_void_p)


class Callbacks(Structure):
    _fields_ = [("context", c_void_p), ("steer", Callback), ("every", c_int64), ("watch", Callback)]


STATUS = object()  # for a function that returns an oco_status, and takes an oco_error after the arguments listed
Solver = Comm = c_void_p  # MPICH's communicator is an int, which travels in the same register

SIGNATURES: dict[str, tuple[Any, ...]] = {
    "oco_initialize": (None,),
    "oco_device_index": (c_int,),
    "oco_device_synchronize": (STATUS,),
    "oco_allocate": (STATUS, c_int, c_size_t, POINTER(c_void_p)),
    "oco_free": (None, c_void_p),
    "oco_view_copy": (STATUS, View, View),
    "oco_grid_geometry": (POINTER(Geometry), c_void_p),
    "oco_solver_create": (STATUS, Comm, c_char_p, c_char_p, POINTER(Solver)),
    "oco_solver_create_blank": (STATUS, Comm, c_char_p, c_char_p, POINTER(Solver)),
    "oco_solver_destroy": (None, Solver),
    "oco_solver_warnings": (c_char_p, Solver),
    "oco_solver_configuration": (c_char_p, Solver),
    "oco_solver_set": (STATUS, Solver, POINTER(Primitive), c_int),
    "oco_solver_step": (STATUS, Solver, c_int64),
    "oco_solver_advance": (STATUS, Solver, c_double),
    "oco_solver_run": (STATUS, Solver, POINTER(c_bool)),
    "oco_solver_set_callbacks": (None, Solver, POINTER(Callbacks)),
    "oco_solver_save": (STATUS, Solver, c_char_p, c_bool),
    "oco_solver_stop_reason": (c_char_p, Solver),
    "oco_solver_time": (c_double, Solver),
    "oco_solver_end_time": (c_double, Solver),
    "oco_solver_step_count": (c_int64, Solver),
    "oco_solver_grid": (c_void_p, Solver),
    "oco_solver_field_name": (c_char_p, Solver, c_int),
    "oco_solver_column_name": (c_char_p, Solver, c_char_p, c_int),
    "oco_solver_view": (STATUS, Solver, c_char_p, POINTER(View)),
    "oco_solver_read": (STATUS, Solver, c_char_p, POINTER(View)),
    "oco_solver_is_derived": (c_bool, Solver, c_char_p),
    "oco_solver_derive": (STATUS, Solver),
    "oco_solver_hold": (None, Solver, c_int),
    "oco_solver_measure": (STATUS, Solver, c_char_p, POINTER(c_double)),
}


def _load() -> CDLL:
    try:
        library = CDLL(os.environ.get("OCOTILLO_LIBRARY", str(NATIVE / "lib/libocotillo.so")))
    except OSError as error:
        raise ImportError(
            f"Simulation needs Ocotillo's library: {error}. `pip install ./tools` gives the reader alone. Install the "
            "whole with `pip install .`, or name a built libocotillo.so in OCOTILLO_LIBRARY"
        ) from None
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype = c_int if result is STATUS else result
        function.argtypes = [*arguments, POINTER(Error)] if result is STATUS else arguments
    return library


lib = _load()


def call(function: Any, *arguments: Any) -> None:
    """Calls a function that can fail, and raises its failure."""
    error = Error()
    if status := function(*arguments, error):
        raise EXCEPTIONS.get(status, SolverError)(error.message.decode(errors="replace"))


def c_string(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a null character")
    return encoded


def wait_for_gpu() -> None:
    """Orders the solver and other libraries, whatever their streams. A GPU that has failed fails again in the next
    collective call, which tells all ranks."""
    lib.oco_device_synchronize(None)
