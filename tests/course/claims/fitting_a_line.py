import numpy as np
from pytest import approx


def scene_1(p):
    p.right_choice_is("No")
    assert p.verdicts == ["converged"]
    return [*p.ends[0], p.finals[0]]


def scene_2(p):
    p.right_choice_is("One")
    assert p.verdicts == ["converged"] * 3
    assert np.array(p.ends) == approx(np.array([p.best] * 3), abs=0.002)
    return [*p.best]


def scene_3(p):
    p.right_choice_is("About 0")
    x, y = p.scene.problem.x.values, p.scene.problem.y.values
    assert len(x) == 11
    assert y[:-1] == approx(x[:-1] + 1, abs=0.3)
    assert p.verdicts == ["converged"]
    return [np.polyfit(x[:-1], y[:-1], 1)[0], p.ends[0][0]]


def scene_4(p):
    p.right_choice_is("No")
    p.shows("near_minimum")
    assert p.scene.problem.loss_title == "MAE"
    assert p.finals[0] < p.runs[0].losses[0]
    further = p.scene.problem.y.values.copy()
    further[-1] *= 10
    assert p.with_problem(y=further).ends[0] == approx(p.ends[0])
    assert p.ends[0] == approx(p.best, abs=0.02)
    return [p.ends[0][0]]


def scene_5(p):
    p.shows("converged")
    values = p.scene.problem.y.values
    assert p.right_number == approx(values.mean(), rel=1e-3)
    assert (values < values.mean()).sum() == 4
    return [*values, p.right_number, *p.with_problem(loss="mae").best]
