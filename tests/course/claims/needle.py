import numpy as np
from pytest import approx

from tests.course.played import falling, shared


def scene_1(p):
    p.right_choice_is("Only the small rate")
    assert p.verdicts[:2] == ["converged", "oscillating"]
    rim = 2 * p.scene.problem.constants["width"]
    assert p.distances(1).max() < rim < p.distances(2)[1]
    assert p.statuses[2] == "unfinished"
    return [*p.rates, p.curvature(p.best).values[-1], p.limit(point=p.best)]


def scene_2(p):
    p.right_choice_is("Medium decay")
    assert p.drawn_limit == approx(p.limit(point=p.best))
    slow, _medium, fast = p.runs
    assert p.statuses[0] == "unfinished"
    assert p.verdicts[1:] == ["converged", "stalled"]
    lost = [100 * (1 - p.schedule(run, "gamma")) for run in (2, 1, 0)]
    return [shared(p.rates), *lost, fast.rates.sum(), slow.rates[-1], p.limit(point=p.best)]


def scene_3(p):
    p.shows("converged")
    p.right_choice_is("Faster")
    gammas = np.linspace(*p.scene.view.map.range[1], 41).tolist()
    middles = []
    for rate in (0.3, 0.7, 1.5):
        runs = [p.alone(0, rate=rate, schedule={"kind": "exponential", "gamma": gamma}) for gamma in gammas]
        good = [gamma for gamma, run in zip(gammas, runs, strict=True) if run.losses[-5:].max() < 0.01]
        assert gammas[0] < min(good) < max(good) < gammas[-1]
        middles.append(np.median(good))
    assert falling(middles)


def scene_4(p):
    p.right_choice_is("One in each well")
    assert p.verdicts == ["converged", "local_minimum"]
    assert p.limit(point=p.ends[0]) < p.rates[1] < p.limit(point=p.ends[1])
    return [*p.rates, p.limit(point=p.ends[0])]


def scene_5(p):
    p.shows("stalled")
    assert p.scene.view.mark[0].rate == approx(p.limit(point=p.best), abs=5e-4)
    for gamma in np.linspace(0.9, 0.96, 25).tolist():
        p.solved_by({"run.1.schedule.gamma": gamma})
    for gamma in (0.88, 0.98):
        assert p.alone(0, schedule={"kind": "exponential", "gamma": gamma}).losses[-1] > p.task.loss
    return [p.task.loss, 0.9, 0.96]
