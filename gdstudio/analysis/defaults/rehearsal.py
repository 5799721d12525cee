"""Trying runs out of sight where no surface shows their goal, so that only the loss can judge them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdstudio.analysis.defaults.optimum import optimum_of
from gdstudio.engine.run.cost import step_seconds
from gdstudio.engine.run.plan import Plan
from gdstudio.engine.run.race import Race
from gdstudio.lesson.model import Run, Scene
from gdstudio.work.progress import stop_if_cancelled

# A run has arrived when this share of the fall to the minimum is left: its parameters have about five digits.
ARRIVED = 1e-11
# Without a known minimum, nothing is gained by getting nearer to a loss of zero than this.
_LEARNED = 1e-3

_RECORDS = 20
_TAIL = 4
_JUDGING_ROWS = 2000
# A loss this many times that of the start has left the picture, even if it comes back.
_SPIKE = 30


def affordable(scene: Scene, runs: Sequence[Run], seconds: float) -> int:
    """How many steps those runs can make in about that time, by their cost and not by the clock."""
    objective = scene.problem.objective
    plans = [replace(scene.plan(run), record_every=scene.steps) for run in runs]
    return int(seconds / sum(step_seconds(objective, plan) for plan in plans))


@np.errstate(all="ignore")
def remainders(scene: Scene, runs: Sequence[Run]) -> list[float]:
    """The share of the possible fall that each run has left at its end. Infinite if it blows up."""
    every = max(1, scene.steps // _RECORDS)
    plans = [replace(scene.plan(run), record_every=every) for run in runs]
    objective = scene.problem.objective
    # The minimum is that of the loss that descent follows. Without one, a sample of a long table can judge as well.
    is_sampled = all(plan.batch for plan in plans) and not optimum_of(scene.problem, scene.start_point)
    judge = objective.loss.thinned(_JUDGING_ROWS) if is_sampled else objective.loss
    objective = replace(objective, recorded=judge, metrics={})
    race = Race(objective, plans, scene.steps)
    for __ in race.completing():
        stop_if_cancelled()
    return [_remainder(scene, race, place, plan) for place, plan in enumerate(plans)]


def _remainder(scene: Scene, race: Race, place: int, plan: Plan) -> float:
    losses = race.history(place).losses
    start = float(losses[0])
    optimum = optimum_of(scene.problem, scene.start_point)
    floor = optimum.loss if optimum else min(0.0, 2 * start)
    fall = start - floor
    if fall <= 0:
        return ARRIVED
    # A run that is still jumping about is judged by where it hovers.
    tail = losses[-_TAIL:]
    is_steady = bool((np.diff(tail) <= 0).all()) and not plan.perturbed
    end = float(tail[-1] if is_steady else tail.mean())
    if race.tracks[place].ending or not end < start or losses.max() - floor > _SPIKE * fall:
        return math.inf
    return max((end - floor) / fall, ARRIVED if optimum else _LEARNED)
