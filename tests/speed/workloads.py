"""Scenes for timing, apart from the built-in lessons."""

import numpy as np

from gdstudio.lesson.model import Lesson, Scene
from tests.scenes import write_lesson

# Name: (runs, the step that playing begins at).
RACES = {"small": (4, 0), "long": (8, 1000), "huge": (8, 10_000)}


def noisy_valley(runs, steps, **keys):
    """Rosenbrock's valley under heavy noise, so that no trail can be thinned to a few lines."""
    schedules = [{"kind": "inverse_scaling", "power": 0.02 * (run % 8)} for run in range(runs)]
    return Scene.of(
        start=[-1.5, 1.8],
        steps=steps,
        speed=60,
        noise=20,
        problem={"formula": "(1 - x)^2 + 100*(y - x^2)^2", "parameters": ["x", "y"]},
        view={"range": [[-2, 2], [-1, 3]]},
        run=[
            {"rate": 8e-4 - 7e-5 * (run % 8) - 1e-5 * (run // 8), "schedule": each}
            for run, each in enumerate(schedules)
        ],
    ).but(**keys)


def zigzag(steps):
    """Four runs at the stability limit, each crossing the whole view at every step."""
    return Scene.of(
        start=[-2.9, 2.5],
        steps=steps,
        speed=60,
        problem={"formula": "x^2 + 0.0003*y^2", "parameters": ["x", "y"]},
        view={"range": [[-3, 3], [-3, 3]]},
        run=[{"rate": 1 - 1e-6 * run} for run in range(4)],
    )


def noisy_rows(rows):
    stream = np.random.RandomState(rows)
    x = stream.uniform(0, 3, rows)
    return x, 2 * np.exp(-0.8 * x) + 0.1 * stream.standard_normal(rows)


def fit(rows, model):
    x, y = noisy_rows(rows)
    problem = {"model": model, "parameters": ["a", "b"], "loss": "mse", "x": x, "y": y}
    runs = [{"rate": 0.1}, {"rate": 0.1, "optimizer": "adam"}]
    return Scene.of(
        start=[0.5, 1.5], steps=100, speed=60, problem=problem, view={"range": [[-1, 3], [-1, 3]]}, run=runs
    )


def saved(scene, path):
    write_lesson(Lesson.of(scene=[scene]), path)
    return path
