"""Maps and networks step on arrays that are written over. A rule that keeps a value must not lose it that way."""

import numpy as np
import pytest

from gdstudio import api
from gdstudio.engine.run.descent import Descent
from tests.scenes import scene

RULES = [
    ["theta = theta - mu*(2*g - p)", "p = g"],
    ["theta = theta - mu*(g + p - q/2)", "q = p", "p = g"],
    ["q = theta - p", "p = theta", "theta = theta - mu*g + q/9"],
    ["theta = theta - mu*(g + p + q)", "p = g", "q = g"],
    ["theta = theta - mu*(g + p*q)", "p = H", "q = g"],
]


def run_of(equations, rate=0.05):
    state = {name: 0 for name in "pq" if any(line.startswith(name) for line in equations)}
    return {"rate": rate, "optimizer": {"kind": "formula", "state": state, "equations": equations}}


@pytest.mark.parametrize("equations", RULES)
@pytest.mark.parametrize("formula", ["x^2*y^2 + sin(x) + y^2", "x*y"])
def test_a_maps_cell_ends_where_the_run_does(equations, formula):
    shown = scene(run_of(equations), problem={"formula": formula, "parameters": ["x", "y"]}, steps=6)
    descent = Descent(shown.problem.objective, shown.plans[0], cells=3)
    *__, (x, y, __, __) = descent.steps(descent.first_position(), 6)
    assert [x[1], y[1]] == pytest.approx(api.run(shown)[0].points[-1], rel=1e-12)


@pytest.mark.parametrize("equations", RULES)
@pytest.mark.parametrize("batch", [{}, {"batch": 4}])
def test_a_networks_run_is_the_same_alone_and_beside_another(equations, batch):
    x = np.random.RandomState(0).normal(size=(10, 2))
    problem = {"network": {"hidden": [3]}, "x": x.tolist(), "y": x.prod(axis=1).tolist(), "loss": "mse"}

    def first_of(*rates):
        runs = [run_of(equations, rate) for rate in rates]
        return api.run(api.Scene.of(problem=problem, steps=40, run=runs, **batch))[0].points

    np.testing.assert_array_equal(first_of(0.05), first_of(0.05, 0.02))
