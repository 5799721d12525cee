import numpy as np
from pytest import approx

from tests.course.played import first, rising, shared, strides


def scene_1(p):
    p.right_choice_is("No")
    p.shows("descending")
    points = p.runs[0].points
    distances = np.linalg.norm(points, axis=1)
    moves = np.diff(points, axis=0)
    assert distances[1:] / distances[:-1] == approx(9 / 11, rel=1e-9)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == approx(0, abs=1e-8)
    return [9, 11, p.scene.steps, 100 * distances[-1] / distances[0]]


def scene_2(p):
    p.right_choice_is("Only backtracking")
    p.shows("converged", "diverged")
    searching, whole = p.runs
    assert p.statuses == ["converged", "diverged"]
    assert rising(whole.losses)
    assert (searching.rates[2:] == 1).all()
    assert p.schedule(0, "shrink") == 0.5
    return [-np.log2(searching.rates[0]), searching.rates[0]]


def scene_3(p):
    p.right_choice_is("It is thrown far away")
    p.shows("flat", "converged")
    thrown, clipped = p.runs
    assert np.linalg.norm(p.gradient(p.ends[0])) < 1e-6
    assert p.alone(0).points[-1, 0] < -10
    assert p.but(steps=2000).finals[0] == approx(4)
    assert np.linalg.norm(p.ends[1]) < 1e-3
    return [shared(p.rates), p.scene.run[1].clip, strides(thrown).max(), strides(clipped).max()]


def scene_4(p):
    p.right_choice_is("Batches, then all rows")
    p.shows("noise_floor", "descending")
    batches, whole = p.runs
    per_epoch = len(batches.rates) // len(whole.rates)
    assert p.scene.timeline.counts_epochs
    assert per_epoch * p.scene.run[0].batch == p.scene.problem.rows
    assert whole.losses[-1] < batches.losses[-per_epoch:].min()
    return [per_epoch, first(whole.losses <= batches.losses[per_epoch])]


def scene_5(p):
    p.shows("converged")
    assert p.right_number == approx(strides(p.runs[0]).max(), rel=1e-5)
    return [p.rates[0], p.scene.run[0].clip, p.right_number]
