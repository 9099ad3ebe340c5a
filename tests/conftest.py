import ctypes
import importlib
import os

import pytest


@pytest.fixture(scope="session")
def optional_module():
    """Imports a module such as yt. Without it the test skips, or fails if $CI is set."""
    return importlib.import_module if os.environ.get("CI") else pytest.importorskip


@pytest.fixture(scope="session")
def gpu():
    """Skips the test where the driver sees no GPU. The program is not asked, so that it cannot excuse itself."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        pytest.skip("no GPU")
    count = ctypes.c_int()
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) or not count.value:
        pytest.skip("no GPU")
    return "gpu"


@pytest.fixture(scope="session")
def large_gpu(gpu):
    """Skips the test unless the first GPU has about 80 GB or more."""
    total = ctypes.c_size_t()
    if ctypes.CDLL("libcuda.so.1").cuDeviceTotalMem_v2(ctypes.byref(total), 0) or total.value < 75e9:
        pytest.skip("needs a GPU of 80 GB")
    return gpu


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def backend(request):
    """Runs the test once for each backend; pass it on as `backend=backend`."""
    return request.getfixturevalue("gpu") if request.param == "gpu" else "cpu"
