"""Running the program on the shipped input files."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_PROGRAM = Path(os.environ.get("OCOTILLO_PROGRAM", ROOT / "build/bin/ocotillo"))

Keys = Mapping[str, str | float]


class RunError(Exception):
    """A command could not be started, failed, or did not print what was expected."""


def execute(command: Sequence[str | Path], folder: Path | None = None, environment: Keys | None = None) -> str:
    """Returns the standard output."""
    settings = {**os.environ, **(environment or {})}
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={name: str(value) for name, value in settings.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
    except OSError as error:
        raise RunError(error) from error
    if done.returncode:
        raise RunError(f"{command[0]} exited with {done.returncode}: {(done.stderr or done.stdout).strip()[-500:]}")
    return done.stdout


def arguments(name: str, keys: Keys) -> list[str]:
    """The input file `name` of inputs/, and overrides."""
    return [str(ROOT / "inputs" / f"{name}.txt"), *(f"{key}={value}" for key, value in keys.items())]


def periodic_box(cells: Sequence[int], lengths: Sequence[float] = (1, 1, 1)) -> dict[str, str | float]:
    keys: dict[str, str | float] = {}
    for axis, count, length in zip("xyz", cells, lengths, strict=False):
        keys |= {f"n{axis}": count, f"{axis}min": 0, f"{axis}len": length, f"{axis}l_bcnd": 1, f"{axis}u_bcnd": 1}
    return keys
