import importlib
import os

import pytest


@pytest.fixture(scope="session")
def optional_module():
    """Imports a module such as yt. Without it the test skips, or fails if $CI is set."""
    return importlib.import_module if os.environ.get("CI") else pytest.importorskip
