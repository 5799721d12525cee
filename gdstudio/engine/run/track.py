"""One run's history, computed on demand and kept."""

import copy
import math
import time
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.network import size_buffer_for
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.cost import step_seconds
from gdstudio.engine.run.descent import Descent
from gdstudio.engine.run.history import History
from gdstudio.engine.run.plan import Plan
from gdstudio.engine.run.position import Position, Update
from gdstudio.engine.run.recorder import LOSSES, Recorder
from gdstudio.engine.run.stretch import Stretch, leading, stretch_alone, stretches_side_by_side
from gdstudio.work.remembering import remember

T = TypeVar("T")

# Why a run has no further point: a number grew too large, it left the loss's domain, its schedule has no value, or
# its line search was given a direction that leads uphill.
Ending = Literal["overflow", "domain", "schedule", "uphill"]

_ADVANCE_SECONDS = 0.003
_CHECKPOINTS = 2000
# A network's checkpoint is several times the size of a record. It has as many as hold this many points' numbers.
_NETWORK_CHECKPOINT_NUMBERS = 100_000
_FEWEST_CHECKPOINTS = 16


class Track:
    """A run that is stepped a little at a time, with checkpoints from which any update can be replayed."""

    def __init__(self, objective: Objective, plan: Plan) -> None:
        self.objective = objective
        self.plan = plan
        # The updates made so far. The last point is finite, unless the start itself is outside the loss's domain.
        self.last = 0
        self.ending: Ending | None = None
        self._descent = Descent(objective, plan)
        self.position = self._descent.first_position()
        self._checkpoints = [self.position]
        self._replayed = self.position
        # The nearest known position at or before the latest record.
        self._before_record = self.position
        # A network's seconds for an update, as last measured.
        self._pace = math.inf
        start = self._point_of(self.position.state)
        measures = self._measures(start[None], np.reshape(self.position.loss, 1))
        self._recorder = Recorder(start, measures)
        self._history: History | None = None
        if not np.isfinite(np.append(measures[LOSSES], self.position.loss)).all():
            self.ending = self._fault_between(start, start)

    def fork(self) -> "Track":
        """A twin for another thread to advance."""
        twin = copy.copy(self)
        twin._descent = copy.copy(self._descent)
        twin._recorder = copy.copy(self._recorder)
        twin._checkpoints = list(self._checkpoints)
        return twin

    def history(self, steps: int) -> History:
        """Up to that step, or as far as is known."""
        self._history = history = self._history or self._recorder.history()
        return history if history.last_step <= steps else history.until(steps)

    def remembered(self, topic: Hashable, given: object, work_out: Callable[[], T]) -> T:
        """The latest answer on each topic stays with the track, so that editing one run costs nothing in the others.

        `given` is all that the answer depends on, besides the history.
        """
        return remember(self, topic, (given, self.last), work_out)

    def serves(self, steps: int) -> bool:
        """Whether its records suit a race of that length, which must end on one and have no odd one before."""
        every = self.plan.record_every
        recorded = self._recorder.history().last_step
        if steps > self.last:
            return recorded % every == 0 or self.ending is not None
        return steps == recorded or steps % every == 0

    def reached(self, steps: int) -> bool:
        return self.ending is not None or self.last >= steps

    @cached_property
    def stride(self) -> int:
        """The updates of one advance."""
        return max(1, round(_ADVANCE_SECONDS / step_seconds(self.objective, self.plan)))

    def advance(self, steps: int) -> None:
        """Compute a little further, towards `steps`."""
        if self.objective.vector:
            self.advance_with([], steps, steps, _ADVANCE_SECONDS)
            return
        count = min(self.stride, steps - self.last)
        self._take(stretch_alone(self._descent, self.position, count, self.plan.record_every, steps), steps)

    @np.errstate()  # which also restores numpy's buffer size
    def advance_with(self, partners: Sequence["Track"], steps: int, until: int, seconds: float) -> None:
        """Step a network's run and its partners for about that long, and no further than step `until`."""
        began = time.perf_counter()
        size_buffer_for(self.plan.batch or self.objective.rows)
        tracks = [self, *partners]
        count = min(max(1, int(seconds / self._pace)), until - self.last)
        descent = Descent(self.objective, self.plan, partners=[track.plan for track in partners])
        positions = [track.position for track in tracks]
        stretches = stretches_side_by_side(descent, positions, count, self.plan.record_every, steps)
        for track, stretch in zip(tracks, stretches, strict=True):
            track._take(stretch, steps)
        # The clock decides only where the work is cut, which changes no number.
        self._pace = (time.perf_counter() - began) / count

    def _take(self, stretch: Stretch, steps: int) -> None:
        """Add updates that were made from `position`, in a race of that many steps."""
        reached = self.last + stretch.finite
        met = int(stretch.steps.searchsorted(reached, side="right"))
        points = stretch.points[:met]
        measures = self._measures(points, stretch.losses[:met])
        sound = min(leading(np.isfinite(points)), leading(np.isfinite(measures[LOSSES])))
        measures = {name: series[:sound] for name, series in measures.items()}
        self._recorder.reserve(steps, steps // self.plan.record_every + 2)
        self._recorder.append(stretch.rates, stretch.steps[:sound], points[:sound], measures)
        self._history = None
        if sound:
            self._before_record = self.position
        if sound < met:
            self._end_before(int(stretch.steps[sound]))
        elif reached < stretch.end.t:
            self._end_before(reached + 1)
        else:
            self.last = reached
            self.position = stretch.end
            if self.last - self._checkpoints[-1].t >= self._checkpoint_gap(steps):
                self._checkpoints.append(self.position)

    def _checkpoint_gap(self, steps: int) -> int:
        if self.objective.vector:
            return steps // max(_FEWEST_CHECKPOINTS, _NETWORK_CHECKPOINT_NUMBERS // self.objective.size)
        return max(self.stride, self.last // _CHECKPOINTS)

    def _end_before(self, bad: int) -> None:
        """Step `bad` is not finite. Those since the latest record were not all measured, so search among them."""
        recorded = self._recorder.history().last_step
        good = recorded
        probe = bad - 1
        while good < probe:
            position = self._position_at(probe)
            point = self._point_of(position.state)[None]
            if np.isfinite(point).all() and np.isfinite(self.objective.recorded.at_points(point)).all():
                good = probe
                self._before_record = position
            else:
                bad = probe
            probe = (good + bad) // 2
        failed = self.update(good)
        point = self._point_of(failed.before)
        if good > recorded:
            self._recorder.append(np.empty(0), np.array([good]), point[None], self._measures(point[None], None))
        self.ending = self._cause(failed)
        self.last = good

    def _point_of(self, state: Sequence[Numbers]) -> Array:
        return np.array(state[: self.objective.lanes], float).ravel()

    def _measures(self, points: Array, losses: Array | None) -> dict[str, Array]:
        """`losses` are those that descent has met on its way."""
        objective = self.objective
        if not len(points):
            return dict.fromkeys([LOSSES, *objective.metrics], np.empty(0))
        if losses is None or objective.recorded is not objective.loss or not self._descent.knows_loss:
            losses = objective.recorded.at_points(points)
        return {LOSSES: losses} | {name: metric(points) for name, metric in objective.metrics.items()}

    def _cause(self, failed: Update) -> Ending:
        t = np.array([float(failed.t)])
        if not np.isfinite(self.plan.rates(self.plan.phase_at(failed.t), t)).all():
            return "schedule"
        if np.isnan(failed.course.rate).any() and np.isfinite(failed.course.direction).all():
            return "uphill"
        return self._fault_between(self._point_of(failed.before), self._point_of(failed.after))

    def _fault_between(self, good: Array, bad: Array) -> Ending:
        losses = {self.objective.loss, self.objective.recorded}
        sizes = np.abs(np.concatenate([good, bad, self._recorder.history().losses[-1:]]))
        huge = ((sizes > 1e100) & (sizes < math.inf)).any()
        overflowed = huge or any(loss.overflows(point) for loss in losses for point in (good, bad))
        leapt = np.isinf(bad).any() and np.isfinite(self.objective.slope_at(good)).all()
        return "overflow" if overflowed or leapt else "domain"

    def update(self, t: int) -> Update:
        """Update `t`, replayed from the nearest checkpoint."""
        self._replayed = position = self._position_at(t)
        latest = self._replay(position, 1).latest
        assert latest is not None
        return latest

    def replay_towards(self, t: int, seconds: float) -> int:
        """Go on for about that long, and return the step reached. Its update then takes no further replay."""
        deadline = time.perf_counter() + seconds
        position = self._nearest_before(t)
        while position.t < t and time.perf_counter() < deadline:
            position = self._replay(position, min(self.stride, t - position.t)).position
        self._replayed = position
        return position.t

    def _position_at(self, t: int) -> Position:
        nearest = self._nearest_before(t)
        return self._replay(nearest, t - nearest.t).position

    def _nearest_before(self, t: int) -> Position:
        checkpoint = self._checkpoints[bisect_right(self._checkpoints, t, key=lambda saved: saved.t) - 1]
        known = (checkpoint, self._replayed, self._before_record, self.position)
        return max((position for position in known if position.t <= t), key=lambda position: position.t)

    @np.errstate(all="ignore")
    def _replay(self, position: Position, count: int) -> Descent:
        descent = copy.copy(self._descent)
        for _numbers in descent.steps(position, count):
            pass
        return descent
