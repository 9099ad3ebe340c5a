"""Fixtures for the tests that drive the built program: $OCOTILLO_PROGRAM, or else build/bin/ocotillo."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("OCOTILLO_PROGRAM", ROOT / "build/bin/ocotillo")).resolve()

ENVIRONMENT = {
    **dict(re.findall(r"^(\w+)=(.*)$", (ROOT / "tests/environment").read_text(), re.MULTILINE)),
    # These tests start and kill many small jobs, which is quickest with no network and no grace period.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OCOTILLO_CACHE": str(PROGRAM.parents[1] / "cache"),
    "OCOTILLO_LIBRARY": str(PROGRAM.parents[1] / "lib/libocotillo.so"),
}


class Program:
    """Runs the program in the test's own folder. Any keyword not named here becomes a `key=value` argument.

    ocotillo(inputs / "sod.txt", nx=64, outdir="a", ranks=3).stdout
    ocotillo.fails("check", "missing.txt")
    """

    path = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def start(self, *arguments, ranks=1, env=None, cwd=None, prefix=(), **keys):
        """Starts it and returns the Popen. `prefix` is a command that each rank is run under."""
        launcher = ["mpirun", "-n", ranks] if ranks > 1 else []
        command = [*launcher, *prefix, self.path, *arguments, *(f"{key}={value}" for key, value in keys.items())]
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd or self.folder,
            env=ENVIRONMENT | os.environ | {name: str(value) for name, value in (env or {}).items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, timeout=300, **options):
        """Runs it to its end and returns the CompletedProcess. It must exit with `status`, unless that is None."""
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=timeout)
        assert status in (None, process.returncode), f"{process.args}: exit {process.returncode}\n{stdout}{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def fails(self, *arguments, **options):
        """Runs it, requires an orderly failure, and returns its standard error."""
        done = self(*arguments, status=None, **options)
        assert 1 <= done.returncode <= 100, f"{done.args}: exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done.stderr

    def write_input(self, name="input.txt", **keys):
        """Writes an input file in the folder and returns its path."""
        path = self.folder / name
        path.write_text("".join(f"{key}={value}\n" for key, value in keys.items()))
        return path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.terminate()  # which mpirun passes on to its ranks
            try:
                process.wait(timeout=5)
            except subprocess.TimeoutExpired:
                process.kill()


@pytest.fixture
def ocotillo(tmp_path):
    with Program(tmp_path) as program:
        yield program


@pytest.fixture(scope="module")
def module_ocotillo(tmp_path_factory):
    """The same, in one folder for a whole file: for runs that several tests look at."""
    with Program(tmp_path_factory.mktemp("runs")) as program:
        yield program


@pytest.fixture(scope="session")
def inputs():
    """The folder of shipped input files."""
    return ROOT / "inputs"
