from itertools import product

import numpy as np
from pytest import approx

from tests.course.played import falling, shared, strides


def scene_1(p):
    p.shows("descending", "descending")
    p.right_choice_is("Against them, in shrinking steps")
    for rate, run in zip(p.rates, p.runs, strict=True):
        assert np.diff(run.points, axis=0) == approx(-rate * np.array([p.gradient(at) for at in run.points[:-1]]))
        assert falling(strides(run))
        assert run.points[-1] == approx(p.best, abs=0.05)
    return [*p.gradient([-1, 1])]


def scene_2(p):
    p.shows("descending", "descending")
    p.right_choice_is("No")
    in_turn, together = p.runs
    assert in_turn.points[1, 0] == approx(together.points[1, 0])
    assert in_turn.points[1, 1] == approx(-p.rates[0] * p.gradient([in_turn.points[1, 0], 0])[1])
    assert np.array(p.ends) == approx(np.array([[2.419408, 1.060085], [2.348215, 1.262497]]), abs=1e-6)
    assert p.but(steps=1000).finals == approx([p.lowest] * 2)
    return [shared(p.rates), p.scene.steps, *p.ends[1], p.finals[1], *p.ends[0], p.finals[0], *p.best, p.lowest]


def scene_3(p):
    p.right_choice_is("The gradient where it stands")
    p.shows("descending", "descending")
    assert p.scene.view.ring
    assert p.scene.view.range == ((-5, 5), (-5, 5))
    return [max(map(p.loss, product(*p.scene.view.range))), p.lowest]


def scene_4(p):
    p.right_choice_is("Almost all")
    p.shows("descending", "descending")
    assert p.scene.view.log_height
    assert p.scene.view.mark[0].step == 5
    assert all(strides(run)[-1] < strides(run)[0] / 100 for run in p.runs)
    gone = shared(round(100 * (1 - run.losses[5] / run.losses[0])) for run in p.runs)
    return [p.loss(p.scene.start), 5, p.scene.steps, gone]


def scene_5(p):
    p.shows("descending")
    assert p.scene.problem.loss == "half_mse"
    w = p.scene.start[0]
    return [w, p.gradient()[0], p.rates[0], -p.rates[0] * p.gradient()[0], p.right_number]
