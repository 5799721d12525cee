"""`gdstudio range`"""

import argparse
from pathlib import Path

from pydantic_core import to_json

from gdstudio.analysis.range_test.curve import SMOOTHING, RangeCurve, range_curve, suggested_rate
from gdstudio.analysis.range_test.scenes import sweep_scene
from gdstudio.commands.arguments import add_format, add_lesson, check_range, chosen_scene
from gdstudio.commands.drawing import start_drawing
from gdstudio.commands.progress import with_progress
from gdstudio.common.i18n import N_, _
from gdstudio.export.request import ANIMATIONS, PICTURES, Shot
from gdstudio.export.writing import check_suffix, exporting
from gdstudio.lesson.model import Scene

_FINDINGS = {
    "steepest": N_("steepest fall: {rate}"),
    "lowest": N_("lowest point: {rate}"),
    "suggested": N_("suggested: {rate}"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_lesson(parser)
    parser.add_argument("--run", type=int, metavar="N", help=_("the run, counted from 1"))
    add_format(parser)
    parser.add_argument("--out", type=Path, metavar="OUT", help=_("also draw the test, as a picture or an animation"))


def execute(arguments: argparse.Namespace) -> None:
    if arguments.out:
        check_suffix(arguments.out, (*PICTURES, *ANIMATIONS))
    __, scene = chosen_scene(arguments)
    number = scene.selected + 1 if arguments.run is None else check_range("--run", arguments.run, 1, len(scene.run))
    test = sweep_scene(scene, number - 1)
    race = test.race()
    with_progress(race.completing())
    curve = range_curve(race.history(0), test.plans[0])
    findings = {
        "steepest": None if curve.steepest is None else float(curve.rates[curve.steepest]),
        "lowest": None if curve.lowest is None else float(curve.rates[curve.lowest]),
        "suggested": suggested_rate(curve, race.objective, test.plans[0]),
    }
    series = {"rates": curve.rates.tolist(), "losses": curve.losses.tolist(), "smoothed": curve.smoothed.tolist()}
    if arguments.format == "json":
        print(to_json(findings | series, inf_nan_mode="null").decode())
    elif arguments.format == "csv":
        print("rate,loss,smoothed")
        for row in zip(*series.values(), strict=True):
            print(*row, sep=",")
    else:
        _print_table(test, curve, findings)
    if arguments.out:
        start_drawing()
        with_progress(exporting(Shot(test, ("range_test",)), arguments.out))


def _print_table(test: Scene, curve: RangeCurve, findings: dict[str, float | None]) -> None:
    print(_("Rate").rjust(15), test.problem.loss_title.rjust(15))
    for rate, loss in zip(curve.rates, curve.smoothed, strict=True):
        print(f"{rate:15.7g} {loss:15.7g}")
    print()
    if test.plans[0].perturbed:
        print(_("smoothed: moving average, β = {weight}").format(weight=SMOOTHING))
    if curve.shortcoming:
        print(_(curve.shortcoming))
        return
    for name, rate in findings.items():
        print(_(_FINDINGS[name]).format(rate=f"{rate:.3g}"))
