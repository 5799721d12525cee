"""The update loop. The same loop steps one run on floats, or many runs at once on arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from gdstudio.engine.fields import Field, Order
from gdstudio.engine.methods import Choice
from gdstudio.engine.objective import Objective
from gdstudio.engine.optimizers import SINGULAR
from gdstudio.engine.randomness import batch_rows, unit_noise
from gdstudio.engine.rate_rules import warm_up
from gdstudio.engine.schedules import feedback_of, planned_rates
from gdstudio.engine.update_rule import update_rule
from gdstudio.formula.functions import Array, Numbers
from gdstudio.formula.program import Evaluator


@dataclass(frozen=True)
class Phase:
    """The rate and schedule in force from update `at` on."""

    at: int
    rate: Numbers
    schedule: Choice


def searches(phases: tuple[Phase, ...]) -> bool:
    """Whether a phase tries several losses at each update."""
    return any(phase.schedule.kind == "backtracking" for phase in phases)


@dataclass(frozen=True)
class Plan:
    """Everything that decides a run's path.

    To run many at once, make both coordinates of `start` flat arrays. Any rate, numeric key or the noise may then be
    an array of the same length.
    """

    start: tuple[Numbers, Numbers]
    optimizer: Choice
    phases: tuple[Phase, ...]
    horizon: int
    noise: Numbers = 0.0
    batch: int | None = None
    shuffle: bool = True
    seed: int = 0

    @property
    def perturbed(self) -> bool:
        """Whether noise or batches, shuffled or not, keep it from following the exact gradient."""
        return bool(self.noise or self.batch)

    def phase_at(self, t: int) -> Phase:
        return next(phase for phase in reversed(self.phases) if phase.at <= t)


class Update(NamedTuple):
    """What one update was given and what it made."""

    t: int
    rate: Numbers
    # With the batch and the noise. For `alternating`, the second is taken after the first parameter moved.
    gradient: tuple[Numbers, Numbers]
    # What the equations call g: the gradient, or Newton's direction.
    sensed: tuple[Numbers, Numbers]
    before: tuple[Numbers, ...]
    after: tuple[Numbers, ...]


class Descent:
    """A run in progress. Its fields are replaced, never changed in place, so `copy.copy` makes a checkpoint.

    With `in_place`, many runs step faster by reusing their arrays, and what a step yields is good until the next.
    """

    def __init__(self, objective: Objective, plan: Plan, *, in_place: bool = False) -> None:
        self._objective, self._plan = objective, plan
        self._many = isinstance(plan.start[0], np.ndarray)
        rule = update_rule(plan.optimizer)
        self._senses = rule.optimizer.senses
        self._update = (rule.program.on_arrays if self._many else rule.program.on_floats)(plan.optimizer.values)
        self._slope = self._evaluator(objective.descent, Order.SLOPE)
        # Taking the gradient afresh calls each of these twice in a step, which would overwrite what is still needed.
        if in_place and self._senses != "fresh":
            self._update = rule.program.in_place(plan.optimizer.values)
            # A schedule with feedback may remember a loss.
            if not any(feedback_of(phase.schedule) for phase in plan.phases):
                self._slope = objective.descent.in_place(Order.SLOPE)
        self._memory: Any = None
        self.t = 0
        self.state: tuple[Numbers, ...] = (*plan.start, *rule.first_state())
        # The descent loss and its gradient here, on all rows and without noise.
        self.slope: tuple[Numbers, ...] = self._slope(*plan.start)
        self.latest: Update | None = None

    def _evaluator(self, field: Field, order: Order) -> Evaluator:
        return field.on_arrays(order) if self._many else field.on_floats(order)

    def steps(self, count: int) -> Iterator[tuple[Numbers, Numbers, Numbers, Numbers]]:
        """Take `count` updates, yielding (x, y, descent loss, rate) after each. Consume it to the end.

        Numbers that are not finite are carried along; on arrays, call this under `np.errstate(all="ignore")`.
        """
        last = self.t + count
        while self.t < last:
            phase = self._plan.phase_at(self.t)
            if phase.at == self.t > 0 and phase.schedule.kind != self._plan.phase_at(self.t - 1).schedule.kind:
                self._memory = None
            yield from self._through(phase, min([last, *(p.at for p in self._plan.phases if p.at > self.t)]))

    def _through(self, phase: Phase, last: int) -> Iterator[tuple[Numbers, Numbers, Numbers, Numbers]]:
        objective, plan, senses, update, slope = self._objective, self._plan, self._senses, self._update, self._slope
        feedback = feedback_of(phase.schedule)
        loss_at = self._evaluator(objective.descent, Order.VALUE) if feedback else None
        source = objective.rows if objective.rows and plan.batch else objective.descent
        sampled_slope = self._evaluator(source, Order.SLOPE) if plan.batch else slope
        curvature = self._evaluator(source, Order.CURVATURE) if senses == "newton" else slope
        state, memory, (loss, g0, g1) = self.state, self._memory, self.slope
        rows: tuple[Any, ...] = ()

        for n, rate, ramp, noise in self._inputs(phase, last):
            x, y = state[0], state[1]
            if feedback:
                rate, memory = feedback(rate, memory, (x, y, loss, g0, g1), loss_at)
            rate = rate * ramp
            if plan.batch:
                rows = (batch_rows(n - 1, source.cost, plan.batch, plan.shuffle, plan.seed),)
                __, g0, g1 = sampled_slope(x, y, *rows)
            if noise:
                g0, g1 = g0 + noise[0], g1 + noise[1]
            d0, d1 = g0, g1
            if senses == "fresh":
                moved = update(g0, g1, rate, n, *state)[0]
                d1 = g1 = sampled_slope(moved, y, *rows)[2] + (noise[1] if noise else 0.0)
            elif senses == "newton":
                d0, d1 = self._newton_direction(g0, g1, *curvature(x, y, *rows))
            before, used0, used1 = state, g0, g1
            state = update(d0, d1, rate, n, *state)
            x, y = state[0], state[1]
            loss, g0, g1 = slope(x, y)
            yield x, y, loss, rate

        self.t, self.state, self._memory, self.slope = last, state, memory, (loss, g0, g1)
        self.latest = Update(last - 1, rate, (used0, used1), (d0, d1), before, state)

    def _inputs(self, phase: Phase, last: int) -> Iterator[tuple[int, Numbers, Numbers, Any]]:
        """For each update: its number from 1, the planned rate, the warm-up factor, and the noise or None."""
        plan = self._plan
        t = np.arange(self.t, last, dtype=float)[:, None]
        rates = planned_rates(phase.schedule, phase.rate, t, plan.horizon)
        noise: Any = repeat(None)
        if np.any(plan.noise):
            unit = unit_noise(plan.seed, self.t, last) * (1, self._objective.dimensions - 1)
            noise = zip(*(_per_step(unit[:, axis, None] * plan.noise) for axis in (0, 1)), strict=True)
        ramps = warm_up(t, phase.schedule.values["warmup"])
        return zip(range(self.t + 1, last + 1), _per_step(rates), _per_step(ramps), noise, strict=False)

    def _newton_direction(self, g0: Numbers, g1: Numbers, h00: Numbers, h01: Numbers, h11: Numbers) -> Numbers:
        damping = self._plan.optimizer.values["damping"]
        h00, h11 = h00 + damping, h11 + damping if self._objective.dimensions == 2 else 1.0
        determinant = h00 * h11 - h01 * h01
        regular = abs(determinant) > SINGULAR * (abs(h00 * h11) + h01 * h01)
        determinant = np.where(regular, determinant, np.nan) if self._many else determinant if regular else np.nan
        return (h11 * g0 - h01 * g1) / determinant, (h00 * g1 - h01 * g0) / determinant


def _per_step(values: Array) -> Numbers:
    """Rows of (steps × runs); as Python floats, which are quicker, when all runs share them."""
    return values[:, 0].tolist() if values.shape[1] == 1 else values
