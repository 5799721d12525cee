import numpy as np
from pytest import approx

from tests.course.played import shared

LADDER = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]


def scene_1(p):
    p.right_choice_is("Adam")
    p.shows("descending", "descending", "descending")
    assert np.abs(np.diff(p.runs[2].points, axis=0))[:20] == approx(p.rates[2], rel=0.1)
    return [p.scene.steps, shared(p.rates), p.finals[2], p.finals[0], p.finals[1]]


def scene_2(p):
    p.right_choice_is("Yes")
    p.shows("descending", "descending", "descending")
    for run, rate in enumerate(p.rates):
        assert rate == min(LADDER, key=lambda tried, run=run: p.alone(run, rate=tried).losses[-1])
    assert np.argmin(p.finals) == 2
    assert [p.alone(run, rate=p.rates[2]).status for run in (0, 1)] == ["diverged"] * 2
    return [len(LADDER), LADDER[0], LADDER[-1], p.rates[2], *p.rates[:2]]


def scene_3(p):
    p.right_choice_is("One race cannot tell")
    p.shows("noise_floor", "descending")
    plain, adam = p.repeats[:, :, -1].T
    assert p.finals[0] < p.finals[1]
    assert abs(np.median(plain) - np.median(adam)) < min(plain.std(), adam.std())
    return [p.scene.batch, len(plain), (plain < adam).sum(), len(plain)]


def scene_4(p):
    p.shows("descending", "descending")
    p.right_choice_is("Nothing about the methods")
    assert p.rates[1] == min(LADDER, key=lambda tried: p.alone(1, rate=tried).losses[-1])
    assert p.finals[1] < p.finals[0] / 10
    assert p.alone(0, rate=0.5).losses[-1] < p.finals[1] / 1000
    return [0.5]
