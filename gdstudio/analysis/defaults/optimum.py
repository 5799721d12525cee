"""The lowest point of a loss of many parameters, where Newton's method can find one."""

from typing import NamedTuple

import numpy as np

from gdstudio.analysis.landscape.newton import Smooth, minimize, own_scales
from gdstudio.common.types import Array
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.cost import evaluations_within
from gdstudio.lesson.problem import Problem
from gdstudio.work.remembering import remember

_MOST_PARAMETERS = 100
# In rows of a usual model, for all guesses together.
_BUDGET = 60_000_000
_MOST_ITERATIONS = 80
_FEWEST_ITERATIONS = 12
_MOST_GUESSES = 16
# A minimum may curve down by this much, through rounding, once each parameter is scaled to its own curvature.
_LEVEL = 1e-6


class Optimum(NamedTuple):
    """A minimum."""

    point: Array
    loss: float


def optimum_of(problem: Problem, start: tuple[float, ...]) -> Optimum | None:
    """A model's best fit, or the minimum below a formula's start. None if none is found, or the loss has kinks."""
    has_layers = problem.network is not None and bool(problem.network.hidden)
    if has_layers or problem.size > _MOST_PARAMETERS or problem.l1 or problem.loss == "mae":
        return None
    given = None if problem.rows else start
    return remember(problem.objective, "optimum", given, lambda: _lowest(problem, start))


@np.errstate(all="ignore")
def _lowest(problem: Problem, start: tuple[float, ...]) -> Optimum | None:
    objective = problem.objective
    iterations = evaluations_within(objective.loss, _BUDGET) // problem.size
    if iterations < _FEWEST_ITERATIONS:
        return None
    if not problem.rows:
        guesses = [np.array(start)]
    elif problem.objective.linear_model:
        guesses = [np.zeros(problem.size)]
    else:
        guesses = _guesses(problem)[: max(1, iterations // _MOST_ITERATIONS)]
    found = [_descend(objective, guess, min(iterations, _MOST_ITERATIONS)) for guess in guesses]
    optima = [optimum for optimum in found if optimum]
    if not optima:
        return None
    # Among equals, such as a sine's aliases, take the plainest.
    least = min(optimum.loss for optimum in optima)
    equals = [optimum for optimum in optima if optimum.loss <= least + 1e-9 * abs(least)]
    return min(equals, key=lambda optimum: float(np.abs(optimum.point).sum()))


def _guesses(problem: Problem) -> list[Array]:
    """Each parameter may be about 1, or have the size of the target, of an input, or of its inverse. Best first."""
    features, targets = problem.prepared_data().training
    reach = float(np.abs(features).mean()) or 1.0
    sizes = [1.0, float(np.abs(targets).max()) or 1.0, reach, 1 / reach]
    stream = np.random.RandomState(0)
    shape = 20 * _MOST_GUESSES, problem.size
    signs = stream.choice([1, 1, -1], shape)
    points = signs * stream.choice(sizes, shape) * np.exp(stream.standard_normal(shape))
    losses = problem.objective.loss.thinned(200).at_points(points)
    return list(points[np.argsort(losses)[:_MOST_GUESSES]])


def _descend(objective: Objective, guess: Array, iterations: int) -> Optimum | None:
    smooth = Smooth(objective.slope_at, objective.hessian_at)
    point = minimize(smooth, np.zeros(objective.size), guess, iterations)
    if point is None or not _curves_up(objective.hessian_at(point)):
        return None
    return Optimum(point, float(objective.slope_at(point)[0]))


def _curves_up(hessian: Array) -> bool:
    """Newton's method also settles at a saddle."""
    curvatures = np.linalg.eigvalsh(np.nan_to_num(hessian / own_scales(hessian)))
    return bool(curvatures[0] > -_LEVEL)
