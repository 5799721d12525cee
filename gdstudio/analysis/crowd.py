"""Many variants of one run, stepped together on arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdstudio.analysis.jobs import Job
from gdstudio.engine.descent import Descent, Phase, Plan, searches
from gdstudio.engine.fields import Order
from gdstudio.engine.objective import Objective
from gdstudio.engine.track import Track
from gdstudio.formula.functions import Array, Numbers
from gdstudio.lesson.model import Scene

# Beside a run's settings, these two can vary.
START = ("start.x", "start.y")

# Runs × rows in one step, which bounds the wait for a cancel.
STEP_ROWS = 1_000_000

_STRETCH = 250  # steps
_PLANNED_NUMBERS = 1 << 18  # rates and noise are worked out for this many steps × runs at a time


@dataclass(frozen=True)
class Template:
    """A plan whose start and settings can be replaced by arrays."""

    plan: Plan
    # How many of the phases still have the run's own rate, and its own schedule.
    own_rate: int
    own_schedule: int

    @classmethod
    def of(cls, scene: Scene, run: int) -> "Template":
        changes = sorted(scene.run[run].changes, key=lambda change: change.at)
        rates, schedules = [not change.rate for change in changes], [not change.schedule for change in changes]
        return cls(scene.plans[run], 1 + [*rates, False].index(False), 1 + [*schedules, False].index(False))

    def but(self, values: Mapping[str, Numbers]) -> "Template":
        plan = self.plan

        def keys(part: str) -> dict[str, Numbers]:
            return {name.removeprefix(part): value for name, value in values.items() if name.startswith(part)}

        phases = tuple(
            Phase(
                phase.at,
                values.get("rate", phase.rate) if index < self.own_rate else phase.rate,
                phase.schedule.but(**keys("schedule.")) if index < self.own_schedule else phase.schedule,
            )
            for index, phase in enumerate(plan.phases)
        )
        start = values.get(START[0], plan.start[0]), values.get(START[1], plan.start[1])
        optimizer, noise = plan.optimizer.but(**keys("optimizer.")), values.get("noise", plan.noise)
        return replace(self, plan=replace(plan, start=start, optimizer=optimizer, phases=phases, noise=noise))


def step_cost(objective: Objective, plan: Plan) -> int:
    """The rows that one update reads, a closed form counting as one."""
    reported = objective.shown.cost if objective.shown is not objective.descent else 0
    return objective.descent.cost * (8 if searches(plan.phases) else 1) + reported + (plan.batch or 0)


def run_crowd(objective: Objective, plan: Plan, count: int, steps: int, target: float) -> Job[Array]:
    """Rows of final x, y and shown loss, and of steps to the target; all NaN for a run that ends early."""
    x, y = (np.full(count, value, dtype=float) for value in plan.start)
    shown = objective.shown.on_arrays(Order.VALUE) if objective.shown is not objective.descent else None
    with np.errstate(all="ignore"):
        descent = Descent(objective, replace(plan, start=(x, y)), in_place=True)
    finite, waiting, flags = np.ones(count, bool), np.ones(count, bool), np.empty(count, bool)
    # Steps are counted in bytes, which is quicker, and added up after each stretch.
    waited, lately = np.zeros(count), np.zeros(count, np.uint8)

    def record(x: Array, y: Array, loss: Numbers) -> Numbers:
        # A point that is not finite stays so, but a loss can come back.
        np.logical_and(finite, np.isfinite(loss, out=flags), out=finite)
        if shown:
            loss = shown(x, y)[0]
            np.logical_and(finite, np.isfinite(loss, out=flags), out=finite)
        np.logical_and(waiting, np.greater(loss, target, out=flags), out=waiting)
        np.add(lately, waiting.view(np.uint8), out=lately)
        return loss

    loss = record(x, y, descent.slope[0])
    stretch = min(_STRETCH, max(1, _PLANNED_NUMBERS // count)) if _plans_arrays(plan) else _STRETCH
    while descent.t < steps and finite.any():
        t = descent.t
        # numpy's error state must not be left changed across a yield.
        advance = np.errstate(all="ignore")(descent.steps(min(steps - t, stretch)).__next__)
        for x, y, descent_loss, __ in iter(advance, None):
            loss = record(x, y, descent_loss)
            t += 1
            yield t / steps
        waited += lately
        lately.fill(0)
    results = np.array(np.broadcast_arrays(x, y, loss, np.where(waiting, np.nan, waited)))
    results[:, ~(finite & np.isfinite(x) & np.isfinite(y))] = np.nan
    return results


def _plans_arrays(plan: Plan) -> bool:
    values = [value for phase in plan.phases for value in (phase.rate, *phase.schedule.values.values())]
    return any(isinstance(value, np.ndarray) for value in (plan.noise, *values))


def run_alone(objective: Objective, plan: Plan, steps: int) -> Job[Track]:
    """The very run that a race would show."""
    track = Track(objective, plan)
    while not track.reached(steps):
        track.advance(steps)
        yield track.last / steps
    return track


def is_random(plan: Plan) -> bool:
    return bool(plan.noise or (plan.batch and plan.shuffle))


def reseeded(plan: Plan, seeds: int) -> list[Plan]:
    """The plan under its own seed and those that follow it; just once if it draws nothing at random."""
    return [replace(plan, seed=(plan.seed + offset) % 2**32) for offset in range(seeds if is_random(plan) else 1)]
