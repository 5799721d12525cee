"""How a run stands at its end. No rule here depends on the loss's units."""

import math
from typing import Literal, NamedTuple

import numpy as np

from gdstudio.common.types import Array
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.divergence import RISE, Outline, has_come_down, running_away, starting_size
from gdstudio.engine.run.history import History
from gdstudio.engine.run.track import Track

Status = Literal["converged", "unfinished", "diverged", "undefined"]

# Converged: what remains to a stationary point is this share of the distance from the start.
NEAR = 1e-3
# A stay at a stationary point that is shorter than this share of the run may be luck.
_BRIEF = 0.1
# Beside the highest curvature, a direction with less than this share is a level valley's floor.
_LEVEL = 1e-12
_MOST_PRODUCTS = 1000


class Outcome(NamedTuple):
    """A run's status, which the commands and the API give."""

    status: Status
    # The step from which the status holds.
    step: int

    @property
    def failed(self) -> bool:
        return self.status in ("diverged", "undefined")


def outcome(track: Track, steps: int) -> Outcome:
    history = track.history(steps)
    last = history.last_step
    ending = track.ending if last < steps else None
    if ending == "overflow" or _has_run_away(track, history.losses):
        departure = _departure(history.losses)
        return Outcome("diverged", int(history.steps[departure]) if departure < len(history.steps) else last + 1)
    if ending:
        return Outcome("undefined", last)
    arrival = _arrival(track, history)
    return Outcome("unfinished", last) if arrival is None else Outcome("converged", arrival)


def _has_run_away(track: Track, losses: Array) -> bool:
    if len(losses) < 2 or has_come_down(losses.item(0), losses.item(-1)):
        return False
    outline = Outline.of(losses)
    # Growth is measured in the first update's change, whichever steps are recorded.
    if track.plan.record_every > 1 and abs(losses[-1] - losses[0]) > abs(losses[0]):
        point = np.ravel(track.update(0).after[: track.objective.lanes])
        outline = outline._replace(second=track.objective.recorded.at_points(point[None])[0])
    return bool(running_away(outline, track.objective, track.plan))


@np.errstate(all="ignore")
def _departure(losses: Array) -> int:
    """The record at which the loss left for good: above its start, or far below it."""
    if len(losses) < 2:
        return len(losses)
    if losses[-1] > losses[0]:
        gone = losses > losses[0]
    else:
        gone = losses < losses[0] - RISE * starting_size(losses[0], losses[1])
    return int(np.flatnonzero(~gone)[-1]) + 1


def _newton_step_length(objective: Objective, point: Array, near: float) -> float:
    """Newton's estimate of the distance to a stationary point. Beyond `near`, it may be rough."""
    gradient = objective.slope_at(point)[1:]
    if not gradient.any():
        return 0.0
    if objective.vector:
        # With hidden layers, a minimum is not a point, and the estimate says nothing.
        return _conjugate_gradient_length(objective, point, gradient, near) if objective.linear_model else math.inf
    hessian = objective.hessian_at(point)
    if not np.isfinite(hessian).all():
        return math.inf
    curvatures, axes = np.linalg.eigh(hessian, "U")
    # Along a flat valley floor the gradient is only rounding error.
    curvatures = np.maximum(np.abs(curvatures), _LEVEL * np.abs(curvatures).max())
    return math.hypot(*(gradient @ axes / curvatures))


def _conjugate_gradient_length(objective: Objective, point: Array, gradient: Array, near: float) -> float:
    """The same for a convex loss, without its whole Hessian. The step only grows, so a long one is known early."""
    times = objective.loss.hessian_product(point)
    # A product's rounding errors are larger than an eigenvalue's.
    floor = 100 * _LEVEL * float(np.linalg.norm(times(np.random.RandomState(0).standard_normal((1, len(point))))))
    floor /= math.sqrt(len(point))
    step = np.zeros(len(point))
    residual = gradient
    direction = gradient
    for _product in range(_MOST_PRODUCTS):
        pushed = times(direction[None])[0] + floor * direction
        squared = residual @ residual
        share = squared / (direction @ pushed)
        step = step + share * direction
        residual = residual - share * pushed
        length = float(np.linalg.norm(step))
        if not length <= near or np.linalg.norm(residual) <= floor * (near - length):
            return length
        direction = residual + (residual @ residual) / squared * direction
    return math.inf


@np.errstate(all="ignore")
def _arrival(track: Track, history: History) -> int | None:
    """The step from which the run has stayed at a stationary point."""
    points = history.points
    near = NEAR * math.dist(points[0], points[-1]) + 1e-12 * math.hypot(*points[-1])
    is_moving = len(points) > 2 and math.dist(points[-2], points[-1]) > 2 * near
    if is_moving or not _newton_step_length(track.objective, points[-1], near) <= near:
        return None
    away = np.flatnonzero(np.hypot.reduce(np.abs(points - points[-1]), axis=1) > near)
    record = int(away[-1]) + 1 if len(away) else 0
    arrival = int(history.steps[record])
    if len(points) <= 2:
        return arrival
    first, before, loss = history.losses[[0, -2, -1]]
    # A run that was flung far has a generous `near`, so its loss must have settled too.
    if abs(loss - before) > 10 * NEAR * abs(loss - first) + 1e-12 * abs(loss):
        return None
    stay = len(points) - 1 - record
    if stay >= _BRIEF * len(points):
        return arrival
    # A late arrival may be passing through: thrown there by noise, or already gathering speed uphill.
    speeding_up = math.dist(points[-2], points[-1]) > math.dist(points[-3], points[-2])
    leaving = speeding_up and loss > before
    return arrival if stay and not leaving and not track.plan.perturbed else None
