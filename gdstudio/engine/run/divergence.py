"""The one rule by which a run whose numbers are still finite has diverged: in a race, in a map's cell and in tuning."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.plan import Plan

# Running away: the loss has grown this many times its own starting size, or fallen this many.
RISE = 1e3
FALL = 1e9
# Also running away: at its highest, after this many rises in a row that are not slowing down.
RISES = 8


class Extremes(NamedTuple):
    """The lowest and the highest of some losses."""

    low: Numbers
    high: Numbers

    def furthest_from(self, loss: Numbers) -> Numbers:
        return np.maximum(self.high - loss, loss - self.low)


class Outline(NamedTuple):
    """All that the rule reads of a run's losses, so that many runs need keep no histories. Each has one value a run."""

    first: Numbers
    second: Numbers
    # Of the losses before `last_quarter_start`, and of those from it on.
    early: Extremes
    late: Extremes
    last_early: Numbers
    # The last RISES + 1 losses, or all if there are fewer, along the first axis.
    recent: Array

    @classmethod
    def of(cls, losses: Array) -> "Outline":
        """From one run's history, of at least two points."""
        split = last_quarter_start(len(losses))
        early, late = losses[:split], losses[split:]
        return cls(
            first=losses[0],
            second=losses[1],
            early=Extremes(early.min(), early.max()),
            late=Extremes(late.min(), late.max()),
            last_early=early[-1],
            recent=losses[-RISES - 1 :],
        )


def last_quarter_start(points: int) -> int:
    return points - max(1, points // 4)


def starting_size(first: Numbers, second: Numbers) -> Numbers:
    """What growth is measured in. The first change stands in where the first loss happens to be near zero."""
    return np.maximum(np.abs(first), np.abs(second - first))


def has_come_down(first: float, last: float) -> bool:
    """Enough to know that it is not running away, without an outline."""
    return -FALL * abs(first) <= last - first < 0


@np.errstate(all="ignore")
def running_away(outline: Outline, objective: Objective, plan: Plan) -> NDArray[np.bool_]:
    if len(outline.recent) < 3:
        return np.zeros(np.shape(outline.first), bool)
    # Elsewhere, a few quickening rises may be one hillside or a streak of bad luck.
    regular = np.logical_and(objective.loss.quadratic and not plan.batch, plan.noise == 0)
    return np.asarray(_climbs_ever_faster(outline, regular) | _is_far_gone(outline))


def _climbs_ever_faster(outline: Outline, regular: NDArray[np.bool_]) -> Numbers:
    last = outline.recent[-1]
    rises = np.diff(outline.recent, axis=0)
    quickening = (rises[0] > 0) & (rises[1:] > rises[:-1]).all(axis=0)
    at_highest = last >= np.maximum(outline.early.high, outline.late.high)
    well_above_start = last - outline.first > starting_size(outline.first, outline.second)
    long_climb = well_above_start & (len(rises) == RISES)
    return quickening & at_highest & (regular | long_climb)


def _is_far_gone(outline: Outline) -> Numbers:
    size = starting_size(outline.first, outline.second)
    change = outline.recent[-1] - outline.first
    far = (change > RISE * size) | (change < -FALL * size)
    late_reach = outline.late.furthest_from(outline.first)
    still_leaving = late_reach > outline.early.furthest_from(outline.first)
    stranded = np.abs(change) > np.maximum(late_reach, np.abs(outline.last_early - outline.first)) / 2
    return far & (still_leaving | stranded)
