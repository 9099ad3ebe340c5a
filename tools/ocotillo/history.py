"""A run's history.csv."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from .parts import Array, SnapshotError


def _whole_lines(text: Iterable[str]) -> Iterator[str]:
    """A live run may be halfway through a row."""
    return (line for line in text if line.endswith("\n") and not line.isspace())


def load_history(path: str | PathLike[str]) -> dict[str, Array]:
    """The columns by name. `path` is the file, or the `outdir` that holds it."""
    file = Path(path, "history.csv") if Path(path).is_dir() else Path(path)
    try:
        with file.open(encoding="utf-8") as text:
            [names] = csv.reader(islice(_whole_lines(text), 1))
            count = sum(1 for _ in _whole_lines(text))  # which spares NumPy from growing its array
            text.seek(0)
            lines = islice(_whole_lines(text), 1, None)
            rows = np.loadtxt(lines, delimiter=",", ndmin=2, max_rows=count) if count else np.empty((0, len(names)))
        return dict(zip(names, rows.T, strict=True))
    except (OSError, ValueError) as error:
        raise SnapshotError(f"cannot read '{file}' as a history: {error}") from error
