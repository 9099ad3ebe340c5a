"""The command ocotillo-plot."""

import sys
from argparse import ArgumentParser, Namespace
from copy import copy
from pathlib import Path

from matplotlib.figure import Figure

from . import SnapshotError, __version__, load, load_history, load_series, load_spectra
from .images import Image, index_at, projection_image, slice_image, title_of
from .particles import KINDS
from .plot import Colours, history_figure, image_figure, points_figure, profile_figure, save_animation, spectrum_figure
from .points import Points, points_of
from .snapshot import Snapshot

SNAPSHOT = "a snapshot, or a run's outdir for its last one"
COMMANDS = {
    "profile": ("fields along a line, with the exact solution of a Riemann problem", SNAPSHOT),
    "slice": ("a field in a plane", f"{SNAPSHOT}; or a slice file"),
    "projection": ("a field along the line of sight", f"{SNAPSHOT}; or a projection file"),
    "particles": ("massive particles as points, coloured by any column", SNAPSHOT),
    "tracers": ("tracers as points, coloured by any column", SNAPSHOT),
    "history": ("columns of history.csv against time", "the file, or a run's outdir"),
    "spectrum": ("power spectra against the wavenumber", "a file N_spectra.h5, or a run's outdir for its last one"),
    "animation": ("a slice, a projection or in 1D a profile, for each snapshot", "a run's outdir"),
}


def parse(arguments: list[str] | None) -> Namespace:
    parser = ArgumentParser(prog="ocotillo-plot", description="Draws the output of a run.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (purpose, source) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"Draws {purpose}.")
        command.add_argument("path", type=Path, help=source)
        output = f"{name}.gif" if name == "animation" else f"{name}.png"
        command.add_argument("-o", "--output", type=Path, default=output, help=f"default: {output}")
        command.add_argument("-f", "--field", action="append", default=[], help="what to draw; curves take several")
        command.add_argument("--log", action="store_true", help="use a logarithmic scale")
        if name not in ("history", "spectrum"):
            command.add_argument("--axis", choices=list("xyz"), help="of the profile (x), or the line of sight (z)")
            command.add_argument("--comoving", action="store_true", help="in an expanding box; default: proper values")
        if name in KINDS:
            command.add_argument("--at", type=float, help="draw only those in the layer of cells at this position")
        if name in ("slice", "animation"):
            command.add_argument("--at", type=float, help="where the plane cuts the axis; default: the middle")
        if name in ("slice", "projection", "animation"):
            for kind in KINDS:
                command.add_argument(f"--{kind}", action="store_true", help=f"draw the {kind} over it")
        if name in ("slice", "projection", "animation", *KINDS):
            command.add_argument("--limits", type=float, nargs=2, default=(None, None), metavar=("LOW", "HIGH"))
            command.add_argument("--colours", "--cmap", metavar="MAP", help="one of Matplotlib's colour maps")
        if name == "animation":
            command.add_argument("--project", action="store_true", help="draw projections instead of slices")
            command.add_argument(
                "--kind",
                default="",
                choices=["_slice", "_proj", "_rot_proj", ".float32", "_particles"],
                help="read these files of the run instead of its full snapshots",
            )
    return parser.parse_args(arguments)


def require_fields(snapshot: Snapshot) -> None:
    if not snapshot.fields:
        raise SnapshotError(f"'{snapshot.path}' has no fields")


def profile(snapshot: Snapshot, options: Namespace) -> Figure:
    require_fields(snapshot)
    return profile_figure(snapshot, options.field, "xyz".index(options.axis or "x"), options.log)


def image(snapshot: Snapshot, options: Namespace, project: bool) -> Image:
    require_fields(snapshot)
    has_density = "density" in snapshot.fields or snapshot.holds_images
    name, *others = options.field or ["density" if has_density else snapshot.fields[0]]
    if others:
        raise SnapshotError("an image shows one field")
    axis = "xyz".index(options.axis or "z")
    return projection_image(snapshot, name, axis) if project else slice_image(snapshot, name, axis, options.at)


def overlays(snapshot: Snapshot, options: Namespace, project: bool) -> list[Points]:
    axis = "xyz".index(options.axis or "z")
    if snapshot.holds_images and any(getattr(options, kind) for kind in KINDS):
        raise SnapshotError(f"'{snapshot.path}' holds only images: to draw particles, give the full snapshot")
    layer = None if project else index_at(snapshot, axis, options.at)
    return [points_of(snapshot, kind, axis, layer) for kind in KINDS if getattr(options, kind)]


def points(snapshot: Snapshot, options: Namespace) -> Figure:
    name, *others = options.field or [""]
    if others:
        raise SnapshotError("points are coloured by one column")
    axis = "xyz".index(options.axis or "z")
    layer = None if options.at is None else index_at(snapshot, axis, options.at)
    chosen = points_of(snapshot, options.command, axis, layer, name)
    return points_figure(snapshot, axis, chosen, title_of(snapshot, axis, layer), name, colours(options))


def as_shown(snapshot: Snapshot, options: Namespace) -> Snapshot:
    return snapshot if options.comoving else snapshot.proper


def colours(options: Namespace) -> Colours:
    return Colours(options.log, options.limits[0], options.limits[1], options.colours)


def animate(options: Namespace) -> None:
    series = [as_shown(snapshot, options) for snapshot in load_series(options.path, options.kind)]
    if series[0].dimensions == 1:
        save_animation(lambda index: profile(series[index], options), len(series), options.output)
        return
    project = options.project or options.kind.endswith("proj")
    images = [image(snapshot, options, project) for snapshot in series]
    scale = colours(options).fitted(images)

    def frame(index: int) -> Figure:
        over = overlays(copy(series[index]), options, project)  # a copy, so that the series keeps no particles
        return image_figure(images[index], scale, over)

    save_animation(frame, len(images), options.output)


def draw(options: Namespace) -> Figure:
    if options.command == "history":
        return history_figure(load_history(options.path), options.field, options.log)
    if options.command == "spectrum":
        return spectrum_figure(load_spectra(options.path), options.field)
    snapshot = as_shown(load(options.path), options)
    if options.command == "profile":
        return profile(snapshot, options)
    if options.command in KINDS:
        return points(snapshot, options)
    project = options.command == "projection"
    return image_figure(image(snapshot, options, project), colours(options), overlays(snapshot, options, project))


def main(arguments: list[str] | None = None) -> int:
    options = parse(arguments)
    try:
        if options.command == "animation":
            animate(options)
        else:
            draw(options).savefig(options.output, dpi=130)
    except (SnapshotError, OSError, ValueError) as error:
        print(f"ocotillo-plot: {error}", file=sys.stderr)
        return 1
    print(f"Wrote {options.output}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
