"""The loss sampled on a grid, and the contour levels that suit it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdstudio.analysis.landscape import Landscape
from gdstudio.engine.fields import Field
from gdstudio.formula.functions import Array
from gdstudio.lesson.view import Span
from gdstudio.progress import Progress, Work

Ranges = tuple[Span, Span]

_LEVELS = 13
_QUICK_WORK = 800_000  # cells × rows that fit in a frame
_SLICE_WORK = 2_000_000
_FULL_WORK = 1_500_000_000
_TALLEST = 1e300


@dataclass(frozen=True, eq=False)
class Relief:
    x: Array
    y: Array
    # [row of y, column of x]; NaN where the loss is not defined.
    z: Array


def _heights(field: Field, x: Array, y: Array) -> Array:
    return np.clip(field.values(x, y[:, None]), -_TALLEST, _TALLEST)


def _grid(ranges: Ranges, cells: tuple[int, int]) -> tuple[Array, Array]:
    return np.linspace(*ranges[0], cells[0]), np.linspace(*ranges[1], cells[1])


def _affordable(cells: tuple[int, int], cost: int, work: float) -> tuple[int, int]:
    """Fewer cells, so that they take about `work`. A curve has a single row of them."""
    share = min(1.0, work / (cells[0] * cells[1] * cost))
    if cells[1] == 1:
        return max(32, int(cells[0] * share)), 1
    return max(16, int(cells[0] * math.sqrt(share))), max(16, int(cells[1] * math.sqrt(share)))


@lru_cache(maxsize=4)
def quick_relief(field: Field, ranges: Ranges, cells: tuple[int, int]) -> Relief:
    """Ready within a frame: on a large table, from a sample of its rows."""
    field = field.thinned(400)
    x, y = _grid(ranges, _affordable(cells, field.cost, _QUICK_WORK))
    return Relief(x, y, _heights(field, x, y))


def refined_relief(field: Field, ranges: Ranges, cells: tuple[int, int]) -> Work[Relief]:
    """From all rows. Where that is slow, a coarser grid comes first."""
    stages = sorted({_affordable(cells, field.cost, work) for work in (_FULL_WORK / 10, _FULL_WORK)})
    total, done = sum(across * down for across, down in stages), 0
    for stage in stages:
        x, y = _grid(ranges, stage)
        across, down = (values.ravel() for values in np.meshgrid(x, y))
        z, size = np.empty(len(across)), min(32_768, max(16, _SLICE_WORK // field.cost))
        for first in range(0, len(z), size):
            part = slice(first, first + size)
            z[part] = field.values(across[part], down[part])
            yield Progress((done + first) / total)
        done += len(z)
        yield Progress(done / total, Relief(x, y, np.clip(z, -_TALLEST, _TALLEST).reshape(len(y), len(x))))


@lru_cache(maxsize=4)
def _sorted_heights(field: Field, landscape: Landscape, ranges: Ranges) -> Array:
    z = quick_relief(field, ranges, (48, 48)).z
    (x0, x1), (y0, y1) = ranges
    wells = [minimum.loss for minimum in landscape.minima if x0 <= minimum.x <= x1 and y0 <= minimum.y <= y1]
    return np.sort(np.append(z[np.abs(z) < _TALLEST], wells))


def _spread_levels(heights: Array) -> list[float]:
    """Rings about evenly spaced on the ground, yet with some in a well that is deep and narrow."""
    top = heights[int(0.99 * (len(heights) - 1))] if len(heights) else 0
    if not len(heights) or not top - heights[0] > max(1e-13 * abs(top), 1e-290):
        return []
    rank = 0.72 * np.sqrt(np.linspace(0, 1, len(heights))) + 0.28 * (np.minimum(heights, top) - heights[0]) / (
        top - heights[0]
    )
    exact = np.unique(np.interp(np.linspace(0, 1, _LEVELS + 2)[:-1], rank, heights))
    gaps = np.diff(exact)
    return sorted({round(float(z), -math.floor(math.log10(gap * 0.8))) for z, gap in zip(exact[1:], gaps, strict=True)})


@lru_cache(maxsize=4)
def contour_levels(
    field: Field, landscape: Landscape, ranges: Ranges, given: tuple[float, ...] | None, home: Ranges | None = None
) -> list[float]:
    """The levels of the view before zooming, `home`, for as long as they describe what is seen in `ranges`."""
    home = home or landscape.ranges
    levels = sorted(set(given)) if given else _spread_levels(_sorted_heights(field, landscape, home))
    if ranges == home or not len(heights := _sorted_heights(field, landscape, ranges)):
        return levels
    crossing = sum(heights[0] < level < heights[-1] for level in levels)
    describes = levels and crossing >= min(5, len(levels)) and heights[len(heights) // 4] < levels[-1]
    return levels if describes else _spread_levels(heights)
