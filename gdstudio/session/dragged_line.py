"""The edit that dragging a model's line makes."""

import math

import numpy as np

from gdstudio.common.types import Array
from gdstudio.engine.problems.predictor import Predictor
from gdstudio.lesson.model import Scene
from gdstudio.lesson.run_checks import defined_at

_NUDGE = 1e-4
_CORRECTIONS = 8
_DIGITS = 3


def with_line_through(scene: Scene, predictor: Predictor, x: float, y: float, pivot: float) -> Scene | None:
    """The start whose line passes through (x, y), and keeps its height at `pivot` if it has the freedom to.

    None if there is no such start nearby.
    """
    start = np.array(scene.start, float)
    places = np.array([x, pivot][: len(start)])
    heights = predictor.values(start[None], places)[0].copy()
    heights[0] = y
    with np.errstate(all="ignore"):
        found = _through(predictor, start, places, heights)
    if found is None:
        return None
    shortened = tuple(float(f"{value:.{_DIGITS + _shared_digits(predictor)}g}") for value in found)
    return scene.but(start=shortened) if defined_at(scene.problem, shortened) else None


def _through(predictor: Predictor, point: Array, places: Array, heights: Array) -> Array | None:
    """By Newton's method, which needs one correction where the model is linear in its parameters."""
    for __ in range(_CORRECTIONS):
        values = predictor.values(np.vstack([point, point + _NUDGE * np.eye(len(point))]), places)
        if not np.isfinite(values).all():
            return None
        if np.allclose(values[0], heights, rtol=1e-7, atol=1e-9):
            return point
        slopes = (values[1:] - values[0]).T / _NUDGE
        point = point + np.linalg.lstsq(slopes, heights - values[0])[0]
    return None


def _shared_digits(predictor: Predictor) -> int:
    """Data far from the origin, such as years, needs as many more digits as all its values have in common."""
    columns = predictor.dataset.x[:, 0], predictor.dataset.y
    ratios = [np.abs(column).max() / np.ptp(column) for column in columns if np.ptp(column)]
    return round(math.log10(max([1, *ratios])))
