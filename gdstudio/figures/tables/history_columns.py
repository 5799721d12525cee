"""Which numbers the table of steps shows."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gdstudio.common.i18n import N_, _
from gdstudio.common.notation import rate_symbol
from gdstudio.engine.problems.objective import ACCURACIES, VALIDATION_ACCURACIES, VALIDATION_LOSSES
from gdstudio.engine.run.history import History
from gdstudio.lesson.model import Scene
from gdstudio.plotting.text import name_text

# The most telling comes first.
_METRICS = {VALIDATION_LOSSES: N_("val. loss"), VALIDATION_ACCURACIES: N_("val. acc."), ACCURACIES: N_("acc.")}
_MOST_PARAMETERS = 6


class Column(NamedTuple):
    """A heading, and how to find its number in a record of a history."""

    heading: str
    read: Callable[[History, int], float]
    is_share: bool = False


def value_columns(scene: Scene, most: int) -> list[Column]:
    """The parameters, the loss, further measures and the rate. Where `most` are not enough, the least telling go."""
    problem = scene.problem
    parameters = [_parameter(scene, index) for index in _chosen_parameters(scene)]
    loss = Column(_("loss") if problem.network else problem.loss_title, _loss)
    metrics = [_metric(name) for name in _METRICS if name in problem.objective.metrics]
    rate = Column(rate_symbol(), _rate)
    if problem.size <= 2:
        by_importance = [*parameters, loss, rate, *metrics]
        most = max(most, len(parameters) + 2)
    else:
        by_importance = [loss, *metrics[:2], rate, *parameters[:1], *metrics[2:], *parameters[1:]]
    kept = by_importance[: max(most, 1)]
    return [column for column in (*parameters, loss, *metrics, rate) if column in kept]


def _chosen_parameters(scene: Scene) -> list[int]:
    """All of a few. Of many, the one that the Step pane follows, and the two of the plane if it has such."""
    names = scene.problem.objective.parameters
    if len(names) <= _MOST_PARAMETERS:
        return list(range(len(names)))
    plane = scene.view.plane if isinstance(scene.view.plane, tuple) else ()
    return list(dict.fromkeys([scene.followed, *(names.index(name) for name in plane if name in names)]))


def _parameter(scene: Scene, index: int) -> Column:
    name = scene.problem.objective.parameters[index]
    heading = name if scene.problem.network else name_text(name)
    return Column(heading, lambda history, record: float(history.points[record, index]))


def _metric(name: str) -> Column:
    def read(history: History, record: int) -> float:
        return float(history.metrics[name][record])

    return Column(_(_METRICS[name]), read, is_share=name != VALIDATION_LOSSES)


def _loss(history: History, record: int) -> float:
    return float(history.losses[record])


def _rate(history: History, record: int) -> float:
    """That of the update that leaves the record, if one does."""
    step = history.steps[record]
    return float(history.rates[step]) if step < len(history.rates) else math.nan
