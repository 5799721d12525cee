import numpy as np
from pytest import approx

from tests.course.played import falling, rising, shared


def factor(run, axis=0):
    """What every step multiplies a parameter by."""
    return shared((run.points[1:, axis] / run.points[:-1, axis]).round(9))


def scene_1(p):
    p.right_choice_is("The medium rate")
    assert p.verdicts == ["descending", "converged", "diverged"]
    assert [factor(run) for run in p.runs] == approx([1 - 2 * rate for rate in p.rates])
    assert rising(p.runs[2].losses)
    return [*p.rates, *map(factor, p.runs)]


def scene_2(p):
    p.right_choice_is("One arrives, one bounces")
    (curvature,) = p.curvature().values
    assert p.rates == [1 / curvature, 2 / curvature]
    assert p.runs[0].losses[1] == 0
    assert factor(p.runs[1]) == -1
    assert p.verdicts == ["converged", "oscillating"]
    return [*p.rates, *p.runs[1].points[:2, 0], curvature]


def scene_3(p):
    p.right_choice_is("Small and medium")
    assert [falling(run.losses) for run in p.runs] == [True, True, False]
    assert p.verdicts == ["descending", "descending", "diverged"]
    assert 0 < factor(p.runs[2]) < 1
    return [*p.curvature().values, *p.rates, p.limit(), p.rates[2], 100 * (-factor(p.runs[2], axis=1) - 1)]


def scene_4(p):
    p.shows("descending")
    p.right_choice_is("Near 0.18, by the limit")
    rates = np.linspace(*p.scene.view.map.range[0], 45)
    finals = [p.alone(0, rate=rate).losses[-1] for rate in rates.tolist()]
    best = np.argmin(finals)
    assert falling(finals[:best])
    assert rising(finals[best:])
    assert finals[-1] > 1e6
    return [p.scene.steps, 0, p.limit(), rates[best]]


def scene_5(p):
    p.shows("descending")
    p.solved_by({"run.1.rate": 0.4})
    assert p.scene.view.mark[0].loss == p.task.loss
    rates = np.arange(0.01, 0.6, 0.002).tolist()
    good = [rate for rate in rates if p.alone(0, rate=rate).losses[-1] <= p.task.loss]
    return [*p.curvature().values, p.task.loss, p.scene.steps, p.limit(), min(good), max(good)]
