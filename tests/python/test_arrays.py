"""Arrays that share the solver's memory."""

import ctypes
import gc
import weakref

import numpy as np
import pytest
from simulations import GAS, bits, is_last_rank, small

from ocotillo import InputError, SolverError, StateError
from ocotillo.solver.arrays import DeviceArray, Memory, _capsule_pointer, view_of
from ocotillo.solver.library import Space


@pytest.mark.parametrize("keys", [{}, {"integrator": "split", "gravity_x": 1}, {"integrator": "rk3", "mhd": True}])
@pytest.mark.parametrize("take", ["read", "__getitem__"])
def test_an_array_that_one_rank_keeps_shows_every_step_and_changes_no_bit(backend, keys, take):
    sim, plain = small(backend, **keys), small(backend, **keys)
    kept = getattr(sim, take)("density") if is_last_rank(sim) else None

    def compare(sim):
        plain.step(sim.steps - plain.steps)
        assert kept is None or np.array_equal(kept, plain.read("density"))

    for steps in (1, 2, 3):
        sim.step(steps)
        compare(sim)
    sim.step(3, callback=compare)
    assert bits(sim) == bits(plain)


def test_writes_to_a_kept_part_of_an_array_count():
    sim, assigned = small("cpu"), small("cpu")
    row = sim["Energy"][:, 2, 3]
    assert np.shares_memory(row, sim.read("Energy"))

    def assign(sim):
        sim["Energy"][:, 2, 3] *= 4

    for _ in range(3):
        sim.step()
        row *= 4
    sim.step(2, callback=lambda sim: row.__imul__(4))
    assigned.step(5, callback=assign)
    assert bits(sim) == bits(assigned)

    row[1] = np.nan
    row = None
    with pytest.raises(StateError, match=r"Energy is NaN in cell \(1, 2, 3\)"):
        sim.step()
    with pytest.raises(ValueError, match="read-only"):
        sim.read("Energy")[...] = 1


def test_an_array_outlives_its_simulation(backend):
    sim = small(backend)
    sim.step()
    kept, expected = sim["density"], sim.gather("density")[sim.block]
    handle = weakref.ref(sim._handle)
    sim.close()
    with pytest.raises(SolverError, match="closed"):
        sim.step()
    del sim
    gc.collect()
    small(backend, GAS | {"density": 7}).step()  # which would take the memory
    assert np.array_equal(kept, expected)
    del kept
    assert handle() is None


def posing_as(space, array, writable=True):
    view = view_of(array)
    view.space = space
    return DeviceArray(Memory(view, array.ndim, writable, owner=array))


class Unversioned:
    """As a library from before DLPack 1 sees an array."""

    def __init__(self, array):
        self.__dlpack__ = lambda **_: array.__dlpack__(stream=None)


@pytest.mark.parametrize("wrap", [lambda array: array, Unversioned])
@pytest.mark.parametrize("values", [np.arange(60.0).reshape(3, 4, 5).T[1:, :2], np.arange(5)])
def test_a_capsule_has_the_device_and_the_layout_and_keeps_the_memory(wrap, values):
    """NumPy takes pinned memory, so that can stand in for the GPU's."""
    array = posing_as(Space.PINNED, values)
    memory = weakref.ref(array._memory)
    taken = np.from_dlpack(wrap(array))
    unused = wrap(array).__dlpack__(max_version=(1, 0))
    del array
    assert taken.__dlpack_device__() == (3, 0)
    assert (taken.ctypes.data, taken.strides, taken.dtype) == (values.ctypes.data, values.strides, values.dtype)
    del taken
    assert memory() is not None
    del unused
    assert memory() is None


def test_a_capsule_is_a_copy_or_is_read_only_as_asked():
    values = np.arange(60.0).reshape(3, 4, 5).T[1:, :2]
    array = posing_as(Space.PINNED, values, writable=False)
    assert not np.from_dlpack(array).flags.writeable
    assert not np.asarray(array).flags.writeable
    for copy in [np.from_dlpack(array, copy=True), np.from_dlpack(array, device="cpu"), np.array(array)]:
        assert np.array_equal(copy, values)
        assert copy.flags.writeable
        assert not np.shares_memory(copy, values)
    assert np.from_dlpack(Unversioned(array.copy())).flags.c_contiguous
    with pytest.raises(BufferError, match="read-only"):
        np.from_dlpack(Unversioned(array))
    with pytest.raises(BufferError, match="cannot be shared"):
        np.from_dlpack(array, device="cpu", copy=False)


@pytest.mark.parametrize(("asked", "flags"), [({}, 1), ({"copy": True}, 2), ({"dl_device": (1, 0)}, 2)])
def test_a_capsules_flags_say_whether_it_is_read_only_or_a_copy(asked, flags):
    class Head(ctypes.Structure):
        """Of a DLManagedTensorVersioned."""

        _fields_ = [
            ("version", ctypes.c_uint32 * 2),
            ("context_and_deleter", ctypes.c_void_p * 2),
            ("flags", ctypes.c_uint64),
        ]

    capsule = posing_as(Space.PINNED, np.arange(5.0), writable=False).__dlpack__(max_version=(1, 0), **asked)
    assert Head.from_address(_capsule_pointer(capsule, b"dltensor_versioned")).flags == flags


def test_derived_fields_follow_a_write_and_take_none(backend):
    with small(backend, chemistry="primordial", self_gravity=1, gravitational_constant=1) as sim:
        assert "grav_potential" in sim
        assert "first_potential" not in sim
        assert sim.gather("grav_potential").max() > 0.01
        sim["density"] = 2
        sim["HI_density"] = sim["HeI_density"] = 0
        np.testing.assert_allclose(sim.gather("mu"), 1 / (2 * 0.76 + 3 * 0.06), rtol=1e-14)
        np.testing.assert_allclose(sim.gather("grav_potential"), 0, atol=1e-15)
        with pytest.raises(SolverError):
            sim.set(GAS | {"pressure": -1})
        np.testing.assert_allclose(np.asarray(sim.read("grav_potential")), 0, atol=1e-15)
        with pytest.raises(InputError, match="cannot be set"):
            sim["HII_density"] = 1
        with pytest.raises(InputError, match="gather"):
            sim["pressure"]
