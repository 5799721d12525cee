"""Random rules give the numbers that Python gives for their lines: in a race, in a map's cells and on a network."""

import numpy as np
import pytest

from gdstudio import api
from gdstudio.analysis.maps.outcomes import map_request, outcome_map
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.model import Scene
from gdstudio.work.progress import finish
from tests.displayed.by_hand.losses import Loss
from tests.fuzz.damage import no_refusal, search

STEPS = 6
PROBLEMS = (
    {"formula": "x**2 + 2*y**2 + sin(x*y)", "parameters": ["x", "y"]},
    # Each slope is the other parameter's own array.
    {"formula": "x*y + 9", "parameters": ["x", "y"]},
    {"formula": "x**2/2 + y + 9", "parameters": ["x", "y"]},
    {"model": "a*tanh(b*x)", "parameters": ["a", "b"], "loss": "mse", "x": [0, 1, 2, 3], "y": [1, 0, 2, 1]},
    {"network": {"hidden": [1]}, "loss": "mse", "x": [0, 1, 2, 3], "y": [1, 0, 2, 1]},
)
# Bare names and running means are the forms that the compiler treats apart.
FORMS = (
    *("{0}", "{0}", "-{0}", "{0} + {1}", "{0} - {1}", "{0}*{1}", "0.5*{0}", "1*{0} + 0"),
    *("k*{0} + (1 - k)*{1}", "0.9*{0} + 0.1*{1}", "{0}/(1 + {1}**2)", "tanh({0})", "{0}/(1 - k**n)"),
    *("sum({0})/4", "max({0}, {1})", "positive(n - 2.5, {0}, {1})", "{0}/(sqrt(1 + {1}**2) + k)"),
)


def expression(dice, names, depth):
    if not depth:
        return dice.choice(names)
    parts = [expression(dice, names, dice.randrange(depth)) for _part in range(2)]
    return dice.choice(FORMS).format(*(part if part in names else f"({part})" for part in parts))


def random_rule(dice):
    names = ["g", "g", "theta", "p", "q", "p", "q", "mu", "k"]
    targets = [*dice.choices(("p", "q", "d"), k=dice.randint(1, 4)), "theta"]
    dice.shuffle(targets)
    lines = []
    for target in targets:
        right = expression(dice, names, dice.randint(1, 2))
        if target == "theta":
            right = dice.choice(("theta - mu*({})", "theta - mu*({})", "{}")).format(right)
        elif target in names and dice.random() < 0.3:
            right = f"k*{target} + (1 - k)*({right})"
        lines.append(f"{target} = {right}")
        names.append(target)
    state = {name: dice.choice((0, 0, 0.5, "theta")) for name in "pq"}
    place = "p" if "p" in targets and dice.random() < 0.3 else "theta"
    return {"kind": "formula", "equations": lines, "state": state, "constants": {"k": 0.7}, "gradient_at": place}


def in_python(rule, loss, start, rate):
    """The last point."""
    names = {"tanh": np.tanh, "sqrt": np.sqrt, "max": np.maximum, "k": 0.7, "mu": rate, "theta": start}
    names["sum"] = lambda values: np.sum(values + 0 * start)
    names["positive"] = lambda condition, then, otherwise: then if condition > 0 else otherwise
    names |= {name: start if first == "theta" else first for name, first in rule["state"].items()}
    for n in range(1, STEPS + 1):
        names |= {"n": n, "g": loss.gradient(names[rule["gradient_at"]] + 0 * start)}
        exec("\n".join(rule["equations"]), names)
    return names["theta"] + 0 * start


@no_refusal()
@np.errstate(all="ignore")
def attempt(dice):
    rule = random_rule(dice)
    problem = dice.choice(PROBLEMS)
    loss = Loss(problem, {})
    start = np.array([0.8, -0.6] if "parameters" in problem else [0.8, -0.6, 0.4, 0.3])
    scene = Scene.of(problem=problem, start=start.tolist(), steps=STEPS, run=[{"rate": 0.05, "optimizer": rule}])
    expected = in_python(rule, loss, start, 0.05)
    if not (abs(expected) < 3).all():
        return
    assert api.run(scene)[0].points[-1] == pytest.approx(expected, rel=1e-7), rule
    over = dice.choice((["rate"], [])) if "parameters" in problem else ["rate"]
    spans = [(0.05, 0.06)] if over else [(value, value + 0.1) for value in start]
    request = map_request(with_view(scene, map={"over": over}), 0, spans, cells=3, exact=True)
    cell = finish(outcome_map(request)).loss[0, 0]
    has_fallen = loss.value(expected) < loss.value(start) and request.escape_level == -np.inf
    if has_fallen or not np.isnan(cell):
        assert cell == pytest.approx(loss.value(expected), rel=1e-7), rule


def test_random_rules():
    assert search(attempt) == 1
