"""`gdstudio run`"""

import argparse
import sys

from pydantic_core import to_json

from gdstudio import api
from gdstudio.commands.arguments import add_format, add_lesson, add_student, chosen_scene
from gdstudio.commands.terminal import printable
from gdstudio.common.i18n import N_, _
from gdstudio.export.history import leaving_rates, write_csv
from gdstudio.lesson.limits import MAX_TYPED_PARAMETERS
from gdstudio.lesson.model import Scene

_STATUSES = {
    "converged": N_("converged"),
    "unfinished": N_("unfinished"),
    "diverged": N_("diverged"),
    "undefined": N_("undefined"),
}
_MEASURE_TITLES = {
    "validation_losses": N_("Validation loss"),
    "accuracies": N_("Accuracy"),
    "validation_accuracies": N_("Validation accuracy"),
    "sharpness": N_("Sharpness"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser)
    add_student(parser)
    add_format(parser)
    parser.add_argument("--sharpness", action="store_true", help=_("add the largest eigenvalue of the Hessian"))


def execute(arguments: argparse.Namespace) -> None:
    __, scene = chosen_scene(arguments, in_homework=not arguments.sharpness)
    histories = api.run(scene, sharpness=arguments.sharpness)
    if arguments.format == "csv":
        write_csv(sys.stdout, scene, histories)
    elif arguments.format == "json":
        _print_json(scene, histories)
    else:
        _print_table(scene, histories)


def _print_json(scene: Scene, histories: list[api.History]) -> None:
    runs = [{key: value for key, value in vars(history).items() if value is not None} for history in histories]
    result = {"parameters": scene.problem.objective.parameters, "runs": runs}
    print(to_json(result, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode())


def _print_table(scene: Scene, histories: list[api.History]) -> None:
    parameters = scene.problem.objective.parameters if scene.problem.size <= MAX_TYPED_PARAMETERS else ()
    measures = [_(_MEASURE_TITLES[name]) for name in histories[0].measures]
    headings = [*parameters, scene.problem.loss_title, *measures]
    widths = [max(15, len(heading)) for heading in headings]
    line = "%7d" + "".join(f" %{width}.7g" for width in widths)
    for history in histories:
        print(f"{printable(history.name)}: {_(_STATUSES[history.status])}")
        print(_("Step").rjust(7), *map(str.rjust, headings, widths), _("Rate").rjust(15))
        columns = [history.steps, *history.points.T[: len(parameters)], history.losses, *history.measures.values()]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        rates = [*(f" {rate:15.7g}" for rate in leaving_rates(history)), ""]
        print("\n".join(line % row + rate for row, rate in zip(rows, rates, strict=True)), end="\n\n")
