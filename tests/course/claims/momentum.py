import numpy as np
from pytest import approx

from tests.course.played import first, shared


def scene_1(p):
    beta, moves = p.momentum(1), np.diff(p.runs[1].points, axis=0)
    assert moves[1] == approx(beta * moves[0] - shared(p.rates) * p.gradient(p.runs[1].points[1]))
    plain, heavy = (first(run.losses <= p.scene.target) for run in p.runs)
    assert p.runs[1].losses[heavy:].max() <= p.scene.target
    return [beta, plain, p.scene.target, heavy, 1 / (1 - beta)]


def scene_2(p):
    assert p.verdicts == ["oscillating", "converged", "descending"]
    assert p.runs[0].points.sum(axis=1).max() > 1
    assert p.runs[0].losses[-10:].min() > 0.1
    return [*map(p.momentum, (2, 1, 0)), 0.1, p.scene.steps]


def scene_3(p):
    assert p.verdicts == ["diverged", "converged"]
    assert p.alone(1, rate=1.05 * p.limit(1)).status == "diverged"
    assert p.alone(1, rate=0.95 * p.limit(1)).losses[-1] < 1e-3
    return [p.limit(0), shared(p.rates), p.momentum(1), p.limit(1)]


def scene_4(p):
    ordinary, nesterov = (np.abs(run.points[1:, 0] - run.points[1:, 1]).sum() for run in p.runs)
    assert nesterov < ordinary / 5
    return [shared(p.rates), shared(map(p.momentum, (0, 1))), p.limit(1), p.limit(0)]
