import numpy as np
from pytest import approx

from tests.course.played import first, shared, turns


def scene_1(p):
    p.right_choice_is("No")
    p.shows("oscillating", "converged")
    assert np.abs(np.diff(p.runs[0].points, axis=0)) == approx(shared(p.rates))


def scene_2(p):
    p.right_choice_is("Yes")
    p.shows("converged", "descending")
    restarting, plain = p.runs
    assert turns(plain) > 0
    assert p.finals[0] < 1e-6 * p.finals[1]
    assert p.scene.run[0].optimizer.values["beta"] == p.momentum(1)
    return [p.momentum(1), p.scene.steps, first(restarting.losses < p.finals[1])]


def scene_3(p):
    p.shows("descending")
    along_x, along_y = np.abs(p.gradient())
    assert along_y > 5 * along_x
    moved = shared(np.abs(p.right_point - p.scene.start))
    return [*p.scene.start, p.rates[0], p.scene.steps, *p.right_point, moved]
