import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdstudio import api
from gdstudio.engine.methods.dynamics import best_rate, largest_stable_rate
from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.export.script.program import script_text
from gdstudio.lesson.choices import fresh
from gdstudio.lesson.typed_rule import can_be_typed, checked_rule, typed_copy

PROBLEM = {"formula": "(x - 1)^2 + 3*y^2 + sin(x*y)", "parameters": ["x", "y"]}


def scene(optimizer, rate=0.05):
    return api.Scene.of(problem=PROBLEM, start=[2, -1], steps=30, run=[{"rate": rate, "optimizer": optimizer}])


def typed(*equations, **keys):
    return {"kind": "formula", "equations": equations, **keys}


def points(optimizer):
    return api.run(scene(optimizer))[0].points


@pytest.mark.parametrize("kind", [kind for kind, each in OPTIMIZERS.items() if can_be_typed(fresh(each))])
def test_a_typed_copy_gives_the_very_same_numbers(kind):
    choice = fresh(OPTIMIZERS[kind])
    assert np.array_equal(points(typed_copy(choice)), points(choice))


@pytest.mark.parametrize(
    "lines",
    [
        ["θ ← θ − μ·g"],
        ["# plain descent", "", "theta -= mu*g  # downhill"],
        ["d = g", "d = mu*d", "theta := theta - d"],
        ["g = 2*g", "theta <- theta - mu*g/2"],
    ],
)
def test_a_rule_is_read_as_people_write_it(lines):
    assert points(typed(*lines)) == pytest.approx(points("gd"))


def test_a_sum_runs_over_the_parameters():
    steps = np.diff(points(typed("theta = theta - mu*g/sqrt(sum(g^2))")), axis=0)
    assert np.hypot(*steps.T) == pytest.approx(0.05)
    assert points(typed("theta = sum(1)"))[1].tolist() == [2, 2]


def test_the_gradient_can_be_taken_ahead():
    lines = "old = theta", "theta = y - mu*g", "y = theta + 0.9*(theta - old)"
    sutskever = points(typed(*lines, state={"y": "theta"}, gradient_at="y"))
    # PyTorch's Nesterov follows the point ahead.
    assert sutskever[1:] + 0.9 * np.diff(sutskever, axis=0) == pytest.approx(points("nesterov")[1:])


def test_the_gradient_can_be_taken_at_a_running_mean():
    def with_mean(line):
        return points(typed("theta = theta - mu*g", line, state={"y": 0}, gradient_at="y"))

    assert np.allclose(with_mean("y = 0.9*y + 0.1*theta"), with_mean("y = y + (theta - y)/10"))


def test_a_negative_factor_under_a_root_is_not_split_from_it():
    rule = typed("theta = theta - mu*g/(sqrt(k*(-g^2)) + 1)", constants={"k": -1})
    assert points(rule) == pytest.approx(points(typed("theta = theta - mu*g/(abs(g) + 1)")))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (typed("d = g", "theta = theta - mu*dd"), r"Line 2: Unknown name “dd”.*\(character 20\)"),
        (typed("m = 0.9*m + g", "theta -= mu*m"), r"Line 1: “m” has no value yet.*\(character 9\)"),
        (typed("theta - mu*g"), "Line 1: Start the line with a name"),
        (typed("mu = 2", "theta = 1"), "Line 1: “mu” is given"),
        (typed("a = 1; theta = a"), "Line 1: Write one equation on a line"),
        (typed("d = g"), "must move the parameter"),
        (typed("theta = __import__('os').getcwd()"), "Line 1"),
        (typed("theta = 1", constants={"g": 1}), "“g” is already in use"),
        (typed("theta = 1", state={"b": 0}, constants={"b": 1}), "“b” is already in use"),
        (typed("theta = 1", gradient_at="y"), "gradient_at"),
        (typed(*["theta = 1"] * 41), "the most is 40"),
    ],
)
def test_a_fault_names_its_line_and_place(rule, message):
    with pytest.raises(api.InputError, match=message):
        scene(rule)


def test_a_script_keeps_a_rules_names_apart_from_pythons():
    lines = "state_ = lambda*state_ + g", "np = sum(state_^2)", "theta = theta - mu*state_/(1 + np) + 0*H"
    shown = scene(typed(*lines, state={"state_": 0}, constants={"lambda": 0.5}))
    names = {}
    exec(script_text(shown).split("# %% A picture")[0], names)
    assert names["histories"][0][0] == pytest.approx(api.run(shown)[0].points)


WORDS = ["theta", "g", "mu", "n", "H", "b", "k", "=", "+", "-", "*", "/", "^", "(", ")", "sum(", "sqrt(", "0", "2", ","]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(["b", "g", "d", "theta"]), st.lists(st.sampled_from(WORDS), max_size=5))))
def test_any_lines_run_or_are_refused(lines):
    equations = [f"{target} = {' '.join(words)}" for target, words in lines[:3]]
    try:
        shown = scene(typed(*equations, "theta = theta - mu*b", state={"b": 0}, constants={"k": 0}))
    except api.InputError:
        return
    assert np.isfinite(api.run(shown)[0].points).all()
    largest_stable_rate(shown.run[0].optimizer, 3.0)


@pytest.mark.parametrize("beta", [0, 0.3, 0.9, 0.999])
def test_limits_worked_out_from_the_equations_are_the_textbooks(beta):
    heavy_ball, nesterov = (fresh(OPTIMIZERS[kind]).but(momentum=beta) for kind in ("momentum", "nesterov"))
    assert largest_stable_rate(heavy_ball, 7) == pytest.approx(2 * (1 + beta) / 7, rel=1e-11)
    assert largest_stable_rate(nesterov, 7) == pytest.approx(2 * (1 + beta) / (1 + 2 * beta) / 7, rel=1e-11)
    assert largest_stable_rate(heavy_ball.but(weight_decay=3), 7) == pytest.approx(2 * (1 + beta) / 10, rel=1e-11)
    assert best_rate(heavy_ball, 1, 7) == pytest.approx(2 * (1 + beta) / 8, rel=1e-11)
    own = typed("b = beta*b - mu*g", "theta = theta + b", state={"b": 0}, constants={"beta": beta})
    assert largest_stable_rate(checked_rule(own), 7) == pytest.approx(2 * (1 + beta) / 7, rel=1e-11)


@pytest.mark.parametrize("curvature", [1e-9, 1, 1e12])
def test_weight_decay_counts_as_curvature_at_any_scale(curvature):
    decaying = fresh(OPTIMIZERS["gd"]).but(weight_decay=0.5)
    assert largest_stable_rate(decaying, curvature) == pytest.approx(2 / (curvature + 0.5), rel=1e-9)


@pytest.mark.parametrize("kind", ["adam", "lion", "newton", "alternating", "schedule_free_sgd"])
def test_other_rules_have_no_limit(kind):
    assert largest_stable_rate(fresh(OPTIMIZERS[kind]), 1) is None
