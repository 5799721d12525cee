"""A problem with a row added, moved or deleted, or its target rescaled. Built-in data becomes the lesson's own."""

from collections.abc import Sequence

import numpy as np

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.common.types import Array
from gdstudio.lesson.classes import label_text
from gdstudio.lesson.column import column_of, column_of_labels
from gdstudio.lesson.limits import MAX_NAME
from gdstudio.lesson.problem import Problem


def _rows(problem: Problem) -> tuple[Array, Array]:
    """[row, input], and the targets, with classes as their indices."""
    dataset = problem.prepared_data()
    return dataset.x, dataset.y


def _with_rows(problem: Problem, x: Array, y: Array) -> Problem:
    labels = problem.class_labels
    targets = column_of(y)
    if labels:
        written = np.array(labels)[y.astype(np.intp)]
        targets = column_of_labels(written.tolist()) if isinstance(labels[0], str) else column_of(written)
    return problem.with_own_rows().but(x=x, y=targets)


def _check_class_stays(problem: Problem, y: Array, row: int) -> None:
    """A class without a row would be gone, and could not be put back by a click."""
    labels = problem.class_labels
    may_be_empty = problem.model is not None and problem.classes is None and labels == (0, 1)
    if labels and not may_be_empty and np.count_nonzero(y == y[row]) == 1:
        raise InputError(
            _("The class “{label}” needs at least one point.").format(label=label_text(labels[int(y[row])]))
        )


def with_row_added(problem: Problem, inputs: Sequence[float], target: float) -> Problem:
    """For a classifier, `target` is the index of a class."""
    x, y = _rows(problem)
    return _with_rows(problem, np.vstack([x, inputs]), np.append(y, target))


def with_row_moved(problem: Problem, row: int, inputs: Sequence[float], target: float | None = None) -> Problem:
    """Without a `target`, the row keeps its own."""
    x, y = map(np.copy, _rows(problem))
    x[row] = inputs
    if target is not None and target != y[row]:
        _check_class_stays(problem, y, row)
        y[row] = target
    return _with_rows(problem, x, y)


def with_target_divided(problem: Problem, unit: float) -> Problem:
    """The target's heading says so."""
    x, y = _rows(problem)
    divided = _with_rows(problem, x, y / unit)
    if not divided.columns:
        return divided
    *inputs, target = divided.columns
    suffix = f" / {unit:g}"
    return divided.but(columns=[*inputs, target[: MAX_NAME - len(suffix)] + suffix])


def without_row(problem: Problem, row: int) -> Problem:
    x, y = _rows(problem)
    if len(y) == 1:
        raise InputError(_("A fit needs at least one point."))
    _check_class_stays(problem, y, row)
    return _with_rows(problem, np.delete(x, row, axis=0), np.delete(y, row))
