"""Newton's method to the last digit, for any number of parameters, with an L1 penalty's kinks met exactly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdstudio.common.types import Array
from gdstudio.work.progress import stop_if_cancelled

# Too few to mistake for a minimum the endless tail of a log loss whose classes can be told apart.
_ITERATIONS = 24
_HALVINGS = 30
_SETTLED = 1e-12  # of the loss, as the fall that a step promises
_FLAT = 1e-13  # of the highest curvature, once each parameter is scaled to its own


class Smooth(NamedTuple):
    """A loss without its L1 penalty."""

    # The loss, and then its gradient.
    slope_at: Callable[[Array], Array]
    hessian_at: Callable[[Array], Array]


@np.errstate(all="ignore")
def minimize(smooth: Smooth, l1: Array, point: Array, iterations: int = _ITERATIONS) -> Array | None:
    """The minimum of the loss + Σ l1·|θ| that is downhill from `point`; None if the search does not settle."""

    def total(point: Array) -> float:
        return float(smooth.slope_at(point)[0] + l1 @ np.abs(point))

    first = total(point)
    loss = first
    for _iteration in range(iterations):
        stop_if_cancelled()
        gradient = smooth.slope_at(point)[1:]
        hessian = smooth.hessian_at(point)
        if not (np.isfinite(gradient).all() and np.isfinite(hessian).all() and hessian.any()):
            return None
        goal = _bottom_of_bowl(_curved_up(hessian), gradient, l1, point)
        step = goal - point
        promised = l1 @ (np.abs(point) - np.abs(goal)) - gradient @ step
        if promised <= _SETTLED * (abs(loss) + _SETTLED * abs(first)):
            return goal
        for _halving in range(_HALVINGS):
            if (lower := total(point + step)) < loss:
                break
            step = step / 2
        else:
            is_rounding = promised <= _SETTLED * abs(first)
            return point if is_rounding else None
        point = point + step
        loss = lower
    return None


def own_scales(hessian: Array) -> Array:
    """Dividing by these takes the parameters' units out of the Hessian."""
    diagonal = np.abs(np.diagonal(hessian))
    scales = np.sqrt(np.where(diagonal > 0, diagonal, np.abs(hessian).max()))
    return np.outer(scales, scales)


def _curved_up(hessian: Array) -> Array:
    """With every curvature made positive."""
    scaling = own_scales(hessian)
    curvatures, axes = np.linalg.eigh(hessian / scaling)
    curvatures = np.abs(curvatures)
    curvatures = np.maximum(curvatures, _FLAT * curvatures.max())
    return np.asarray((axes * curvatures) @ axes.T * scaling)


def _bottom_of_bowl(hessian: Array, gradient: Array, l1: Array, centre: Array) -> Array:
    """Of a quadratic about `centre`, plus the penalty: by finding which parameters are zero, and the others' signs."""
    point = centre.copy()
    signs = np.sign(point)
    for _change in range(20 * len(point)):
        free = (signs != 0) | (l1 == 0)
        slopes = gradient + hessian @ (point - centre) + l1 * signs
        step = np.zeros(len(point))
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], slopes[free])
        crossing = (l1 > 0) & (signs * (point + step) < 0)
        if crossing.any():
            shares = np.where(crossing, -point / step, np.inf)
            first = shares.argmin()
            point += shares[first] * step
            point[first] = 0
            signs[first] = 0
            continue
        point += step
        slopes = gradient + hessian @ (point - centre)
        # A parameter leaves zero only if the loss pulls harder than the penalty holds.
        surplus = np.where(free, 0, np.abs(slopes) - l1 * (1 + 1e-12))
        if surplus.max() <= 0:
            break
        freed = surplus.argmax()
        signs[freed] = -np.sign(slopes[freed])
    return point
