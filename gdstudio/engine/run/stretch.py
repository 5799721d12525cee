"""Some updates of a run, made in one go: by a typed problem's run alone, or by networks' runs side by side."""

from collections.abc import Sequence
from itertools import starmap
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array
from gdstudio.engine.run.descent import Descent
from gdstudio.engine.run.position import Position


class Stretch(NamedTuple):
    """The updates that one run has just made."""

    rates: Array
    # How many of them were made before the first number that is known not to be finite.
    finite: int
    # The steps to record, with their points and the losses that descent met there.
    steps: NDArray[np.int64]
    points: Array
    losses: Array
    end: Position


def is_recorded(steps: NDArray[np.int64], every: int, last: int) -> NDArray[np.bool_]:
    return np.asarray((steps % every == 0) | (steps == last))


def leading(flags: NDArray[np.bool_]) -> int:
    """How many rows come before the first one with a false entry."""
    return len(flags) if flags.all() else int(np.nonzero(~flags)[0][0])


def stretch_alone(descent: Descent, position: Position, count: int, every: int, last: int) -> Stretch:
    """`count` updates of a run that records at multiples of `every` and at `last`."""
    # Packing is quicker than `np.fromiter`.
    packed = starmap(Struct(f"{descent.lanes + 2}d").pack, descent.steps(position, count))
    block = np.frombuffer(b"".join(packed)).reshape(count, -1)
    steps = np.arange(position.t + 1, position.t + count + 1)
    chosen = slice(None) if every == 1 else is_recorded(steps, every, last)
    finite = leading(np.isfinite(block))
    return Stretch(block[:, -1], finite, steps[chosen], block[chosen, :-2], block[chosen, -2], descent.position)


@np.errstate(all="ignore")
def stretches_side_by_side(
    descent: Descent, positions: Sequence[Position], count: int, every: int, last: int
) -> list[Stretch]:
    """The same for networks' runs at one step, which share numpy's overhead. Only the points to record are kept."""
    start = Position.stacked(positions)
    steps = np.arange(start.t + 1, start.t + count + 1)
    chosen = is_recorded(steps, every, last)
    runs, size = start.state[0].shape
    points = np.empty((runs, chosen.sum(), size))
    losses = np.empty((count, runs, 1))
    rates = np.empty((count, runs, 1))
    records = 0
    for index, (lane, loss, rate) in enumerate(descent.steps(start, count)):
        losses[index] = loss
        rates[index] = rate
        if chosen[index]:
            points[:, records] = lane
            records += 1
    finite = np.isfinite(losses) & np.isfinite(rates)
    return [
        Stretch(
            rates=rates[:, run, 0],
            finite=leading(finite[:, run]),
            steps=steps[chosen],
            points=points[run],
            losses=losses[chosen, run, 0],
            end=descent.position.of_run(run),
        )
        for run in range(runs)
    ]
