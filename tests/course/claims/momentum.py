import numpy as np
from pytest import approx

from tests.course.played import first, shared

BETAS = np.arange(0.1, 1, 0.05)


def scene_1(p):
    p.right_choice_is("About 40")
    p.shows("descending", "converged")
    beta, moves = p.momentum(1), np.diff(p.runs[1].points, axis=0)
    assert moves[1] == approx(beta * moves[0] - shared(p.rates) * p.gradient(p.runs[1].points[1]))
    plain, heavy = (first(run.losses <= p.scene.target) for run in p.runs)
    assert p.runs[1].losses[heavy:].max() <= p.scene.target
    level, early, late = p.scene.view.mark
    assert (level.loss, early.step, late.step) == (p.scene.target, heavy, plain)
    plain_swings, heavy_swings = (np.abs(run.points[:, 0] - run.points[:, 1]).sum() for run in p.runs)
    assert heavy_swings > plain_swings
    return [beta, plain, p.scene.target, heavy, 1 / (1 - beta)]


def scene_2(p):
    p.right_choice_is("No")
    assert p.verdicts == ["oscillating", "converged", "descending"]
    assert p.runs[0].points.sum(axis=1).max() > 1
    assert p.runs[0].losses[-10:].min() > 0.1
    return [*map(p.momentum, (2, 1, 0)), 0.1, p.scene.steps]


def scene_3(p):
    p.right_choice_is("Better")
    assert p.verdicts == ["diverged", "converged"]
    assert p.alone(1, rate=1.05 * p.limit(1)).status == "diverged"
    assert p.alone(1, rate=0.95 * p.limit(1)).losses[-1] < 1e-3
    return [p.limit(0), shared(p.rates), p.momentum(1), p.limit(1)]


def scene_4(p):
    p.right_choice_is("Nesterov")
    p.shows("descending", "converged")
    ordinary, nesterov = (np.abs(run.points[1:, 0] - run.points[1:, 1]).sum() for run in p.runs)
    assert nesterov < ordinary / 5
    return [shared(p.rates), shared(map(p.momentum, (0, 1))), p.limit(1), p.limit(0)]


def best_momentum(p, condition):
    runs = [{"rate": 1.8 / condition, "optimizer": {"kind": "momentum", "momentum": beta}} for beta in BETAS]
    valley = p.with_problem(constants={"k": condition}).but(run=runs, task=None)
    return BETAS[np.argmin(valley.finals)]


def scene_5(p):
    p.shows("descending")
    for beta in (0.7, 0.75, 0.8):
        p.solved_by({"run.1.optimizer.momentum": beta})
    assert best_momentum(p, 10) < best_momentum(p, 100) < best_momentum(p, 400)
    assert p.scene.view.mark[0].loss == p.task.loss
    return [p.task.loss, p.scene.steps, 0.7, 0.8]
