"""Where a run stands, and how one update took it there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdstudio.common.types import Numbers
from gdstudio.engine.run.lanes import Lanes


class Position(NamedTuple):
    """Where a run stands after `t` updates. It is never changed, so keeping one makes a checkpoint."""

    t: int
    # The point's lanes, and then the optimizer's.
    state: tuple[Numbers, ...]
    # The loss on all rows and its gradient, as far as the run needs them.
    loss: Numbers
    gradient: Lanes
    # What a schedule with feedback remembers.
    memory: object = None

    @classmethod
    def stacked(cls, positions: Sequence["Position"]) -> "Position":
        """Networks' runs at one step, as the rows of one lane."""
        if len(positions) == 1:
            return positions[0]
        states = zip(*(position.state for position in positions), strict=True)
        gradients = zip(*(position.gradient for position in positions), strict=True)
        losses = np.vstack([position.loss for position in positions])
        return cls(positions[0].t, tuple(map(np.vstack, states)), losses, tuple(map(np.vstack, gradients)))

    def of_run(self, run: int) -> "Position":
        """Copied out, so that a checkpoint does not keep its partners' rows alive."""

        def row(value: Numbers) -> Numbers:
            return value[min(run, len(value) - 1), None].copy() if np.ndim(value) == 2 else value

        state = tuple(map(row, self.state))
        return Position(self.t, state, row(self.loss), tuple(map(row, self.gradient)), self.memory)


class Course(NamedTuple):
    """What was decided for an update."""

    # The one that was used, warm-up included.
    rate: Numbers
    # As it was taken.
    gradient: Lanes
    # What the equations call g, and then what they call H if they use it.
    direction: Lanes
    curvature: Lanes
    # The rates that a line search tried.
    trials: Sequence[Numbers]


class Update(NamedTuple):
    """What one update was given and what it made."""

    t: int
    course: Course
    # As the schedule set it, if it cycles the momentum.
    momentum: Numbers
    # The states.
    before: tuple[Numbers, ...]
    after: tuple[Numbers, ...]

    @property
    def arguments(self) -> tuple[Numbers, ...]:
        """Of the compiled rule."""
        course = self.course
        return (course.rate, self.t + 1, self.momentum, *course.direction, *course.curvature, *self.before)
