"""Small scenes for the tests of the analysis."""

import numpy as np

from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem

HIMMELBLAU = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
BOWL = "(x^2 + 10*y^2)/2"


def surface(formula, *runs, start=(1, 1), steps=100, reach=None, **keys):
    names = ["x", "y"][: len(start)]
    if reach:
        keys["view"] = {"range": [[-reach, reach]] * len(start)} | keys.get("view", {})
    problem = {"formula": formula, "parameters": names}
    return Scene.of(start=start, steps=steps, problem=problem, run=runs or [{"rate": 0.01}], **keys)


def fit(model, x, y, loss="mse", **keys):
    return Problem.of(model=model, parameters=["a", "b"], x=np.asarray(x), y=np.asarray(y), loss=loss, **keys)


def line(*runs, model="a + b*x", loss="mse", report=None, steps=100, **keys):
    x = np.linspace(0, 1, 12)
    problem = fit(model, x, 1 + 2 * x + np.random.RandomState(0).normal(0, 0.2, 12), loss, report=report)
    return Scene.of(start=[0, 0], steps=steps, problem=problem, run=runs or [{"rate": 0.3}], **keys)


def raced(scene):
    race = scene.race()
    race.advance()
    return race
