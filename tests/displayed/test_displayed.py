"""What the window shows agrees with a calculation by hand. DISPLAYED_SEEDS=100:400 sits through those seeds."""

import os
from pkgutil import resolve_name

import pytest

from tests.displayed.reading import Comparisons, Wrong
from tests.displayed.sitting import sit
from tests.scenes import scene

SEEDS = range(*map(int, os.environ.get("DISPLAYED_SEEDS", "0:5").split(":")))


def too_large(right):
    return lambda *arguments, **options: 1.05 * right(*arguments, **options)


def of_too_much(right):
    return lambda value, *arguments: right(1.01 * value, *arguments)


def a_step_behind(right):
    return lambda owner, part, step: right(owner, part, max(0, step - 1))


# The subject that must notice, what is spoiled, and how.
PLANTED = [
    ("legend", "figures.tables.legend:LegendFigure.reading", a_step_behind),
    ("scores", "figures.tables.scores:ScoresFigure._time_to_target", lambda right: lambda *arguments: "1"),
    ("step", "analysis.worked_step:number_latex", of_too_much),
    ("verdict", "analysis.verdicts.wording:_number", of_too_much),
    ("fit|equation", "engine.problems.predictor:Predictor.outputs_at", too_large),
    ("contour", "figures.landscape.relief:relief_of", lambda right: lambda ranges, z: right(ranges, 1.2 * z)),
    ("equation|fit|table|step|legend", "engine.run.plan:Plan.rates", too_large),
]


@pytest.fixture(autouse=True)
def _small_searches(monkeypatch):
    monkeypatch.setattr("gdstudio.analysis.maps.request.AFFORDABLE_WORK", 400_000)


def sit_through(studio, seeds):
    for seed in seeds:
        sit(studio(scene(), size=(1280, 800)), seed, Comparisons())


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_is_shown_is_so(studio, seed):
    sit_through(studio, [seed])


@pytest.mark.parametrize(("subject", "name", "spoiled"), PLANTED, ids=[subject for subject, *__ in PLANTED])
def test_a_planted_wrong_result_is_noticed(studio, monkeypatch, subject, name, spoiled):
    monkeypatch.setattr(f"gdstudio.{name.replace(':', '.')}", spoiled(resolve_name(f"gdstudio.{name}")))
    with pytest.raises(Wrong) as noticed:
        sit_through(studio, range(12))
    assert noticed.value.args[0].startswith(tuple(subject.split("|")))


def test_an_infinite_threshold_leaves_a_logarithmic_axis_at_the_top(studio):
    user = studio(scene({"rate": 1e-5, "schedule": "cyclic"}))
    user.session.look(lower="sharpness")
    user.settle()
    figure = user.pane("sharpness").figure
    assert figure.frame.y.logarithmic
    __, down = figure.place(*figure.dashed_trail(0).values)
    assert down[0] < figure.frame.top
