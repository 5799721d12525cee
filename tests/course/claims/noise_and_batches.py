import numpy as np
from pytest import approx

from tests.course.played import falling, first
from tests.course.seeds import above, reruns


def scene_1(p):
    p.right_choice_is("Yes, roughly")
    rows = p.scene.problem.rows
    wandering = [p.distances(run)[-24:].mean() for run in range(3)]
    assert falling(wandering)
    assert wandering[0] < p.distances(0)[0] / 5
    assert p.verdicts == ["noise_floor", "noise_floor", "converged"]
    assert p.scene.steps * p.scene.run[0].batch == rows
    assert not p.scene.timeline.counts_epochs
    assert p.runs[0].losses[rows] < min(p.runs[1].losses[rows // 8], p.runs[2].losses[1])
    return [rows, p.scene.run[1].batch, p.scene.steps]


def floors(p):
    return p.repeats[:, :, -60:].mean(axis=(0, 2))


def scene_2(p):
    p.right_choice_is("Large, then small")
    p.shows("noise_floor", "noise_floor")
    large, small = np.median(p.repeats, axis=0)
    assert p.scene.view.mark[0].step == 20
    assert large[20] < small[20] / 10
    assert small[-1] < large[-1] / 3
    assert floors(p)[0] / floors(p)[1] == approx(p.rates[0] / p.rates[1], rel=0.3)
    return [*p.rates, len(p.repeats), 20, p.scene.steps, *floors(p)]


def scene_3(p):
    p.right_choice_is("Yes")
    p.shows("noise_floor", "noise_floor")
    kept, cut = p.runs
    at = first(kept.rates != cut.rates)
    assert (kept.points[: at + 1] == cut.points[: at + 1]).all()
    assert p.scene.view.mark[0].step == at
    before = p.repeats[:, 1, at // 2 : at].mean()
    assert floors(p)[0] == approx(before, rel=0.2)
    return [at, cut.rates[at - 1], cut.rates[at], before, floors(p)[1]]


def scene_4(p):
    p.shows("noise_floor")
    rows = p.scene.problem.rows
    assert p.right_number == rows / p.scene.batch == p.scene.view.mark[0].step
    removed = [100 * (1 - run.losses[16] / run.losses[0]) for run in reruns(p, 20)[0]]
    return [rows, p.scene.batch, p.right_number, p.right_number, above(removed, 80)]
