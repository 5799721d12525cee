"""The loss on a grid: a likeness at once, and then that of all rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gdstudio.analysis.landscape.survey import Minimum
from gdstudio.common.types import Array
from gdstudio.engine.problems.fields import Field
from gdstudio.engine.problems.likeness import EXACT_ROWS, Ranges, faithful, likeness, sampling
from gdstudio.engine.problems.loss_function import Order
from gdstudio.figures.landscape.relief_infill import filling_in, halvable
from gdstudio.work.progress import Progress, Work, stage
from gdstudio.work.remembering import remembered

if TYPE_CHECKING:
    from gdstudio.figures.landscape.gradient_field import Slopes


# A picture that is drawn within a frame reads no more.
QUICK_ROWS = 400
TALLEST = 1e300

_QUICK_WORK = 800_000  # cells × rows that fit in a frame
_PROMPT_WORK = 150_000_000  # and in a second or two


class Grid(NamedTuple):
    """Evenly spaced points over a part of the surface."""

    ranges: Ranges
    # Across and down. A curve has a single row of them.
    cells: tuple[int, int]

    @property
    def axes(self) -> tuple[Array, Array]:
        return np.linspace(*self.ranges[0], self.cells[0]), np.linspace(*self.ranges[1], self.cells[1])

    def within(self, field: Field, work: float) -> "Grid":
        """With fewer cells, if these would take more than `work`."""
        across, down = self.cells
        work_per_cell = field.work if field.cost > 1 else 1
        share = min(1.0, work / (across * down * work_per_cell))
        if down == 1:
            return Grid(self.ranges, (max(32, int(across * share)), 1))
        side = math.sqrt(share)
        return Grid(self.ranges, (max(16, int(across * side)), max(16, int(down * side))))


@dataclass(frozen=True, eq=False)
class Relief:
    """The loss at each point of a grid."""

    x: Array
    y: Array
    # [row of y, column of x]; NaN where the loss is not defined.
    z: Array

    def minimum_losses(self, minima: Sequence[Minimum]) -> list[float]:
        """Of the minima within the grid, whose points may well miss a narrow one."""
        x = self.x
        y = self.y
        return [minimum.loss for minimum in minima if x[0] <= minimum.x <= x[-1] and y[0] <= minimum.y <= y[-1]]


@dataclass(frozen=True, eq=False)
class Survey:
    """All that a view shows of the whole table."""

    relief: Relief
    # Coarse ones, which levels and scales are chosen from.
    outlines: Mapping[Grid, Relief]
    # For the layers, where the table is too large to work them out while painting.
    slopes: "Slopes | None" = None
    # False for a section's ground of which a finer one is to come.
    final: bool = True


def relief_of(ranges: Ranges, z: Array) -> Relief:
    down, across = z.shape
    return Relief(*Grid(ranges, (across, down)).axes, np.clip(z, -TALLEST, TALLEST))


@remembered(keep=8)
def quick_relief(field: Field, grid: Grid) -> Relief:
    """Ready within a frame: on a large table, from a likeness of it."""
    field = likeness(field, grid.ranges, QUICK_ROWS)
    x, y = grid.within(field, _QUICK_WORK).axes
    return relief_of(grid.ranges, field.values(x, y[:, None]))


def _measuring(field: Field, grid: Grid) -> Work[Relief]:
    x, y = np.meshgrid(*grid.axes)
    z = yield from stage(sampling(field, Order.VALUE, x.ravel(), y.ravel()), 0, 1)
    yield Progress(1.0, relief_of(grid.ranges, z.reshape(x.shape)))


def _refining(field: Field, grid: Grid, table_rows: int) -> Work[Relief]:
    """Where it is slow, coarser grids come first."""
    coarse = grid.within(field, _PROMPT_WORK)
    if coarse == grid:
        yield from _measuring(field, grid)
    elif table_rows > EXACT_ROWS and grid.cells[1] > 1:
        across, down = map(halvable, grid.cells)
        for report in filling_in(partial(sampling, field, Order.VALUE), *Grid(grid.ranges, (across, down)).axes):
            yield Progress(report.done, None if report.result is None else relief_of(grid.ranges, report.result))
    else:
        share = math.prod(coarse.cells) / (math.prod(coarse.cells) + math.prod(grid.cells))
        relief = yield from stage(_measuring(field, coarse), 0, share)
        yield Progress(share, relief)
        relief = yield from stage(_measuring(field, grid), share, 1)
        yield Progress(1.0, relief)


def surveying(field: Field, grid: Grid, outlines: Sequence[Grid]) -> Work[Survey]:
    stand_ins: dict[Ranges, Field] = {}
    for ranges in {each.ranges for each in (grid, *outlines)}:
        stand_ins[ranges] = yield from stage(faithful(field, ranges), 0, 0)
    measured: dict[Grid, Relief] = {}
    for outline in set(outlines):
        measured[outline] = yield from stage(_measuring(stand_ins[outline.ranges], outline), 0, 0)
    for report in _refining(stand_ins[grid.ranges], grid, field.cost):
        yield Progress(report.done, Survey(report.result, measured) if report.result else None)
