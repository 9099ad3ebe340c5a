"""Other codes, run beside a case. Their rates are read from what they print."""

import re
import shlex
from pathlib import Path
from statistics import median

from .cases import Case
from .program import RunError

BOUNDARY_CODES = {"periodic": "1", "reflect": "2", "diode": "3", "custom": "4"}


def write_input(resolved: str, path: Path) -> None:
    """Writes the keys that `ocotillo check` prints in the oldest form of Cholla's syntax, with output off."""
    keys = dict(re.findall(r"^\s*(\S+) = (.*)$", resolved, re.MULTILINE))
    keys |= {key: BOUNDARY_CODES.get(value, value) for key, value in keys.items() if re.fullmatch(".._bcnd", key)}
    keys |= {"outdir": "./", "n_hydro": "1000000000"}  # Cholla divides by it
    path.write_text("".join(f"{key}={value}\n" for key, value in keys.items()))


def command_of(text: str, usual_arguments: list[str]) -> list[str]:
    """A program's path alone gets `usual_arguments`."""
    program, *given = [text] if Path(text).is_file() else shlex.split(text)
    return [str(Path(program).absolute()) if "/" in program else program, *(given or usual_arguments)]


def rate_in(output: str, case: Case) -> float:
    """Cell updates a second, as Ocotillo, Athena++, AthenaK or Cholla report them."""
    if rates := re.findall(r"(\S+) cell updates/s", output) or re.findall(r"zone-cycles/cpu_second = (\S+)", output):
        return float(rates[-1])
    if milliseconds := re.findall(r"timestep time = *(\S+) ms", output):
        return case.count / (1e-3 * median(map(float, milliseconds)))
    raise RunError(f"no rate in its output, which ends: {output[-200:]}")


def bandwidths_in(output: str) -> dict[str, float]:
    """Bytes a second for each kernel, from the table that `ocotillo stream` and BabelStream print."""
    rows = re.findall(r"^(Copy|Mul|Add|Triad|Dot) +(\S+)", output, re.MULTILINE)
    if len(rows) != 5:
        raise RunError(f"no table of bandwidths in its output, which ends: {output[-200:]}")
    return {name.lower(): 1e6 * float(megabytes) for name, megabytes in rows}
