"""Keeping rates in proportion when the problem's scale changes."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdstudio.analysis.landscape.summaries import thorough
from gdstudio.analysis.landscape.survey import sketch_of
from gdstudio.common.numerals import rounded
from gdstudio.common.types import Array
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.dynamics import largest_stable_rate, response
from gdstudio.engine.problems.fields import in_plane
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.problems.objective import Objective
from gdstudio.lesson.limits import MAX_MAGNITUDE
from gdstudio.lesson.model import Run, Scene

# Scales within this factor count as the same.
_ALIKE = 1.5


def rate_unit(optimizer: Choice) -> Literal["gradient", "length"] | None:
    """Rates of one unit are moved together, and those that have none suit any problem."""
    if response(optimizer).self_scaling:
        return None
    return "gradient" if response(optimizer).later else "length"


@dataclass(frozen=True)
class Scale:
    """The highest curvature on the way down, the view's shorter side, and the gradient's size at the start."""

    objective: Objective
    curvature: float
    length: float
    slope: float
    # How far the loss can fall from the start.
    fall: float

    def natural_rate(self, optimizer: Choice, batch: int | None) -> float:
        """About the highest rate that works."""
        curvature = self.curvature * self.objective.batch_share(batch)
        unit = rate_unit(optimizer)
        if unit == "gradient":
            return _bounded(largest_stable_rate(optimizer, curvature) or 2 / curvature)
        if unit == "length":
            # RAdam's first steps are those of plain descent.
            return _bounded(min(self.length / 10, 2 / curvature if response(optimizer).at_first else math.inf))
        return 1.0


@np.errstate(all="ignore")
def scale_of(scene: Scene) -> Scale:
    objective = scene.problem.objective
    if objective.true_surface is None:
        return _scale_at_start(objective, np.array(scene.plans[0].start))
    landscape = sketch_of(scene)
    field = thorough(objective.surface.descent)
    start = np.array(in_plane(scene.start))
    end = np.array(landscape.minima[0][:2]) if landscape.minima else start
    h00, h01, h11 = field.sample(Order.CURVATURE, *np.linspace(start, end, 9).T)
    curvature = float(np.nan_to_num(np.abs(h00 + h11) / 2 + np.hypot((h00 - h11) / 2, h01), posinf=0).max())
    widths = [high - low for low, high in landscape.spans]
    gradient = np.nan_to_num(np.abs(field.sample(Order.SLOPE, *start)[1 : 1 + objective.size]), posinf=0)
    if scene.problem.loss == "mae" or not curvature:
        # Between kinks nothing curves: let the natural rate cross a tenth of the view.
        curvature = max(curvature, float(20 * (gradient / widths).max()))
    fall = abs(float(field.values(*start) - field.values(*end)))
    fall = fall if 0 < fall < math.inf else 1.0
    return Scale(objective, curvature or 1.0, min(widths), float(gradient.max()) or 1.0, fall)


def _scale_at_start(objective: Objective, start: Array) -> Scale:
    """With no view to go by, the start gives the length, and a short step downhill the curvature."""
    at_start = objective.slope_at(start)
    gradient = at_start[1:]
    length = float(np.abs(start).max()) or 1.0
    slope = float(np.abs(gradient).max()) or 1.0
    step = -1e-4 * length * gradient / slope
    turn = objective.slope_at(start + step)[1:] - gradient
    curvature = float(np.nan_to_num(np.linalg.norm(turn) / np.linalg.norm(step), posinf=0))
    return Scale(objective, curvature or 1.0, length, slope, abs(float(at_start[0])) or 1.0)


def _bounded(size: float) -> float:
    """Safe to divide by."""
    return min(max(size, 1 / MAX_MAGNITUDE), MAX_MAGNITUDE)


def usable_rate(rate: float, digits: int = 3) -> float:
    return rounded(_bounded(rate), digits)


def rescaled(old: Scene, new: Scene) -> Scene:
    """`new`, with each rate, noise and tolerance as large beside its problem as it was beside that of `old`."""
    before = scale_of(old)
    after = scale_of(new)
    old_batches = {index: plan.batch for index, plan in enumerate(old.plans)}
    old_natural = [before.natural_rate(run.optimizer, old_batches.get(index)) for index, run in enumerate(new.run)]
    shares = [_bounded(run.rate / natural) for run, natural in zip(new.run, old_natural, strict=True)]

    new = _with_noise_rescaled(new, before, after)

    def moved(index: int, run: Run) -> Run:
        unit = rate_unit(run.optimizer)
        if not unit:
            return run
        alike = [share for share, other in zip(shares, new.run, strict=True) if rate_unit(other.optimizer) == unit]
        # Rates that were all too high, or all far too low, are not worth keeping.
        correction = 1 if min(alike) < 1 and max(alike) > 0.02 else 0.5 / max(alike)
        natural = after.natural_rate(run.optimizer, new.plans[index].batch)
        return scaled_run(run, correction * natural / old_natural[index])

    return new.but(run=[moved(index, run) for index, run in enumerate(new.run)])


def with_noise_in_proportion(old: Scene, new: Scene) -> Scene:
    """Like `rescaled`, but the rates stay as they are."""
    return _with_noise_rescaled(new, scale_of(old), scale_of(new))


def _in_proportion(value: float, factor: float) -> float:
    """A number that a user typed stays as it is while the problem's scale hardly changes."""
    return value if 1 / _ALIKE <= factor <= _ALIKE else usable_rate(value * factor)


def _with_noise_rescaled(scene: Scene, before: Scale, after: Scale) -> Scene:
    def noise(value: float | None) -> float | None:
        return value and _in_proportion(value, after.slope / before.slope)

    def moved(run: Run) -> Run:
        run = run.but(noise=noise(run.noise))
        if tolerance := run.schedule.values.get("tol"):
            run = run.but(schedule=run.schedule.but(tol=_in_proportion(tolerance, after.fall / before.fall)))
        return run

    return scene.but(run=[moved(run) for run in scene.run], noise=noise(scene.noise))


def with_unit_scaled(scene: Scene, unit: str, factor: float) -> Scene:
    """Every run whose rate has that unit gets `factor` times the rate."""
    runs = [scaled_run(run, factor) if rate_unit(run.optimizer) == unit else run for run in scene.run]
    return scene.but(run=runs)


def scaled_run(run: Run, factor: float) -> Run:
    """The run at `factor` times the rate, at every step."""
    changes = [
        change.but(
            rate=change.rate and usable_rate(change.rate * factor),
            schedule=change.schedule and _scaled_schedule(change.schedule, factor),
        )
        for change in run.changes
    ]
    schedule = _scaled_schedule(run.schedule, factor)
    return run.but(rate=usable_rate(run.rate * factor), schedule=schedule, changes=changes)


def _scaled_schedule(schedule: Choice, factor: float) -> Choice:
    """The same shape at `factor` times the rate."""
    if "alpha" in schedule.values:
        return schedule.but(alpha=usable_rate(schedule.values["alpha"] / factor))
    if schedule.values.get("min_rate"):
        return schedule.but(min_rate=usable_rate(schedule.values["min_rate"] * factor))
    return schedule
