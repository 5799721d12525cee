"""Why a run ended as it did, in plain words. docs/analysis.md gives each rule in numbers."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdstudio.analysis.landscape import Landscape, Minimum
from gdstudio.analysis.stability import curvature_at, stability_limit
from gdstudio.engine.fields import Order
from gdstudio.engine.race import Race
from gdstudio.engine.status import NEAR
from gdstudio.engine.track import LOSS, RATE, X, Y
from gdstudio.formula.functions import Array
from gdstudio.i18n import _

Kind = Literal[
    "converged",
    "local_minimum",
    "saddle",
    "maximum",
    "stationary",
    "flat",
    "near_minimum",
    "descending",
    "rising",
    "oscillating",
    "stalled",
    "noise_floor",
    "diverged",
    "undefined",
]

_DECAYED = 0.05  # of the run's highest rate
_CRAWL = 0.02  # of the way that is left, covered in the last quarter of the run
_FLAT = 1e-4  # of the view's range of losses, across the view at this slope
_LOCAL_CHECKS = 12


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    summary: str
    reason: str


@np.errstate(all="ignore")
def verdict(race: Race, run: int, landscape: Landscape) -> Verdict:
    status, step = race.outcome(run)
    judge = _Judge(race, run, landscape)
    if status == "diverged":
        return Verdict("diverged", _("diverged at step {step}").format(step=step), judge.why_diverged(step))
    if status == "undefined":
        return Verdict("undefined", _("undefined after step {step}").format(step=step), judge.why_undefined())
    return judge.at_rest(step) if status == "converged" else judge.under_way()


def _number(value: float) -> str:
    return f"{value:.5g}".replace("-", "−")


def _median(values: Array) -> float:
    thinned = np.sort(values[:: 1 + 2 * (len(values) // 2000)])
    return float(thinned[len(thinned) // 2])


class _Judge:
    def __init__(self, race: Race, run: int, landscape: Landscape) -> None:
        self.objective, self.plan, self.landscape = race.objective, race.tracks[run].plan, landscape
        self.table = race.table(run)
        self.losses, self.rates = self.table[LOSS], self.table[RATE, :-1]
        self.x, self.y, self.loss = self.table[:RATE, -1].tolist()
        # The last quarter of the run, and at least four steps of it.
        self.tail = self.table[:, -max(5, len(self.losses) // 4 + 1) :]
        self.widths = [high - low for low, high in landscape.ranges]
        self.travelled = math.hypot(self.x - self.plan.start[0], self.y - self.plan.start[1])
        # With `report`, the landscape's minima are not those of the loss that descent follows.
        same = self.objective.shown is self.objective.descent
        self.nearest = min(landscape.minima, key=self._distance, default=None)
        self.comparable = same or self.objective.shown.quadratic == self.objective.descent.quadratic is True

    def _distance(self, point: Minimum) -> float:
        return math.hypot(point.x - self.x, point.y - self.y)

    def _excess(self) -> float:
        """How far the final loss is above the lowest; without a minimum, how far it is from the start's."""
        return abs(
            float(self.loss) - (float(self.losses[0]) if self.landscape.lowest is None else self.landscape.lowest)
        )

    def why_diverged(self, step: int) -> str:
        if self.loss < self.losses[0]:
            if self.loss < 0 and len(self.losses) > 2 and self.loss == self.losses.min():
                return _("The loss fell to {loss} with no bottom in sight.").format(loss=_number(self.loss))
            return _("The numbers grew too large to compute with.")
        limit = stability_limit(self.objective, self.plan, *self.plan.start)
        if limit and limit.exact:
            over = self.rates > limit.rate
            if over.any():
                # The stretch above the limit in which the loss left, or else the first one.
                last = min(step, len(over)) - 1
                below = np.flatnonzero(~over[: last + 1])
                first = int(below[-1]) + 1 if over[last] and len(below) else int(over.argmax())
                words = _("The rate, {rate}, passed the stability limit of {limit} at step {step}.")
                if not first:
                    words = _("The rate, {rate}, was above the stability limit of {limit} from the start.")
                return words.format(rate=_number(self.rates[first]), limit=_number(limit.rate), step=first)
        elif not self.plan.batch:
            for t in range(max(0, step - _LOCAL_CHECKS), min(step + 1, len(self.rates))):
                limit = stability_limit(self.objective, self.plan, *self.table[:LOSS, t])
                if limit and self.rates[t] > limit.rate:
                    words = _("At step {step} the rate, {rate}, was above the local stability limit of {limit}.")
                    return words.format(rate=_number(self.rates[t]), limit=_number(limit.rate), step=t)
        if len(self.losses) == 1:
            return _("The numbers grew too large to compute with.")
        return _("The loss grew from {first} to {last}.").format(first=_number(self.losses[0]), last=_number(self.loss))

    def why_undefined(self) -> str:
        curvature = curvature_at(self.objective, self.x, self.y)
        if self.plan.optimizer.kind == "newton" and curvature and not self.plan.batch:
            damped = [abs(value + self.plan.optimizer.values["damping"]) for value in curvature.values]
            if min(damped) <= 1e-13 * max(damped):
                return _("The curvature here is zero in some direction, so Newton's step does not exist.")
        return _("The next step leads to where the loss, its gradient or the rate is not a number.")

    def at_rest(self, step: int) -> Verdict:
        curvature, nearest, lowest = curvature_at(self.objective, self.x, self.y), self.nearest, self.landscape.lowest
        # Newton's step, which the status goes by, falls short of a minimum that is flatter than a parabola.
        known = nearest and self._distance(nearest) <= 10 * NEAR * self.travelled + 1e-6 * self.widths[0]
        if not known and self._is_level():
            return self._flat()
        if not known and curvature and curvature.values[0] < 0:
            if curvature.values[-1] < 0:
                reason = _("The gradient vanishes here, but the loss falls in every direction.")
                return Verdict("maximum", _("at a maximum"), reason)
            reason = _("The gradient vanishes here, but the loss curves down in one direction: it is no minimum.")
            return Verdict("saddle", _("at a saddle"), reason)
        if not known and self._falls_nearby():
            reason = _("The gradient vanishes here, but there is lower ground close by: it is no minimum.")
            return Verdict("stationary", _("at a level point"), reason)
        bottom = nearest.loss if known and nearest else self.loss
        if lowest is not None and (known or (curvature and curvature.values[0] > 0 and self.comparable)):
            slack = 1e-9 * abs(lowest) + (1e-9 if known else 1e-4) * abs(self.losses[0] - lowest)
            if bottom > lowest + slack:
                words = _("It settled at step {step} with a loss of {loss}. Another minimum is lower, at {lowest}.")
                reason = words.format(step=step, loss=_number(self.loss), lowest=_number(lowest))
                return Verdict("local_minimum", _("at a local minimum"), reason)
        reason = _("From step {step} on it stayed where the gradient vanishes, with a final loss of {loss}.")
        summary = _("converged at step {step}").format(step=step)
        return Verdict("converged", summary, reason.format(step=step, loss=_number(self.loss)))

    def _ring(self, radius: float) -> Array:
        """The descent loss around the last point, less that at the point."""
        angles = np.arange(9) * np.pi / 4
        reach = np.append(np.full(8, radius), 0)
        x = self.x + reach * self.widths[0] * np.cos(angles)
        y = self.y + reach * self.widths[1] * np.sin(angles) * (self.objective.dimensions - 1)
        losses = self.objective.descent.thinned(1000).values(x, y)
        return np.asarray(losses[:8] - losses[8])

    def _relief(self) -> float:
        (left, right), (bottom, top) = self.landscape.ranges
        ys = np.linspace(bottom, top, 7)[:, None] * (self.objective.dimensions - 1)
        losses = self.objective.descent.thinned(64).values(np.linspace(left, right, 7), ys)
        losses = np.sort(losses[np.isfinite(losses)])
        if not len(losses):
            return 0.0
        lowest = self.landscape.lowest if self.objective.shown is self.objective.descent else None
        return float(losses[len(losses) // 2] - min(losses[0], math.inf if lowest is None else lowest))

    def _is_level(self) -> bool:
        allowed = 0.0 if self.objective.descent.quadratic else 0.01 * _FLAT * self._relief()
        return bool(np.abs(self._ring(0.01)).max() <= allowed)

    def _falls_nearby(self) -> bool:
        if self.objective.descent.cost > 1:
            return False
        rises = self._ring(0.02 * max(1.0, self.travelled / self.widths[0]))
        curvature = curvature_at(self.objective, self.x, self.y)
        if not rises.min() < 0 or not curvature:
            return False
        # A narrow bowl also has lower ground beyond its rim, but it curves up on both sides.
        step = 4 * NEAR * self.travelled + 1e-6 * self.widths[0]
        dx, dy = (step * part for part in curvature.axes[0])
        sides = [curvature_at(self.objective, self.x + side * dx, self.y + side * dy) for side in (-1, 1)]
        return any(side and side.values[0] < 0 for side in sides) or curvature.values[0] == 0

    def _flat(self) -> Verdict:
        reason = _("The loss is almost level here, at {loss}, so the gradient gives next to no push.")
        return Verdict("flat", _("on flat ground"), reason.format(loss=_number(self.loss)))

    def under_way(self) -> Verdict:
        tail, nearest = self.tail, self.nearest
        moves = np.diff(tail[:LOSS])
        path, change = float(np.hypot(*moves).sum()), float(tail[LOSS, -1] - tail[LOSS, 0])
        if nearest and np.hypot(tail[X, -3:] - nearest.x, tail[Y, -3:] - nearest.y).max() <= NEAR * self.travelled:
            reason = _("It has covered more than 99.9% of the way to a minimum, where the loss is {loss}.")
            return Verdict("near_minimum", _("next to a minimum"), reason.format(loss=_number(nearest.loss)))
        if path <= _CRAWL * self.widths[0] and self._is_level():
            return self._flat()
        if stalled := self._stalled(path):
            return stalled
        changes = np.diff(tail[LOSS])
        swing, reversals = float(np.abs(changes).sum()), int(np.diff(changes > 0).sum())
        # A loss that goes up and down is judged by its medians in the last two quarters.
        earlier = self.losses[-2 * len(changes) - 1 : -len(changes)] if reversals >= 2 else tail[LOSS, :1]
        before, after = _median(earlier), _median(tail[LOSS, 1:])
        floor = min(float(self.losses.min()), math.inf if self.landscape.lowest is None else self.landscape.lowest)
        record = self.loss == self.losses.min() and self.loss - floor < (earlier.min() - floor) / 2
        gaining = reversals >= 2 and (record or after - floor < (before - floor) / 2)
        random = self.plan.noise or self.plan.batch
        if random and len(changes) >= 8 and self._at_noise_floor():
            reason = _("The loss wanders around {loss}: random steps now undo as much as descent gains.")
            return Verdict("noise_floor", _("at the noise floor"), reason.format(loss=_number(after)))
        if not random and not gaining and len(changes) >= 3:
            turns = int(((moves[:, 1:] * moves[:, :-1]).sum(axis=0) < 0).sum())
            hovers = -change <= 0.5 * swing and reversals >= 2
            bounces = turns == len(changes) - 1 and -change <= 0.01 * self._excess()
            if path > 2 * math.hypot(*moves.sum(axis=1)) and (hovers or bounces):
                return Verdict("oscillating", _("oscillating"), self._why_oscillating())
        if reversals >= 2 and after < before * (1 - math.copysign(1e-3, before)):
            words = _("The loss goes up and down, but its median fell from {before} to {after} late in the run.")
            reason = words.format(before=_number(before), after=_number(after))
            return Verdict("descending", _("still descending"), reason)
        numbers = {"step": len(self.losses) - len(changes) - 1, "change": _number(abs(change))}
        if change < 0:
            reason = _("The loss fell by {change} since step {step}, and the run has not settled.")
            return Verdict("descending", _("still descending"), reason.format(**numbers))
        if change > 0:
            reason = _("The loss rose by {change} since step {step}.")
            return Verdict("rising", _("going uphill"), reason.format(**numbers))
        reason = _("The loss is the same as at step {step}, although the gradient is not zero.")
        return Verdict("stalled", _("making no progress"), reason.format(**numbers))

    def _stalled(self, path: float) -> Verdict | None:
        if not len(self.rates) or self.rates[-1] > _DECAYED * self.rates.max():
            return None
        # A rate that has been as low before and come back is in a cycle.
        top = len(self.rates) - 1 - int(self.rates[::-1].argmax())
        if top > len(self.rates) // 2 and (self.rates[: top + 1] <= _DECAYED * self.rates.max()).any():
            return None
        left = self._distance(self.nearest) if self.nearest and self.comparable else self.travelled
        pace = float(np.hypot(*np.diff(self.tail[:LOSS, -2:])[:, 0])) * (self.tail.shape[1] - 1)
        if min(path, pace) > _CRAWL * left:
            return None
        random = self.plan.noise or self.plan.batch
        if random and self.nearest and self.loss - self.nearest.loss <= 0.01 * (self.losses[0] - self.nearest.loss):
            reason = _("The falling rate has calmed the noise, close to a minimum, at a loss of {loss}.")
            return Verdict("near_minimum", _("next to a minimum"), reason.format(loss=_number(self.loss)))
        slope = math.hypot(*self.objective.descent.on_floats(Order.SLOPE)(self.x, self.y)[1:])
        words = _("The rate decayed from {first} to {last} too early: the gradient is still {slope}.")
        reason = words.format(first=_number(self.rates.max()), last=_number(self.rates[-1]), slope=_number(slope))
        return Verdict("stalled", _("stalled"), reason)

    def _at_noise_floor(self) -> bool:
        """The last half of the run has no trend beside its scatter."""
        half = len(self.losses) // 4
        earlier, later = self.losses[-2 * half : -half], self.losses[-half:]
        rises = float((np.diff(later) > 0).mean())
        return rises >= 0.2 and abs(earlier.mean() - later.mean()) <= 1.5 * later.std()

    def _why_oscillating(self) -> str:
        limit = stability_limit(self.objective, self.plan, self.x, self.y)
        if limit and self.tail[RATE, :-1].min() >= limit.rate * (1 - 1e-9):
            words = _("It swings to and fro: the rate, {rate}, is not below the local stability limit of {limit}.")
            if limit.exact:
                words = _("It swings to and fro: the rate, {rate}, is not below the stability limit of {limit}.")
            return words.format(rate=_number(self.rates[-1]), limit=_number(limit.rate))
        words = _("It swings to and fro, with the loss between {low} and {high}.")
        return words.format(low=_number(self.tail[LOSS].min()), high=_number(self.tail[LOSS].max()))
