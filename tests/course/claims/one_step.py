import numpy as np
from pytest import approx


def scene_1(p):
    p.shows("descending")
    assert p.right_number == -0.5
    assert p.ends[0] == [p.right_number]
    w = p.runs[0].points[:, 0]
    assert w[1:] == approx(w[:-1] / 2)
    return [w[0], p.rates[0], *p.gradient(), w[1] - w[0], w[1], *p.gradient([w[1]]), w[2]]


def scene_2(p):
    p.shows("descending")
    p.right_choice_is("No")
    start, after = p.runs[0].points[:2]
    step, wanted = after - start, p.best - start
    assert step == approx(-p.rates[0] * p.gradient())
    miss = np.degrees(np.arccos(step @ wanted / np.linalg.norm(step) / np.linalg.norm(wanted)))
    return [*p.gradient(), p.rates[0], *step, miss]


def scene_3(p):
    p.shows("descending")
    b, slope, rate = p.scene.start[1], p.gradient()[1], p.rates[0]
    assert p.right_number == approx(b - rate * slope)
    return [b, slope, rate, b, rate, slope, p.right_number]


def scene_4(p):
    p.right_choice_is("The large rate")
    (x0, y0), k = p.scene.start, p.curvature().condition
    small, large = (np.abs(run.points[:, 1] - y0 * (run.points[:, 0] / x0) ** k).max() for run in p.runs)
    assert small < 0.1 < 1 < large
    assert p.verdicts == ["descending", "converged"]
    return [*p.rates, p.scene.steps, p.distances(0)[-1]]


def scene_5(p):
    p.shows("descending")
    assert p.right_point == approx(p.scene.start - p.rates[0] * p.gradient())
    return [*p.scene.start, *p.gradient(), p.rates[0], *p.right_point]
