"""Runs whose output the figures of the validation are drawn from."""

from pathlib import Path
from tempfile import mkdtemp

from .program import arguments, execute


class Runs:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program = program.absolute()
        self.scratch = scratch

    def __call__(self, name: str, **keys: str | float) -> Path:
        """Runs the file `name` of inputs/ with overrides, and returns its outdir."""
        outdir = Path(mkdtemp(dir=self.scratch))
        execute([self.program, *arguments(name, {**keys, "outdir": str(outdir)})])
        return outdir
