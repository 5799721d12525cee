import numpy as np
from pytest import approx

from gdstudio import api
from tests.course.played import Played, rising, shared, strides


def scene_1(p):
    assert p.right_number == approx(1)
    p.shows("descending", "descending")
    along_x, along_y = np.abs(p.gradient())
    assert np.abs(p.runs[1].points[1] - p.scene.start) == approx(p.rates[1])
    return [along_y / along_x, p.rates[1], p.finals[1], p.finals[0]]


def scene_2(p):
    p.right_choice_is("Only Adam")
    p.shows("descending", "oscillating")
    before = Played(api.load("adaptive-methods").scene[0])
    assert p.rates == before.rates
    assert p.curvature().values == approx(before.curvature().values)
    assert p.runs[0].losses == approx(before.runs[0].losses, rel=1e-3)
    along_x, along_y = np.abs(p.gradient())
    assert along_x == approx(along_y, rel=0.1)
    turn = np.degrees(np.arccos(abs(np.dot(p.curvature().axes[0], before.curvature().axes[0]))))
    return [turn, p.finals[0], before.finals[1], p.finals[1]]


def scene_3(p):
    p.right_choice_is("Adam")
    p.shows("converged", "descending", "descending")
    adam, adagrad, plain = map(strides, p.runs)
    assert rising(p.finals)
    assert plain.sum() < 0.2
    assert adagrad[0] == approx(adam[0], rel=1e-4)
    assert adagrad[-1] < adagrad[0] / 4
    return [np.linalg.norm(p.gradient()), shared(p.rates), p.scene.steps, p.finals[1]]


def scene_4(p):
    p.shows("descending")
    assert p.right_point == approx(p.scene.start - p.rates[0] * np.sign(p.gradient()))
    return [*p.scene.start, p.rates[0], *p.right_point]
