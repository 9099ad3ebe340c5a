"""The solver as a Python object."""

import operator
import re
import warnings
from collections.abc import Callable
from ctypes import c_bool, c_double, c_void_p
from functools import partial
from itertools import count, takewhile
from os import PathLike
from typing import Any

import numpy as np

from ..fields import IONS, Cells, derivations
from ..parts import Array
from .arrays import Memory, view_of
from .block import Block
from .errors import InputError, SolverError
from .handle import Handle
from .keys import Value, lines_of
from .library import BACKENDS, Primitive, c_string, call, lib
from .particles import column_names, gather_column, read_column, write_column
from .progress import progress_bar
from .ranks import MPI, gather_all, together
from .start import Start, arrays_of
from .stepping import Stepping

Steering = Callable[["Simulation"], object]
MOST_STEPS = 2**62


def _count(name: str, value: int, least: int) -> int:
    if operator.index(value) < least:
        raise InputError(f"{name} must be {least} or more, not {value}")
    return min(value, MOST_STEPS)


class Simulation:
    """A fluid on the ranks of `comm`, from an input file, from keys that override it, or from both.

    `start` takes the place of the key `init`, and is as `set` takes it; a restart from after step 0 ignores it. Arrays
    are indexed [x, y, z], with as many axes as the grid has. Methods are collective, but for `read`, `stop` and
    `simulation[name]`, and fail on all ranks or none.
    """

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        /,
        *,
        start: Start | None = None,
        comm: MPI.Intracomm = MPI.COMM_WORLD,
        **keys: Value,
    ) -> None:
        if comm == MPI.COMM_NULL:
            raise InputError("this rank's communicator is MPI.COMM_NULL")
        self.comm = comm
        with together(comm):
            request = (None if path is None else c_string(path), c_string(lines_of(keys)))
        if len(set(comm.allgather((*request, start is None)))) > 1:
            raise InputError("all ranks must give the same input file and keys, and all or none a start")
        pointer = c_void_p()
        call(lib.oco_solver_create if start is None else lib.oco_solver_create_blank, comm.handle, *request, pointer)
        self._open: Handle | None = Handle(pointer, comm)
        self._stepping: Stepping | None = None
        self._describe()
        try:
            with together(comm):
                for line in lib.oco_solver_warnings(pointer).splitlines() if comm.rank == 0 else []:
                    warnings.warn(line.decode(errors="replace"), stacklevel=2)
            if start is not None and self.steps == 0:
                self.set(start)
        except Exception:
            self.close()
            raise

    def _describe(self) -> None:
        geometry = lib.oco_grid_geometry(lib.oco_solver_grid(self._handle)).contents
        self._block = block = Block(geometry)
        self.backend: str = BACKENDS[geometry.backend]
        self.shape = block.cells
        self.spacing = tuple(block.spacing[: block.dimensions])
        self.block = block.slices(block.centred)
        names = (lib.oco_solver_field_name(self._handle, n) for n in count())
        self.fields: list[str] = [name.decode() for name in takewhile(bool, names)]
        self.columns = column_names(self._handle)
        text = lib.oco_solver_configuration(self._handle).decode(errors="replace")
        self.configuration: dict[str, str] = dict(re.findall(r"^(\S+) = (.*)$", text, re.MULTILINE))

    @property
    def _handle(self) -> Handle:
        if self._open is None:
            raise SolverError("the simulation is closed")
        return self._open

    def close(self) -> None:
        """Frees the simulation, unless an array still points into it."""
        if self._stepping:
            raise InputError("a callback cannot close its simulation")
        handle, self._open = self._open, None
        if handle and not any(self.comm.allgather(bool(handle.lent))):
            handle.destroy()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None or self.comm.size == 1:  # or else the other ranks may never come
            self.close()

    def __repr__(self) -> str:
        state = f"at t = {self.time:g}, step {self.steps}" if self._open else "closed"
        return f"<Simulation: {' x '.join(map(str, self.shape))} on the {self.backend.upper()}, {state}>"

    # Steps

    @property
    def time(self) -> float:
        return float(lib.oco_solver_time(self._handle))

    @property
    def steps(self) -> int:
        """How many have been taken since time 0."""
        return int(lib.oco_solver_step_count(self._handle))

    @property
    def stop_reason(self) -> str | None:
        """Why the problem's hook has ended the run, if it has. No further steps can then be taken."""
        reason = lib.oco_solver_stop_reason(self._handle)
        return None if reason is None else str(reason.decode(errors="replace"))

    def _take_steps(
        self,
        function: Any,
        argument: object,
        callback: Steering | None,
        every: int,
        watch: Callable[[], object] | None = None,
    ) -> None:
        if self._stepping:
            raise InputError("a callback cannot take steps")
        steer = None if callback is None else partial(callback, self)
        self._stepping = Stepping(self._handle, self.comm)
        try:
            self._stepping.call(function, argument, steer, _count("every", every, 1), watch)
        finally:
            self._stepping = None

    def step(self, steps: int = 1, *, callback: Steering | None = None, every: int = 1) -> None:
        """Takes steps. `callback(simulation)` follows each whose count is a multiple of `every`, and may change the
        state. Ctrl-C stops between steps, and a failed step leaves the last good state."""
        self._take_steps(lib.oco_solver_step, _count("steps", steps, 0), callback, every)

    def advance(self, time: float, *, callback: Steering | None = None, every: int = 1) -> None:
        """As `step`, until the time is exactly `time`."""
        self._take_steps(lib.oco_solver_advance, float(time), callback, every)

    def run(self, *, callback: Steering | None = None, every: int = 1, progress: bool = True) -> bool:
        """As `advance`, to `tout` and with the program's outputs. Returns whether it has finished. If it is stopped
        sooner it writes a checkpoint, and a further call goes on."""
        finished = c_bool()
        end = lib.oco_solver_end_time(self._handle)
        with progress_bar(lambda: self.time, end, shown=progress and self.comm.rank == 0) as show:
            self._take_steps(lib.oco_solver_run, finished, callback, every, show)
        return finished.value

    def stop(self) -> None:
        """From a callback on any rank: ends the steps once it returns."""
        if not self._stepping:
            raise InputError("stop is for a callback, while steps are being taken")
        self._stepping.stopped = True

    # The state

    def _memory(self, name: str, writable: bool) -> Memory:
        if "/" in name:
            raise InputError(f"this run has no column '{name}'; it has: {', '.join(self.columns) or 'no particles'}")
        if name not in self.fields and name in self._derivations()[0]:
            raise InputError(f"the run does not store '{name}': gather('{name}') works it out, and set changes the gas")
        return self._handle.lend(name, self._block.dimensions, writable)

    def _is_derived(self, name: str) -> bool:
        return bool(lib.oco_solver_is_derived(self._handle, c_string(name)))

    def __contains__(self, name: object) -> bool:
        return name in self.fields or name in self.columns

    def __getitem__(self, name: str) -> Any:
        """This rank's values of a field, with no copy: a NumPy array on the CPU, and a DeviceArray on the GPU. It
        always shows the present state, and the next step starts from what is written to it. A field that follows from
        others, such as the potential, is read-only, and follows a write once `gather`, `measure` or a step has run.

        One of `columns`, such as "particles/pos_x", is instead a read-only copy on the host, in the order of the ids.
        """
        if name in self.columns:
            return read_column(self._handle, name)
        return self._memory(name, writable=not self._is_derived(name)).share()

    def read(self, name: str) -> Any:
        """The same, but read-only, which spares the next step its check of the state."""
        if name in self.columns:
            return read_column(self._handle, name)
        return self._memory(name, writable=False).share()

    def __setitem__(self, name: str, values: Any) -> None:
        """Overwrites a field with a number, or with an array for this rank's block or for the whole grid. A column's
        array is for this rank's particles or for all, in the order of their ids."""
        if name in self.columns:
            write_column(self._handle, self.comm, name, values)
            return
        with together(self.comm):
            if self._is_derived(name):
                raise InputError(f"'{name}' follows from the other fields and the particles, and cannot be set")
            memory = self._memory(name, writable=True)
            own = self._block.share_of(name, values, self._block.stagger_of(memory.shape)).copy(order="F")
        with together(self.comm):
            self._handle.take_back()
            call(lib.oco_view_copy, memory.view, view_of(own))

    def set(self, start: Start) -> None:
        """Replaces the gas, and checks it as any start is. If it is refused, the state is as it was.

        `start` is a dict of primitive variables, or a function of x, y and z that gives one. The names are density,
        pressure, velocity_x, magnetic_x, potential_x and so on, and NAME_fraction for a scalar. Each value is a number,
        such a function, or an array for this rank's block or for the whole grid.
        """
        with together(self.comm):
            arrays = arrays_of(start, self._block)
            primitives = [Primitive(c_string(name), view_of(array)) for name, array in arrays.items()]
        self._handle.take_back()
        call(lib.oco_solver_set, self._handle, (Primitive * len(primitives))(*primitives), len(primitives))

    @property
    def centres(self) -> tuple[Array, ...]:
        """x, y and z in each cell of this rank's block."""
        return self._block.points(self._block.centred)

    def gather(self, name: str) -> Array:
        """A copy of a field of the whole grid, on the host of every rank: one of `fields`, or one that a snapshot
        derives from them, such as the pressure. One of `columns` has all particles, in the order of their ids."""
        if name in self.columns:
            return gather_column(self._handle, self.comm, name)
        self._handle.take_back()
        call(lib.oco_solver_derive, self._handle)
        with together(self.comm):
            own = self._memory(name, writable=False).on_host() if name in self.fields else self._derive(name)
        stagger = self._block.stagger_of(own.shape)
        whole = np.empty(self._block.whole_shape(stagger), own.dtype)
        for slices, values in gather_all(self.comm, (self._block.slices(stagger), own)):
            whole[slices] = values
        return whole

    def _at_centres(self, name: str) -> Array:
        values = self._memory(name, writable=False).on_host()
        for axis in np.flatnonzero(self._block.stagger_of(values.shape)):
            values = (np.delete(values, -1, axis) + np.delete(values, 0, axis)) / 2
        return values

    def _derivations(self) -> tuple[list[str], dict[str, Any]]:
        """The names of the fields that a snapshot would derive, and the attributes that it would need."""
        keys = self.configuration
        constants: dict[str, Any] = {
            key: float(keys[key]) for key in ("gamma", "sound_speed", "mu", "YHe") if key in keys
        }
        constants["velocity_unit"] = float(keys["length_unit"]) / float(keys["time_unit"])
        constants["shown_fields"] = " ".join(
            name for name in self.fields if self._is_derived(name) and name not in IONS
        )
        return list(derivations(self.fields, constants)), constants

    def _derive(self, name: str) -> Array:
        derived, constants = self._derivations()
        if name not in derived:
            raise InputError(
                f"this run has no field '{name}'; there are: {', '.join([*self.fields, *derived, *self.columns])}"
            )
        return Cells(self.fields, constants, self._at_centres)[name]

    def measure(self, name: str) -> float:
        """The present value of a column of the history, such as mass, energy or density_max."""
        value = c_double()
        self._handle.take_back()
        call(lib.oco_solver_measure, self._handle, c_string(name), value)
        return value.value

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Writes a snapshot, which `ocotillo.load` opens. One named N.h5 serves for init=Read_Grid."""
        self._handle.take_back()
        call(lib.oco_solver_save, self._handle, c_string(path), overwrite)
