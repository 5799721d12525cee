import numpy as np

from tests.course.played import falling, shared


def scene_1(p):
    assert p.verdicts[:2] == ["converged", "oscillating"]
    rim = 2 * p.scene.problem.constants["width"]
    assert p.distances(1).max() < rim < p.distances(2)[1]
    assert p.statuses[2] == "unfinished"
    return [*p.rates, p.curvature(p.best).values[-1], p.limit(point=p.best)]


def scene_2(p):
    slow, _medium, fast = p.runs
    assert p.statuses[0] == "unfinished"
    assert p.verdicts[1:] == ["converged", "stalled"]
    lost = [100 * (1 - p.schedule(run, "gamma")) for run in (2, 1, 0)]
    return [shared(p.rates), *lost, fast.rates.sum(), slow.rates[-1], p.limit(point=p.best)]


def scene_3(p):
    gammas = np.linspace(*p.scene.view.map.range[1], 41).tolist()
    middles = []
    for rate in (0.3, 0.7, 1.5):
        runs = [p.alone(0, rate=rate, schedule={"kind": "exponential", "gamma": gamma}) for gamma in gammas]
        good = [gamma for gamma, run in zip(gammas, runs, strict=True) if run.losses[-5:].max() < 0.01]
        assert gammas[0] < min(good) < max(good) < gammas[-1]
        middles.append(np.median(good))
    assert falling(middles)


def scene_4(p):
    assert p.verdicts == ["converged", "local_minimum"]
    assert p.limit(point=p.ends[0]) < p.rates[1] < p.limit(point=p.ends[1])
    return [*p.rates, p.limit(point=p.ends[0])]
