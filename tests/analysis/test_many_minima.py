"""A sine fit has many minima, and a search that stops early would mark only a few."""

import numpy as np
import pytest

from gdstudio.analysis.landscape.minima import budget_for
from gdstudio.analysis.landscape.survey import landscape_of
from gdstudio.lesson.model import Scene


@pytest.mark.parametrize("spare", range(0, 120, 7))
def test_the_wells_of_a_kinked_fit_are_listed(monkeypatch, spare):
    """Wherever the search's budget happens to end, which depends on the processor's rounding."""
    monkeypatch.setattr("gdstudio.analysis.landscape.minima.budget_for", lambda field: budget_for(field) + spare)
    random = np.random.default_rng(30)
    x = random.uniform(0, 10, 30)
    y = 1.5 * np.sin(2 * x) + 0.4 * random.normal(size=30)
    problem = {"model": "a*sin(b*x)", "parameters": ["a", "b"], "loss": "mae", "x": x.tolist(), "y": y.tolist()}
    scene = Scene.of(start=[1, 1], steps=5, problem=problem, view={"range": [[-3, 3], [-5, 5]]}, run=[{"rate": 0.01}])
    minima = landscape_of(scene).minima
    assert len(minima) >= 10
    angles = np.linspace(0, 2 * np.pi, 360)[:, None]
    for a, b, loss in minima:
        around = (a + 1e-3 * np.cos(angles)) * np.sin((b + 1e-3 * np.sin(angles)) * x)
        assert np.abs(around - y).mean(axis=1).min() > loss
