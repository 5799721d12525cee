"""One update's numbers, parameter by parameter, whether the run holds them as floats or as a network's one lane."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.update_rule import compiled, update_rule
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.run.lanes import Lanes
from gdstudio.engine.run.randomness import batch_rows
from gdstudio.engine.run.track import Track
from gdstudio.formula.program import Evaluator, Program


def scalar(value: Numbers) -> float:
    return float(np.ravel(value)[0])


class ReplayedUpdate:
    """The update from a run's point `t` to the next. Its arrays have an entry for each parameter."""

    def __init__(self, track: Track, t: int) -> None:
        objective = track.objective
        plan = track.plan
        self._objective = objective
        self._settings = plan.optimizer.values
        self._update = track.update(t)
        self.rule = update_rule(plan.optimizer, cycling=plan.cycles_momentum)
        self._programs = compiled(self.rule, objective.lanes, objective.vector)
        self.loss = objective.batch_loss if plan.batch else objective.loss
        # Its rows, as the evaluators' last argument.
        self.batch: Lanes = (batch_rows(t, objective.rows, plan.batch, plan.shuffle, plan.seed),) if plan.batch else ()

        course = self._update.course
        self.rate = scalar(course.rate)
        self.momentum = scalar(self._update.momentum)
        self.trials = [scalar(rate) for rate in course.trials]
        self.gradient = self._spread(course.gradient)
        self.direction = self._spread(course.direction)
        self.curvature = self._spread(course.curvature) if course.curvature else None
        self.after = self._spread(self._update.after[: objective.lanes])
        # Where the gradient was taken.
        self.probe = self.state[optimizer_of(plan.optimizer).gradient_at]

    def _spread(self, lanes: Lanes) -> Array:
        return np.broadcast_to(np.array(lanes, float).ravel(), self._objective.size)

    def _each_name(self, values: Lanes) -> Iterator[Array]:
        lanes = self._objective.lanes
        return (self._spread(values[first : first + lanes]) for first in range(0, len(values), lanes))

    def _evaluator(self, program: Program) -> Evaluator:
        if self._objective.vector:
            return np.errstate(all="ignore")(program.on_arrays(self._settings))
        return program.on_floats(self._settings)

    @cached_property
    def state(self) -> dict[str, Array]:
        """Before the update, by the names that the equations use."""
        values = self._evaluator(self._programs.state_as_written)(*self._update.before)
        return dict(zip(self.rule.carried, self._each_name(values), strict=True))

    def results(self) -> list[Array]:
        """What each equation gives."""
        return list(self._each_name(self._evaluator(self._programs.each_line)(*self._update.arguments)))

    def derivatives(self, order: Order, point: Array) -> Lanes:
        """Of the loss that the update descends: on its batch, if it has one."""
        lanes = (point[None],) if self._objective.vector else point.tolist()
        return self.loss.on_floats(order)(*lanes, *self.batch)

    def loss_at(self, point: Array) -> float:
        return scalar(self.derivatives(Order.VALUE, point)[0])

    def gradient_at(self, point: Array) -> Array:
        """Without noise."""
        return self._spread(self.derivatives(Order.SLOPE, point)[1:])
