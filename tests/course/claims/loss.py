import numpy as np
from pytest import approx


def residuals(p, point):
    problem = p.scene.problem
    return np.polyval(point, problem.x.values) - problem.y.values


def scene_1(p):
    p.shows("descending")
    p.right_choice_is("It guesses too low there")
    before = residuals(p, p.scene.start)
    worst = before.argmin()
    truth = p.scene.problem.y.values[worst]
    assert np.abs(residuals(p, p.ends[0])).max() < -before[worst] / 2
    return [before[worst], truth + before[worst], truth]


def scene_2(p):
    p.shows("descending")
    p.right_choice_is("No")
    misses = residuals(p, p.scene.start)
    assert p.runs[0].losses[0] == approx(np.mean(misses**2))
    return [*misses, misses.sum(), *misses**2, len(misses), p.runs[0].losses[0], p.finals[0]]


def scene_3(p):
    p.shows("descending")
    p.solved_by({"start": [1.4, 1.7]})
    best = np.polyfit(p.scene.problem.x.values, p.scene.problem.y.values, 1)
    assert p.ends[0] == approx(best, abs=0.02)
    return [p.scene.task.loss, *best, np.mean(residuals(p, best) ** 2)]


def scene_4(p):
    p.shows("descending")
    p.right_choice_is("The large one")
    before = np.abs(residuals(p, p.scene.start))
    after = np.abs(residuals(p, p.ends[0]))
    large = before.argmax()
    small = np.delete(before, large)
    assert small.tolist() == [1, 1, 1]
    assert after[large] < before[large]
    assert (residuals(p, p.scene.start) < 0).all()
    return [-before[large], -small[0], before[large] ** 2, np.sum(small**2)]
