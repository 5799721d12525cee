"""The start, rates and steps that problems without a surface are given, checked by racing them."""

import numpy as np
import pytest

from gdstudio import api
from gdstudio.analysis.defaults.advice import advice_on
from gdstudio.analysis.defaults.setup import refitted, retrained
from gdstudio.analysis.defaults.stretching import stretched
from gdstudio.analysis.fitted import fitted_lines
from gdstudio.lesson.families import for_table, of_family
from gdstudio.lesson.library import problem_scene
from gdstudio.lesson.problem import Problem


def racing(*optimizers):
    return problem_scene("bowl").but(run=[{"rate": 0.01, "optimizer": kind} for kind in optimizers])


def remedied(scene):
    for __ in range(4):
        advice = advice_on(scene)
        if not (advice and advice.remedy):
            return scene
        scene = advice.remedy.scene
    raise AssertionError("the remedies never end")


@pytest.mark.parametrize(
    ("data", "hidden", "activation", "optimizers"),
    [
        ("moons", [8], "relu", ["gd", "adam"]),
        ("spirals", [16, 16], "tanh", ["momentum"]),
        ("cars", [16], "relu", ["nesterov", "nadam"]),
        ("xor", [8, 8], "sigmoid", ["adagrad", "radam"]),
        ("wave", [32], "relu", ["rmsprop", "qhm"]),
        ("iris", [8] * 6, "relu", ["adamw"]),
    ],
)
def test_a_network_learns_with_the_rates_it_is_given(data, hidden, activation, optimizers):
    problem = of_family(for_table({"dataset": data}), "network")
    scene = retrained(racing(*optimizers), problem.but(network={"hidden": hidden, "activation": activation}))
    for run in api.run(scene):
        assert run.losses[-10:].mean() < 0.2 * run.losses[0]


def test_a_long_table_gets_batches():
    stream = np.random.RandomState(0)
    x = stream.standard_normal((30_000, 3))
    problem = for_table({"x": x, "y": 1.0 * (x @ [1, 2, 3] > stream.standard_normal(len(x)))})
    scene = refitted(racing("gd"), problem)
    assert scene.batch == 64
    assert api.run(scene)[0].accuracies[-1] > 0.9


@pytest.mark.parametrize(
    ("model", "truth", "x", "standardize"),
    [
        ("a*exp(-b*x) + c", [50, 0.3, 20], np.linspace(0, 20, 40), False),
        ("a*(1 - exp(-b*x))", [240, 5.5e-4], np.linspace(80, 760, 14), False),
        ("a*(1 - exp(-b*x))", [240, 5.5e-4], np.linspace(80, 760, 14), True),
    ],
)
def test_the_remedies_lead_to_the_best_fit(model, truth, x, standardize):
    a, b, c = [*truth, 0][:3]
    y = a * np.exp(-b * x) + c if c else a * (1 - np.exp(-b * x))
    problem = Problem.of(model=model, parameters=list("abc")[: len(truth)], loss="mse", x=x, y=y)
    scene = remedied(refitted(racing("gd"), problem.but(standardize=standardize)))
    end = api.run(scene)[scene.selected].points[-1]
    beyond = np.array([3 * x.max()])
    expected = api.predict(scene.but(problem=problem), truth, beyond)
    assert api.predict(scene, end, beyond) == pytest.approx(expected, rel=1e-3)


def test_a_stretched_schedule_keeps_its_shape():
    schedules = [{"kind": "exponential", "gamma": 0.9}, {"kind": "step", "step_size": 5, "warmup": 2}]
    short = problem_scene("bowl").but(steps=20, run=[{"rate": 0.01, "schedule": each} for each in schedules])
    for before, after in zip(api.run(short), api.run(stretched(short, 2000)), strict=True):
        assert after.rates[200::100] == pytest.approx(before.rates[2:], rel=2e-3)


def test_a_standardized_polynomial_says_what_its_variable_is():
    problem = Problem.of(network={"hidden": []}, degree=2, loss="mse", x=[10, 30], y=[0, 1], standardize=True)
    lines = [line.replace("\N{NO-BREAK SPACE}", " ") for line in fitted_lines(problem, np.array([2.0, -3, 1]))]
    assert lines == ["y = 1 + 2·z − 3·z^2", "z stands for (x − 20) / 10"]


def test_a_typed_noise_stays_when_the_scale_hardly_changes():
    scene = problem_scene("moons").but(noise=0.5, steps=20)
    assert retrained(scene, scene.problem.but(l2=0.01), lengthen=False).noise == 0.5
