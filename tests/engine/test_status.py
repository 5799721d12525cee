import numpy as np
import pytest

from tests.scenes import curve, history

CASES = [
    ("x^2", 0.4, 30, "converged"),
    ("x^2 + 5", 0.4, 30, "converged"),
    ("x^2", 0.01, 30, "unfinished"),
    ("x^2", 1e-12, 30, "unfinished"),
    ("x^2", 1, 30, "unfinished"),
    ("abs(x)", 0.3, 30, "unfinished"),
    ("exp(-x)", 1, 30, "unfinished"),
    ("x^2", 1.02, 30, "diverged"),
    ("x^2", 3, 1000, "diverged"),
    ("x^4", 1, 30, "diverged"),
    ("cosh(x)", 30, 30, "diverged"),
    ("-x^2", 1, 30, "diverged"),
    ("log(x)", 0.4, 30, "undefined"),
    ("sqrt(x)", 0.7, 30, "undefined"),
]


@pytest.mark.parametrize("unit", [2.0**-40, 1, 2.0**40])
@pytest.mark.parametrize(("formula", "rate", "steps", "status"), CASES)
def test_status_does_not_depend_on_the_losss_units(formula, rate, steps, status, unit):
    run = history({"rate": rate / unit}, problem=curve(f"{unit!r}*({formula})"), steps=steps)
    assert run.status == status
    assert all(np.isfinite(values).all() for values in (run.points, run.losses, run.rates))
    assert len(run.points) == len(run.losses) == len(run.rates) + 1


def test_a_run_takes_all_its_steps_while_its_numbers_are_finite():
    assert len(history({"rate": 0.5}, problem=curve("x^2"), steps=50).rates) == 50
    assert len(history({"rate": 3}, problem=curve("x^2"), steps=50).rates) == 50
    # x is multiplied by −5 at each step, and 5^(2·221) is the first square past the largest float.
    assert len(history({"rate": 3}, problem=curve("x^2"), steps=500).rates) == 220


@pytest.mark.parametrize("problem", [curve("x"), {"formula": "(0.1x + 0.7y)^2", "parameters": ["x", "y"]}])
def test_newton_on_a_singular_matrix_is_undefined(problem):
    run = history({"optimizer": "newton"}, problem=problem)
    assert (run.status, len(run.points)) == ("undefined", 1)


def test_a_run_stranded_far_above_its_start_has_diverged_but_one_on_its_way_back_has_not():
    def status(later_rate):
        run = {"rate": 3, "changes": [{"at": 10, "rate": later_rate}]}
        return history(run, problem=curve("x^2"), steps=40).status

    assert (status(1e-6), status(0.1)) == ("diverged", "unfinished")


def test_a_quickening_climb_up_one_hillside_is_no_divergence():
    run = history({"rate": 0.001, "optimizer": "newton"}, problem=curve("x^2 - x^4"), start=[0.42], steps=3)
    assert (np.diff(run.losses) > 0).all()
    assert run.status == "unfinished"
    thrown = history({"rate": 1.1}, problem=curve("1 - exp(-x^2)"), start=[0.01], steps=4)
    assert (np.diff(thrown.losses, 2) > 0).all()
    assert thrown.status == "unfinished"


def test_passing_through_an_unstable_minimum_is_no_convergence():
    # The first step lands 1e-5 from the minimum, and each later one doubles that.
    run = {"rate": 1e-9, "changes": [{"at": 40, "rate": 0.499995}, {"at": 41, "rate": 1.5}]}
    assert history(run, problem=curve("x^2"), start=[1], steps=43).status == "unfinished"


def test_a_start_without_a_slope_is_undefined():
    assert history(problem=curve("sqrt(x)"), start=[0]).status == "undefined"
