import numpy as np
from pytest import approx

from tests.course.seeds import below


def least_squares(p):
    """The best parameters, found without descent."""
    data = p.objective.predictor.dataset
    inputs = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    return np.linalg.lstsq(np.column_stack([inputs, np.ones(len(inputs))]), data.y)[0]


def scene_1(p):
    p.right_choice_is("No")
    p.shows("descending")
    u, v, b = p.ends[0]
    assert u > 0
    assert max(abs(v), abs(b)) < 0.01
    assert p.alone(0, rate=3 * p.rates[0]).status == "diverged"
    return [p.scene.problem.rows, p.finals[0]]


def scene_2(p):
    p.right_choice_is("Weight")
    p.shows("converged")
    u, v, _b = p.ends[0]
    assert p.ends[0] == approx(least_squares(p), abs=0.01)
    return [p.rates[0], u, v, p.finals[0]]


def scene_3(p):
    p.shows("diverged")
    two = p.with_problem(columns=["weight", "year", "mpg"])
    assert two.statuses == ["converged"]
    p.solved_by({"run.1.rate": 0.2})
    goal = below([p.alone(0, rate=rate).losses[-1] for rate in (0.1, 0.15, 0.2)], p.task.loss)
    return [p.rates[0], goal, 0.1, 0.2]
