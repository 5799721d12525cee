"""The ready-made kinds of model, and the one that suits a table."""

from collections.abc import Mapping

import numpy as np

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import N_, _
from gdstudio.engine.problems.dataset import feature_count
from gdstudio.engine.problems.losses import CLASSIFYING, CROSS_ENTROPY
from gdstudio.lesson.column import Column
from gdstudio.lesson.limits import MAX_TYPED_PARAMETERS
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.problem_keys import ProblemKeys

FAMILIES = {
    "linear": N_("Linear regression"),
    "polynomial": N_("Polynomial regression"),
    "logistic": N_("Logistic regression"),
    "softmax": N_("Softmax regression"),
    "network": N_("Neural network"),
}
# For a scene whose own data does not suit the family.
_USUAL_DATA = {"linear": "cars", "polynomial": "wave", "logistic": "moons", "softmax": "blobs", "network": "moons"}
_TABLE_KEYS = ("x", "y", "dataset", "columns", "left_out", "validation", "split_seed")

_USUAL_LAYERS = (16, 16)
_USUAL_DEGREE = 3
_MOST_USUAL_FEATURES = 100
# A longer sum is no pleasure to read or to edit.
_MOST_TYPED_INPUTS = 8
_MOST_NUMBERED_CLASSES = 10
_ROWS_PER_CLASS = 5
# An input is off scale if its spread is this many times more or less than 1, or its mean is that far from 0.
_OFF_SCALE = 3


def family_of(problem: Problem) -> str:
    """One of `FAMILIES`, or else "formula" or "model" for a typed problem."""
    if problem.network is None:
        return problem.text_key
    if problem.network.hidden:
        return "network"
    if problem.loss in CLASSIFYING:
        return "softmax" if problem.loss == CROSS_ENTROPY else "logistic"
    return "polynomial" if problem.degree > 1 else "linear"


def is_off_scale(problem: Problem) -> bool:
    """Whether its raw inputs are far from a mean of 0 and a spread of 1."""
    if problem.table is None:
        return False
    x = problem.prepared_data().x
    spreads = x.std(axis=0)
    is_narrow = (spreads > 0) & (spreads < 1 / _OFF_SCALE)
    return bool((is_narrow | (spreads > _OFF_SCALE) | (np.abs(x.mean(axis=0)) > _OFF_SCALE)).any())


def _with_sound_scale(problem: Problem) -> Problem:
    return problem.but(standardize=True) if is_off_scale(problem) else problem


def table_keys(problem: Problem) -> dict[str, object]:
    return {key: getattr(problem, key) for key in _TABLE_KEYS}


def of_family(problem: Problem, family: str) -> Problem:
    """That kind of model on the problem's data. Built-in data stands in for any but a user's own table."""
    if problem.table is not None:
        try:
            return _on_table(problem, family)
        except InputError:
            if problem.columns and not problem.dataset:
                raise
    keys = {"dataset": _USUAL_DATA[family], "validation": 0.2}
    return _on_table(for_table(keys), family)


def _on_table(problem: Problem, family: str) -> Problem:
    assert problem.table is not None
    x, y, __ = problem.table
    keys = table_keys(problem) | {"network": {"hidden": ()}, "standardize": problem.standardize}
    # A mean suits any batch and any number of rows, which a sum does not.
    loss = "mse" if problem.loss == "sse" else problem.loss
    if family in ("linear", "polynomial"):
        if y.labels or (problem.dataset and problem.class_labels):
            raise InputError(_("This target holds classes. Choose logistic or softmax regression, or a network."))
        keys["loss"] = "mse" if problem.class_labels else loss
    elif family == "network":
        keys |= {"network": {"hidden": _USUAL_LAYERS}, "loss": loss}
    elif problem.class_labels or _could_be_classes(y):
        keys["loss"] = "log_loss" if family == "logistic" else CROSS_ENTROPY
    else:
        raise InputError(_("This target holds measurements, not classes. Choose another regression, or a network."))
    if family == "polynomial":
        keys["degree"] = _USUAL_DEGREE if feature_count(x.width, _USUAL_DEGREE) <= _MOST_USUAL_FEATURES else 2
    return _with_sound_scale(Problem.from_table(keys))


def _could_be_classes(y: Column) -> bool:
    return bool(y.labels) or bool((y.values == np.round(y.values)).all() and 2 * _count(y) <= len(y))


def _count(y: Column) -> int:
    return len(np.unique(y.values))


def _usual_loss(y: Column) -> str:
    """Text is classes, and so are two numbers alone, or a few that count from 0 or 1 and come again and again."""
    count = _count(y)
    if y.labels:
        return "log_loss" if count <= 2 else CROSS_ENTROPY
    if count == 2 and _could_be_classes(y):
        return "log_loss"
    first = y.values.min()
    counts_up = first in (0, 1) and y.values.max() == first + count - 1 and _could_be_classes(y)
    is_few = 2 < count <= min(_MOST_NUMBERED_CLASSES, len(y) / _ROWS_PER_CLASS)
    return CROSS_ENTROPY if counts_up and is_few else "mse"


def weighted_sum(inputs: int) -> dict[str, object]:
    """The keys of the typed model w0 + w1*x1 + w2*x2 and so on."""
    names = ["x"] if inputs == 1 else [f"x{number}" for number in range(1, inputs + 1)]
    terms = [f"w{number}*{name}" for number, name in enumerate(names, 1)]
    parameters = [f"w{number}" for number in range(inputs + 1)]
    return {"model": " + ".join(["w0", *terms]), "parameters": parameters, "inputs": names}


def as_typed_model(problem: Problem) -> Problem:
    """A weighted sum on a network's data, for the user to edit."""
    assert problem.table is not None
    inputs = problem.table.x.width
    if len(problem.class_labels) > 2:
        raise InputError(_("A typed model tells two classes apart, and this target has more."))
    if inputs >= MAX_TYPED_PARAMETERS:
        raise InputError(_("A typed model takes at most {limit} inputs.").format(limit=MAX_TYPED_PARAMETERS - 1))
    loss = "log_loss" if problem.class_labels else problem.loss
    return Problem.of(**table_keys(problem), **weighted_sum(inputs), loss=loss, standardize=problem.standardize)


def for_table(keys: Mapping[str, object]) -> Problem:
    """The plainest model for those keys' table."""
    table = ProblemKeys.of(**keys).table
    assert table is not None
    loss = _usual_loss(table.y)
    inputs = table.x.width
    if inputs == 1 and not table.y.labels and not np.array_equal(np.unique(table.y.values), [0, 1]):
        loss = "mse"
    if loss != CROSS_ENTROPY and inputs <= _MOST_TYPED_INPUTS:
        return Problem.of(**keys, **weighted_sum(inputs), loss=loss)
    return _with_sound_scale(Problem.of(**keys, network={"hidden": ()}, loss=loss))


def with_table(problem: Problem, keys: Mapping[str, object]) -> Problem:
    """The problem's model on another table if it can take it, and otherwise the plainest one that can."""
    plainest = for_table(keys)
    fresh = {"title": "", "x": None, "y": None, "dataset": None, "columns": None, "left_out": "", "classes": None}
    changes = fresh | dict(keys)
    is_same_task = bool(plainest.class_labels) == bool(problem.class_labels)
    if problem.network and not (is_same_task and problem.loss != "log_loss"):
        changes |= {"loss": plainest.loss, "report": None}
    elif not (is_same_task or problem.has_surface):
        return plainest
    try:
        kept = problem.but(**changes)
    except InputError:
        return plainest
    return _with_sound_scale(kept) if kept.network else kept
