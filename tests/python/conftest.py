"""Every rank runs each of these tests, on the library in $OCOTILLO_LIBRARY: see the stage `python` of tools/test."""

import pytest

from ocotillo.solver.ranks import MPI


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which is the same on all ranks."""
    shared = MPI.COMM_WORLD.bcast(tmp_path)
    monkeypatch.chdir(shared)
    return shared
