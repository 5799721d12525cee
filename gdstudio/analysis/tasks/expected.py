"""What the task's run does at the task's step."""

import math
from dataclasses import replace
from typing import NamedTuple

from gdstudio.analysis.landscape.stability import stability_limit
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.engine.run.cost import step_seconds
from gdstudio.engine.run.race import Race
from gdstudio.formula.calculus import bind
from gdstudio.formula.tokens import FormulaError
from gdstudio.formula.tree import names_in
from gdstudio.lesson.model import Scene
from gdstudio.lesson.task import Task
from gdstudio.lesson.task_checks import METRICS, asked_step, value_formula
from gdstudio.work.progress import stop_if_cancelled


class Arrival(NamedTuple):
    """A run at one step."""

    point: list[float]
    # Of the update that led here, or at the start, of the first.
    rate: float
    # The loss, and the other numbers that a goal can ask for.
    scores: dict[str, float]


def arrival(scene: Scene, task: Task) -> Arrival | None:
    """None if the run ends before that step."""
    step = asked_step(scene, task)
    length = max(step, 1)
    plan = replace(scene.plans[task.run_index], record_every=length)
    race = Race(scene.problem.objective, [plan], length)
    for __ in race.completing():
        stop_if_cancelled()
    history = race.history(0)
    if history.last_step < step:
        return None
    record = history.record_at(step)
    scores = {"loss": float(history.losses[record])}
    scores |= {name: float(history.metrics[key][record]) for name, key in METRICS.items() if key in history.metrics}
    rate = float(history.rates[-1]) if len(history.rates) else math.nan
    return Arrival(history.points[record].tolist(), rate, scores)


def run_seconds(scene: Scene, task: Task) -> float:
    """What `arrival` takes, by the cost model."""
    return max(1, asked_step(scene, task)) * step_seconds(scene.problem.objective, scene.plans[task.run_index])


def _arrived(scene: Scene, task: Task) -> Arrival:
    if reached := arrival(scene, task):
        return reached
    cause = _("The task has no answer: its run ends before step {step}.")
    raise InputError(cause.format(step=asked_step(scene, task)))


def expected_point(scene: Scene, task: Task) -> list[float]:
    return _arrived(scene, task).point


def expected_number(scene: Scene, task: Task) -> float:
    formula = value_formula(scene, task)
    problem = scene.problem
    values = dict(problem.constants)
    needed = set(names_in(formula)) - set(values)
    if needed:
        reached = _arrived(scene, task)
        values = dict(zip(problem.parameters, reached.point, strict=False)) | values
        values.setdefault("loss", reached.scores["loss"])
        values.setdefault("rate", reached.rate)
        if "limit" in needed and "limit" not in values:
            values["limit"] = _limit(scene, task, reached)
    try:
        return bind(formula, values).value
    except FormulaError:
        raise InputError(_("The task has no answer: its formula does not give a finite number.")) from None


def _limit(scene: Scene, task: Task, reached: Arrival) -> float:
    limit = stability_limit(scene.problem.objective, scene.plans[task.run_index], reached.point)
    if limit is None:
        raise InputError(_("The task has no answer: its run has no stability limit at that step."))
    return limit.rate
