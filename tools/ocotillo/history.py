"""A run's history.csv."""

import csv
from os import PathLike
from pathlib import Path

import numpy as np

from .parts import Array, SnapshotError


def load_history(path: str | PathLike[str]) -> dict[str, Array]:
    """The columns by name. `path` is the file, or the `outdir` that holds it."""
    file = Path(path, "history.csv") if Path(path).is_dir() else Path(path)
    try:
        text = file.read_text(encoding="utf-8")
        names, *rows = csv.reader(text[: text.rfind("\n") + 1].splitlines())  # a live run may be halfway through a row
        return dict(zip(names, np.array(rows, dtype=float).reshape(len(rows), len(names)).T, strict=True))
    except (OSError, ValueError) as error:
        raise SnapshotError(f"cannot read '{file}' as a history: {error}") from error
