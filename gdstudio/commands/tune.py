"""`gdstudio tune`"""

import argparse
import csv
import math
import sys

from pydantic_core import to_json

from gdstudio.analysis.tuning import POINTLESS, Tuning, tune
from gdstudio.commands.arguments import add_format, add_lesson, chosen_scene
from gdstudio.commands.progress import with_progress
from gdstudio.commands.terminal import printable
from gdstudio.common.i18n import _
from gdstudio.export.history import spreadsheet_text
from gdstudio.lesson.model import Scene

_FIELDS = ("name", "old_rate", "old_loss", "rate", "loss")

# The name, then the rate and the final loss before and after tuning. A run that fails or escapes has no loss.
Row = tuple[str, float, float | None, float, float | None]


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser)
    add_format(parser)


def execute(arguments: argparse.Namespace) -> None:
    __, scene = chosen_scene(arguments)
    tuning = with_progress(tune(scene))
    rows = _rows(scene, tuning)
    if arguments.format == "json":
        runs = [dict(zip(_FIELDS, row, strict=True)) for row in rows]
        effort = {"trials": tuning.trials, "seeds": tuning.seeds}
        validated = {"validated": True} if tuning.validated else {}
        print(to_json(effort | validated | {"runs": runs}).decode())
    elif arguments.format == "csv":
        print(",".join(_FIELDS))
        writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows((spreadsheet_text(name), *numbers) for name, *numbers in rows)
    else:
        _print_table(rows, tuning)
    if tuning.pointless:
        print(_(POINTLESS), file=sys.stderr)


def _rows(scene: Scene, tuning: Tuning) -> list[Row]:
    def finite(loss: float) -> float | None:
        return loss if math.isfinite(loss) else None

    return [(scene.run[t.run].label, t.old_rate, finite(t.old_loss), t.rate, finite(t.loss)) for t in tuning.runs]


def _print_table(rows: list[Row], tuning: Tuning) -> None:
    seeds = tuning.seeds
    loss = _("Validation loss") if tuning.validated else _("Final loss")
    lines = [[_("Run"), _("Given rate"), loss, _("Best rate"), loss]]
    lines += [[printable(row[0]), *("—" if value is None else f"{value:.7g}" for value in row[1:])] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for name, *numbers in lines:
        print(name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), sep="   ")
    if any(None in row for row in rows):
        print(_("A dash marks a run that diverges, is undefined or falls without end."))
    if seeds > 1:
        print(_("With noise or batches, a loss is the median over this many seeds: {seeds}.").format(seeds=seeds))
