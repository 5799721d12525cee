import pytest

from gdstudio.analysis.landscape import landscape_of
from gdstudio.analysis.scores import scoreboard
from gdstudio.analysis.verdicts import verdict
from tests.analysis.scenes import BOWL, HIMMELBLAU, line, raced, surface

WELLS = "(x^2 - 1)^2 + 0.3*x"
HALVING = {"kind": "exponential", "gamma": 0.5}
CASES = [
    ("converged", surface(BOWL, {"rate": 0.1})),
    ("descending", surface(BOWL, {"rate": 0.1, "schedule": "silver"}, steps=127)),
    ("converged", surface(BOWL, {"rate": 0.3, "schedule": {"kind": "inverse_scaling", "power": 0.3}}, steps=300)),
    ("converged", surface(BOWL, {"rate": 1, "optimizer": "newton"})),
    ("converged", surface(BOWL, start=(0, 0))),
    ("converged", surface("(x + y)^2", {"rate": 0.1})),
    ("converged", surface("x^4 + y^4", {"rate": 1, "optimizer": "newton"}, reach=2)),
    ("converged", surface(HIMMELBLAU, {"rate": 0.01}, reach=5)),
    ("converged", surface(WELLS, {"rate": 0.05}, start=[-1.5], reach=2)),
    ("converged", line({"rate": 0.6}, report="mae", steps=500)),
    ("local_minimum", surface(WELLS, {"rate": 0.05}, start=[1.5], reach=2)),
    ("saddle", surface("x^2 - y^2", {"rate": 0.1}, start=(1, 0))),
    ("saddle", surface("x^2 - y^2", {"rate": 1, "optimizer": "newton"})),
    ("maximum", surface("cos(x)", {"rate": 1, "optimizer": "newton"}, start=[0.5], reach=4)),
    ("stationary", surface("x^3", {"rate": 1, "optimizer": "newton"}, start=[1])),
    ("flat", surface("-exp(-x^2 - y^2)", {"rate": 0.1}, start=(4, 4), reach=5)),
    ("flat", surface("-exp(-100*(x^2 + y^2))", {"rate": 0.1}, start=(4, 4), reach=5)),
    ("near_minimum", surface("abs(x) + abs(y)", {"rate": 0.3, "schedule": {**HALVING, "gamma": 0.9}}, reach=2)),
    ("descending", surface(BOWL, {"rate": 0.001})),
    ("descending", surface(BOWL, {"rate": 0.199}, steps=30)),
    ("descending", surface(BOWL, {"rate": 0.19999}, steps=300)),
    ("descending", surface(BOWL, {"rate": 0.002}, noise=0.1)),
    ("descending", surface(BOWL, {"rate": 0.01, "schedule": "cosine_restarts"}, steps=100)),
    ("descending", surface("x + y", {"rate": 0.1})),
    ("descending", surface(BOWL, {"rate": 0.195})),
    ("near_minimum", surface(BOWL, {"rate": 0.1, "schedule": "cosine"}, noise=0.5)),
    ("oscillating", surface(BOWL, {"rate": 0.2})),
    ("oscillating", surface("abs(x) + abs(y)", {"rate": 0.3}, reach=2)),
    ("stalled", surface(BOWL, {"rate": 0.05, "schedule": HALVING})),
    ("stalled", surface(BOWL, {"rate": 0.01, "schedule": "cosine"})),
    ("noise_floor", surface(BOWL, {"rate": 0.1}, noise=0.5, steps=400)),
    ("noise_floor", line({"rate": 0.3}, batch=2, steps=600)),
    ("diverged", surface(BOWL, {"rate": 0.201})),
    ("diverged", surface(BOWL, {"rate": 50}, steps=1000)),
    ("diverged", surface("x^2 - y^2", {"rate": 0.3}, steps=200)),
    ("undefined", surface("log(x) + y^2", {"rate": 0.3})),
]


def judged(scene):
    return verdict(raced(scene), 0, landscape_of(scene))


@pytest.mark.parametrize(("kind", "scene"), CASES)
def test_verdicts_agree_with_theory(kind, scene):
    assert judged(scene).kind == kind


def test_convergence_is_dated_by_the_contraction():
    # The distance halves at each step, and 2^-10 is the first power below a thousandth.
    assert judged(surface("x^2", {"rate": 0.25}, start=[1])).summary == "converged at step 10"


def test_divergence_names_the_step_at_which_the_rate_passed_the_limit():
    scene = surface(BOWL, {"rate": 0.01, "changes": [{"at": 12, "rate": 0.3}]})
    assert judged(scene).reason == "The rate, 0.3, passed the stability limit of 0.2 at step 12."
    assert "from the start" in judged(surface(BOWL, {"rate": 0.3})).reason
    assert "local stability limit" in judged(surface("x^4", {"rate": 1}, start=[1])).reason
    assert "limit" not in judged(surface("x^2 - y^2", {"rate": 0.3}, steps=200)).reason


def test_the_scoreboard_ranks_by_loss_and_by_steps():
    runs = [{"rate": 2}, {"rate": 0.001}, {"rate": 0.25}, {"rate": 0.5, "hidden": True}, {"rate": 0.5}, {"rate": 0.5}]
    scene = surface("x^2", *runs, start=[1], steps=20, target=0.01)
    rows = scoreboard(scene, raced(scene), landscape_of(scene)).rows
    assert [(row.run, row.steps_to_target, row.rank_by_loss, row.rank_by_steps) for row in rows] == [
        (4, 1, 1, 1),
        (5, 1, 1, 1),
        (2, 4, 3, 3),
        (1, None, 4, None),
        (0, None, 5, None),
    ]
