"""`gdstudio map`"""

import argparse
import csv
import math
from pathlib import Path

import numpy as np

from gdstudio.analysis.maps.outcomes import OutcomeMap, map_request, outcome_map
from gdstudio.analysis.maps.request import CELLS, NO_MAP_OF_STARTS
from gdstudio.commands.arguments import add_lesson, check_range, chosen_scene
from gdstudio.commands.drawing import start_drawing
from gdstudio.commands.progress import with_progress
from gdstudio.common.errors import InputError
from gdstudio.common.files import replacing
from gdstudio.common.i18n import _
from gdstudio.export.request import PICTURES, Shot
from gdstudio.export.writing import exporting
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Scene
from gdstudio.lesson.settings import run_settings
from gdstudio.session.snapshot import Snapshot

MAX_CELLS = 4096
MAX_WORK = 10**12  # cells × steps × rows: hours
_PICTURE_SIZE = 1500, 1200


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser)
    parser.add_argument("out", metavar="OUT", type=Path, help=_("the file to write; its extension picks the format"))
    parser.add_argument("--run", type=int, default=1, metavar="N", help=_("the run, counted from 1"))
    parser.add_argument("--cells", type=int, metavar="N", help=_("cells on each side of the grid"))
    help_over = _("one or two of the run's settings, such as rate, to vary in place of the start")
    parser.add_argument("--over", type=_names, default=(), metavar="NAMES", help=help_over)


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for name in text.split(",")))


def execute(arguments: argparse.Namespace) -> None:
    path = arguments.out
    writers = {".npz": _write_arrays, ".csv": _write_table}
    suffix = path.suffix.lower()
    if suffix not in (*writers, *PICTURES):
        message = _("The name of a map's file must end in one of: {extensions}.")
        raise InputError(message.format(extensions=", ".join([*writers, *PICTURES])))
    __, scene = chosen_scene(arguments)
    run = check_range("--run", arguments.run, 1, len(scene.run)) - 1
    scene = _mapped_over(scene, run, arguments.over)
    exact = arguments.cells is not None
    cells = check_range("--cells", arguments.cells, 2, MAX_CELLS) if exact else CELLS
    request = map_request(scene, run, cells=cells, exact=exact)
    if request.work > MAX_WORK:
        raise InputError(_("This map would take many hours. Ask for fewer cells or fewer steps."))
    if suffix in PICTURES:
        start_drawing()
        shot = Shot(scene, ("map",), size=_PICTURE_SIZE, cells=request.axes[0].count)
        with_progress(exporting(shot, path))
        return
    raced = Snapshot.finished(scene)
    board = raced.scoreboard(scene.steps)
    assert board is not None
    request = map_request(scene, run, cells=cells, exact=exact, landscape=raced.whole_landscape, target=board.target)
    with replacing(path) as scratch:
        writers[suffix](with_progress(outcome_map(request, previews=False)), scratch)


def _mapped_over(scene: Scene, run: int, over: tuple[str, ...]) -> Scene:
    """Over the scene's own ranges if it maps those settings, and else over their usual ones."""
    settings = run_settings(scene, run)
    advice = _("Give --over one or two of these, with a comma between: {names}.").format(names=", ".join(settings))
    if len(over) > 2 or not settings.keys() >= set(over):
        raise InputError(advice)
    if not over and not scene.problem.has_surface:
        raise InputError(f"{_(NO_MAP_OF_STARTS)} {advice}")
    shown = scene.view.map
    spans = shown.range if over and over == shown.over else None
    return with_view(scene, zoom=None, selected=run + 1, map=shown.but(over=over, range=spans))


def _write_arrays(result: OutcomeMap, path: Path) -> None:
    x = result.axes[0].values
    y = result.axes[1].values if len(result.axes) > 1 else np.zeros(1)
    minima = np.reshape(result.request.minima, (-1, 3))
    target = result.request.target
    with path.open("wb") as file:
        np.savez(
            file, x=x, y=y, loss=result.loss, steps=result.steps, target=target, minimum=result.minimum, minima=minima
        )


def _write_table(result: OutcomeMap, path: Path) -> None:
    """A row for each cell. A value that does not exist is left empty."""
    grids = [*np.meshgrid(*(axis.values for axis in result.axes)), result.loss, result.steps, result.minimum]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        names = [axis.label if result.request.over_starts else axis.name for axis in result.axes]
        writer.writerow([*names, "loss", "steps", "minimum"])
        for strip in zip(*map(np.atleast_2d, grids), strict=True):
            for *start, loss, steps, minimum in np.transpose(strip).tolist():
                counts = [int(count) if count >= 0 else "" for count in (steps, minimum)]
                writer.writerow([*start, "" if math.isnan(loss) else loss, *counts])
