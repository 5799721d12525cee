import numpy as np

from tests.course.seeds import above, below, last, reruns


def scene_1(p):
    p.right_choice_is("Yes")
    p.shows("descending")
    (units,) = p.scene.problem.network.hidden
    return [units, above(100 * last(reruns(p)[0], "accuracies"), 97), p.scene.problem.size]


def steepness(p, point):
    return np.linalg.norm(p.objective.slope_at(point)[1:])


def scene_2(p):
    p.right_choice_is("No")
    p.shows("descending")
    assert p.scene.problem.network.init_scale == 0.1
    (runs,) = reruns(p)
    for run in runs:
        waiting = (run.steps >= 20) & (run.steps <= 150)
        slopes = np.array([steepness(p, point) for point in run.points])
        assert np.ptp(run.losses[waiting]) < 0.005
        assert slopes[waiting].max() < slopes.max() / 10
    assert p.alone(0, schedule={"kind": "exponential", "gamma": 0.99}).losses[-1] > 0.69
    return [150, below(last(runs), 0.1)]


def scene_3(p):
    p.shows("descending")
    p.solved_by({"run.1.rate": 0.02})
    good = p.but(run=[p.scene.run[0].but(rate=rate) for rate in (0.01, 0.05)])
    goal = below([last(runs) for runs in reruns(good, 3)], p.task.loss)
    return [p.scene.problem.network.hidden[0], goal, *good.rates, p.rates[0]]
