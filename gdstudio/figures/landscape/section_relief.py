"""The ground of a section through a loss that reads a table: a sketch at once, and then ever finer grids.

Such a loss is never negative, and a classifier's falls by many powers of ten, so it is its logarithm that is
interpolated.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdstudio.common.types import Array
from gdstudio.engine.problems.fields import Field
from gdstudio.engine.problems.likeness import Ranges, sampling
from gdstudio.engine.problems.loss_function import Order
from gdstudio.figures.landscape.levels import LEVEL_CELLS
from gdstudio.figures.landscape.relief import Grid, Relief, Survey, relief_of
from gdstudio.figures.landscape.relief_infill import filling_in, halvable, halved
from gdstudio.work.progress import Progress, Work, stage
from gdstudio.work.remembering import remembered

# The points along a side, and the work at each in rows of a usual model: for one frame, and for a moment.
_FIRST_SKETCH = 7, 2000
_SECOND_SKETCH = 25, 10_000
# Along a side, for contour lines without corners.
_SKETCHED_POINTS = 49
_SMOOTH_POINTS = 145
_LEAST_LOSS = 1e-300


@np.errstate(all="ignore")
def _logarithms(losses: Array) -> Array:
    return np.log(np.maximum(losses, _LEAST_LOSS))


@np.errstate(all="ignore")
def _smooth_relief(ranges: Ranges, logarithms: Array, points: int) -> Relief:
    while max(logarithms.shape) < points:
        logarithms = halved(logarithms)
    return relief_of(ranges, np.exp(logarithms))


def _measuring(field: Field, x: Array, y: Array) -> Work[Array]:
    losses = yield from stage(sampling(field, Order.VALUE, x, y), 0, 1)
    yield Progress(1.0, _logarithms(losses))


def _sketch(field: Field, ranges: Ranges, points: int, work: int) -> Relief:
    x, y = Grid(ranges, (points, points)).axes
    sample = field.thinned(field.rows_within(work))
    return _smooth_relief(ranges, _logarithms(sample.values(x, y[:, None])), _SKETCHED_POINTS)


@remembered(keep=4)
def sketched_relief(field: Field, ranges: Ranges) -> Relief:
    """Ready within a frame: from a few points, on a sample of the rows."""
    return _sketch(field, ranges, *_FIRST_SKETCH)


@remembered(keep=2)
def thinned_relief(relief: Relief, points: int) -> Relief:
    """About that many of its points along each side."""
    rows, columns = (np.linspace(0, size - 1, points).round().astype(int) for size in relief.z.shape)
    return Relief(relief.x[columns], relief.y[rows], relief.z[np.ix_(rows, columns)])


def surveying_section(field: Field, grid: Grid, outlines: Sequence[Grid]) -> Work[Survey]:
    """A better sketch, and then all rows. The ground in view is its own outline, which spares measuring another."""

    def survey(relief: Relief, *, final: bool) -> Survey:
        outline = thinned_relief(relief, LEVEL_CELLS[0])
        return Survey(relief, dict.fromkeys(outlines, outline), final=final)

    yield Progress(0.0, survey(_sketch(field, grid.ranges, *_SECOND_SKETCH), final=False))
    across, down = map(halvable, grid.cells)
    for report in filling_in(partial(_measuring, field), *Grid(grid.ranges, (across, down)).axes):
        logarithms = report.result
        if logarithms is None or min(logarithms.shape) < _SECOND_SKETCH[0]:
            yield Progress(report.done)
        else:
            relief = _smooth_relief(grid.ranges, logarithms, _SMOOTH_POINTS)
            yield Progress(report.done, survey(relief, final=logarithms.shape == (down, across)))
