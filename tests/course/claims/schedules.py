import numpy as np
from pytest import approx

from gdstudio import api
from tests.course.played import rising, shared, strides, turns


def scene_1(p):
    p.shows(*["descending"] * 4)
    constant, adaptive = p.runs[0], p.runs[2]
    assert constant.losses[0] == approx(8.50108, abs=1e-5)
    assert [p.finals[run] for run in (0, 1, 3)] == approx([0.092427, 0.140406, 0.115925], abs=1e-6)
    assert p.best == approx([0.731979, 1.498204], abs=1e-6)
    assert np.argmin(p.finals) == 0
    assert turns(constant) == p.scene.steps - 1
    assert adaptive.rates[-1] <= adaptive.rates[0] / 4
    return [p.scene.problem.rows, shared(p.rates)]


def scene_2(p):
    p.right_choice_is("Halving")
    rates = np.array([run.rates for run in p.runs])
    assert rates[1] == approx(0.1 / np.sqrt(np.arange(1, 101)))
    assert (rates[:, 1].argmin(), rates[:, -1].argmin()) == (1, 2)
    p.shows("descending", "descending", "stalled", "descending")
    assert p.scene.problem.loss == "mse"
    assert shared(p.rates) < p.limit()
    assert p.distances(2)[-1] > 0.7 * p.distances(2)[0]
    period = shared(np.diff(np.flatnonzero(rates[2, 1:] == rates[2, :-1] / 2)))
    return [shared(p.rates), period, p.scene.steps, rates[1, -1], rates[2, -1], *p.finals[1:3], p.finals[0]]


def scene_3(p):
    p.right_choice_is("No")
    assert p.drawn_limit == approx(p.limit())
    assert p.verdicts == ["diverged", "descending", "descending", "descending"]
    assert rising(strides(p.runs[0]))
    assert all(run.rates[6:].max() < p.limit() for run in p.runs[1:])
    assert p.schedule(2, "divisor") == 2
    before = api.load("schedules").scene[0].run[0].rate
    return [before, shared(p.rates), p.schedule(2, "patience"), p.finals[0], p.limit(), p.finals[2]]


def scene_4(p):
    def late(played):
        return [run.losses[-50:].mean() for run in played.runs]

    p.right_choice_is("The decaying rate")
    p.shows("noise_floor", "noise_floor")
    assert p.finals[1] < p.finals[0]
    assert p.scene.view.mark[0].loss == approx(p.lowest, abs=5e-5)
    for seed in range(10):
        constant, decaying = late(p.but(seed=seed))
        assert decaying < constant / 1.5
    return [shared(p.rates), p.lowest, 50, *late(p)]


def scene_5(p):
    p.right_choice_is("The decaying rate")
    assert p.verdicts[1:] == ["descending", "converged"]
    assert p.drawn_limit == approx(p.limit(point=p.best))
    # The large rate's path is chaotic, so the claim must hold for its neighbours too.
    for dx, dy in [(0, 0), (0.1, 0), (-0.1, 0), (0, 0.1), (0, -0.1)]:
        near = p.but(start=[p.scene.start[0] + dx, p.scene.start[1] + dy])
        assert near.statuses == ["unfinished", "unfinished", "converged"]
        assert (np.diff(np.sign(near.runs[0].points[:, 0])) != 0).sum() >= 5
        assert near.runs[0].losses[-20:].max() > 0.9
        assert near.finals[2] < 1e-6
    assert p.rates[2] == p.rates[0]
    return [*p.rates[:2], 100 * (1 - p.schedule(2, "gamma")), p.scene.steps, p.limit(point=p.best)]


def scene_6(p):
    p.shows("descending")
    assert (p.runs[0].rates > p.limit()).sum() == 1
    assert p.alone(0, schedule="constant").status == "diverged"
    assert p.right_number == approx(p.rates[0] / np.sqrt(p.task.step))
    return [p.rates[0], p.task.step, p.right_number, p.limit()]
