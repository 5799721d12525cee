"""The local minima of a loss in a region. Work is counted in evaluations, so the answer never depends on the clock."""

import math

import numpy as np

from gdstudio.analysis.landscape.search import Minimum, Search
from gdstudio.analysis.landscape.stability import Vector
from gdstudio.common.types import Span
from gdstudio.engine.problems.fields import Field
from gdstudio.engine.problems.likeness import least_likeness, likeness
from gdstudio.engine.run.cost import evaluations_within

MAX_MINIMA = 24

_SEARCHED_ROWS = 1000
_MARGIN = 0.5  # a minimum this many widths outside the region still counts
_SAME = 1e-4  # of the region's size
_QUICK = 200  # evaluations for a search that runs during a drag
_SEARCH = 1200  # evaluations, at least, for a whole search
_NEWTON = 40  # evaluations for the last digits of a smooth minimum
_SEARCH_COST = 1_600_000  # evaluations × rows
_THOROUGH = 5
_POLISHED_ROWS = 1_000_000  # shared among the minima
_KINK_COST = 40_000_000  # evaluations × rows


def budget_for(field: Field) -> int:
    """The evaluations that take a few milliseconds, or some tens of them on a large table."""
    return 6000 if field.cost == 1 else max(16, evaluations_within(field, _SEARCH_COST))


def find_minima(
    field: Field, dimensions: int, ranges: tuple[Span, Span], *, thorough: bool = False
) -> tuple[Minimum, ...]:
    """The lowest are found first. A `thorough` search of a fit goes on for longer, to list the others too."""
    scale = ranges[0][1] - ranges[0][0], ranges[1][1] - ranges[1][0]
    rough = least_likeness(field, ranges)
    searched = rough if rough.work > _SEARCHED_ROWS else likeness(field, ranges, _SEARCHED_ROWS)
    budget = budget_for(searched)
    if thorough and searched.cost > 1:
        budget *= _THOROUGH
    search = Search(searched, dimensions, scale, max(budget, _SEARCH))
    found: list[tuple[Minimum, bool]] = []
    visited: list[Minimum] = []
    valleys: list[Minimum] = []
    for seed in _seeds(rough, dimensions, ranges):
        if search.budget <= 0:
            break
        point, smooth = search.descend(*seed, reach=0.25)
        if thorough and not smooth and search.budget <= 0:
            # The budget ended on the way down, and a point near the end of a kink would pass for a minimum.
            point, smooth = Search(searched, dimensions, scale, _SEARCH).descend(point.x, point.y, reach=0.25)
        inside = all(
            low - _MARGIN * (high - low) <= value <= high + _MARGIN * (high - low)
            for value, (low, high) in zip(point[:dimensions], ranges, strict=False)
        )
        if not inside or point.loss == math.inf or any(search.distance(point, old) < _SAME for old in visited):
            continue
        visited.append(point)
        shape = search.shape(point, smooth)
        # One point stands for a whole level valley.
        if shape == "point" or (shape == "valley" and not any(_as_low(search, point, old) for old in valleys)):
            found.append((point, smooth))
            if shape == "valley":
                valleys.append(point)
    found.sort(key=lambda pair: pair[0].loss)
    minima = [point for point, __ in found]
    if found and searched is not field:
        minima = _on_all_rows(field, dimensions, scale, found[:MAX_MINIMA])
    return tuple(sorted(minima, key=lambda point: point.loss)[:MAX_MINIMA])


def minimum_below(field: Field, dimensions: int, scale: Vector, x: float, y: float) -> Minimum | None:
    """The minimum downhill from a point, if a short search finds one."""
    search = Search(field, dimensions, scale, _QUICK)
    point, smooth = search.newton(search.at(x, y), reach=0.05)
    if not smooth and point.loss < math.inf:
        # A large simplex would drift along a level floor, away from its nearest part.
        point = search.simplex(point, _SAME)
    return point if point.loss < math.inf and search.shape(point, smooth) else None


def _as_low(search: Search, a: Minimum, b: Minimum) -> bool:
    beside = search.at(a.x + search.scale[0] / 100, a.y + search.scale[1] / 137).loss
    return abs(a.loss - b.loss) <= 1e-9 * abs(beside - a.loss) + 1e-14 * abs(a.loss)


def _on_all_rows(field: Field, dimensions: int, scale: Vector, found: list[tuple[Minimum, bool]]) -> list[Minimum]:
    """A likeness's minima, moved to those of the whole table. Where that is too slow, a large summary serves."""
    field = field.summary(field.rows_within(_POLISHED_ROWS // len(found)))
    at_a_kink = min(max(evaluations_within(field, _KINK_COST // len(found)), _NEWTON), _SEARCH)
    minima: list[Minimum] = []
    for point, smooth in found:
        search = Search(field, dimensions, scale, _NEWTON if smooth else at_a_kink)
        point = search.descend(point.x, point.y, reach=0.25)[0]
        if point.loss < math.inf and all(search.distance(point, old) >= _SAME for old in minima):
            minima.append(point)
    return minima


def _seeds(field: Field, dimensions: int, ranges: tuple[Span, Span]) -> list[Vector]:
    """The hollows of a grid, lowest first."""
    count = (97 if field.cost == 1 else 41) if dimensions == 2 else 1025
    xs = np.linspace(*ranges[0], count)
    ys = np.linspace(*ranges[1], count) if dimensions == 2 else np.zeros(1)
    if field.quadratic:
        return [(float(xs.mean()), float(ys.mean()))]
    losses = field.values(xs, ys[:, None])
    losses[~np.isfinite(losses)] = np.inf
    padded = np.pad(losses, 1, mode="edge")
    around = np.array([padded[i : i + len(ys), j : j + count] for i in range(3) for j in range(3)])
    rows, columns = np.nonzero((losses == around.min(axis=0)) & (losses < around.max(axis=0)))
    lowest = np.argsort(losses[rows, columns], kind="stable")[: 2 * MAX_MINIMA]
    return list(zip(xs[columns[lowest]].tolist(), ys[rows[lowest]].tolist(), strict=True))
