"""Why a run ended as it did, in plain words. docs/analysis.md gives each rule in numbers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdstudio.analysis.landscape import Landscape, Minimum
from gdstudio.analysis.minima import SAMPLE_ROWS, minimum_below
from gdstudio.analysis.stability import curvature_at, stability_limit
from gdstudio.analysis.trend import Trend
from gdstudio.engine.fields import Order
from gdstudio.engine.race import Race
from gdstudio.engine.schedules import feedback_of, planned_rates
from gdstudio.engine.status import NEAR
from gdstudio.engine.track import LOSS, RATE, X, Y
from gdstudio.formula.functions import Array
from gdstudio.i18n import _
from gdstudio.numerals import number_text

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
_CLOSE, _CLOSE_WITH_NOISE = 0.01, 0.1  # of the way from the start to a minimum, once the rate has decayed
_LOUD = 5  # a gradient this many times the noise is not the noise's doing
_ROUNDING = 1e-13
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
    return number_text(value, 5)


def _no_progress(since: int) -> Verdict:
    reason = _("The loss is the same as at step {step}, although the gradient is not zero.")
    return Verdict("stalled", _("making no progress"), reason.format(step=since))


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
        self.comparable = same or (self.objective.shown.quadratic and self.objective.descent.quadratic)
        # Any point as low as the lowest minimum is one too.
        if self._is_as_low(_ROUNDING):
            self.nearest = Minimum(self.x, self.y, self.loss)

    def _is_as_low(self, share: float) -> bool:
        """The loss is that of the lowest minimum, to this share of the fall from the start."""
        lowest = self.landscape.lowest
        return self.comparable and lowest is not None and self._excess() < share * abs(self.losses[0] - lowest)

    def _distance(self, point: Minimum) -> float:
        return math.hypot(point.x - self.x, point.y - self.y)

    @cached_property
    def bottom(self) -> Minimum | None:
        """The nearest minimum. The landscape lists only some, and one point for a whole level valley."""
        if not self.comparable or self.objective.shown.cost > SAMPLE_ROWS or self._is_at(self.nearest):
            return self.nearest
        scale = self.widths[0], self.widths[1]
        found = minimum_below(self.objective.shown, self.objective.dimensions, scale, self.x, self.y)
        return min(filter(None, (self.nearest, found)), key=self._distance, default=None)

    def _is_at(self, minimum: Minimum | None) -> bool:
        # Newton's step, which the status goes by, falls short of a minimum that is flatter than a parabola.
        reach = 10 * NEAR * min(self.travelled, 2 * max(self.widths[: self.objective.dimensions]))
        return minimum is not None and self._distance(minimum) <= reach + 1e-6 * self.widths[0]

    def _is_within(self, share: float, minimum: Minimum) -> bool:
        """The last two points have at most this share left of the way from the start, and 1% of the fall."""
        way = math.hypot(minimum.x - self.plan.start[0], minimum.y - self.plan.start[1])
        left = np.hypot(self.tail[X, -2:] - minimum.x, self.tail[Y, -2:] - minimum.y).max()
        return bool(left < share * way and self.loss - minimum.loss <= 0.01 * abs(self.losses[0] - minimum.loss))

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
        curvature, nearest, lowest = curvature_at(self.objective, self.x, self.y), self.bottom, self.landscape.lowest
        known = self._is_at(nearest)
        # With too many rows to search, a level valley is told by its loss.
        if not known and self.objective.shown.cost > SAMPLE_ROWS and self._is_as_low(NEAR**2):
            known, nearest = True, self.landscape.minima[0]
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
        losses = self.objective.descent.thinned(SAMPLE_ROWS).values(x, y)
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

    def _slope(self) -> float:
        return math.hypot(*self.objective.descent.on_floats(Order.SLOPE)(self.x, self.y)[1:])

    def _is_level(self) -> bool:
        allowed = 0.0 if self.objective.descent.quadratic else 0.01 * _FLAT * self._relief()
        # Far out, rounding makes the ring level however steep the ground is.
        reach = 0.005 * min(self.widths[: self.objective.dimensions])
        return bool(np.abs(self._ring(0.01)).max() <= allowed and self._slope() * reach <= allowed)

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

    def _next_to(self, minimum: Minimum, share: float) -> Verdict:
        words = _("It has covered more than {percent}% of the way to a minimum, where the loss is {loss}.")
        reason = words.format(percent=_number(100 - 100 * share), loss=_number(minimum.loss))
        return Verdict("near_minimum", _("next to a minimum"), reason)

    def under_way(self) -> Verdict:
        if self.nearest and self._is_within(NEAR, self.nearest):
            return self._next_to(self.nearest, NEAR)
        trend = Trend(self.losses, self.tail.shape[1], self.landscape.lowest)
        moves = np.diff(self.tail[:LOSS])
        path = float(np.hypot(*moves).sum())
        if (path <= _CRAWL * self.widths[0] or trend.swing <= _FLAT * self._excess()) and self._is_level():
            return self._flat()
        if self._has_decayed() and (ended := self._out_of_rate(path)):
            return ended
        random = self._is_noise_driven()
        if random and trend.steps >= 8 and trend.level_beside_scatter:
            reason = _("The loss wanders around {loss}: random steps now undo as much as descent gains.")
            return Verdict("noise_floor", _("at the noise floor"), reason.format(loss=_number(trend.after)))
        if not random and not trend.gaining and trend.steps >= 3:
            turns = int(((moves[:, 1:] * moves[:, :-1]).sum(axis=0) < 0).sum())
            hovers = -trend.change <= 0.5 * trend.swing and trend.wavers
            bounces = turns == trend.steps - 1 and -trend.change <= 0.01 * self._excess()
            if path > 2 * math.hypot(*moves.sum(axis=1)) and (hovers or bounces):
                return self._oscillating(trend.late)
        return self._by_trend(trend)

    def _by_trend(self, trend: Trend) -> Verdict:
        if trend.swing <= _ROUNDING * abs(self.loss):
            return _no_progress(trend.since)
        if trend.sinking:
            words = _("The loss goes up and down, but its median fell from {before} to {after} late in the run.")
            reason = words.format(before=_number(trend.before), after=_number(trend.after))
            return Verdict("descending", _("still descending"), reason)
        if not trend.climbing:
            if trend.wavers and trend.change >= 0:
                return self._oscillating(trend.late)
            if trend.recurring and (trend.change >= 0 or trend.undamped):
                return self._oscillating(max(trend.cycles, trend.late, key=len))
        since = trend.since
        if trend.change >= 0 and not trend.wavers and self.loss < self.losses[-2]:
            since = int(trend.peaks[-1])  # thrown up, and on its way down again
        change = self.loss - float(self.losses[since])
        numbers = {"step": since, "change": _number(abs(change))}
        if change < 0 and self.loss > self.losses[0]:
            reason = _("The loss fell by {change} since step {step}, but is still higher than at the start.")
            return Verdict("descending", _("worse than its start"), reason.format(**numbers))
        if change < 0:
            reason = _("The loss fell by {change} since step {step}, and the run has not settled.")
            return Verdict("descending", _("still descending"), reason.format(**numbers))
        if change > 0:
            reason = _("The loss rose by {change} since step {step}.")
            return Verdict("rising", _("going uphill"), reason.format(**numbers))
        return _no_progress(since)

    def _has_decayed(self) -> bool:
        """The rate is far below its peak, and its schedule will not bring it back."""
        steps = len(self.rates)
        if not steps or not self.rates[-1] < (low := _DECAYED * self.rates.max()):
            return False
        phase = self.plan.phase_at(steps - 1)
        if feedback_of(phase.schedule):
            return True
        ahead = steps + np.unique(np.geomspace(1, 2 * steps + 16, 64).round()) - 1
        return not (planned_rates(phase.schedule, phase.rate, ahead, self.plan.horizon) > 2 * low).any()

    def _out_of_rate(self, path: float) -> Verdict | None:
        bottom = self.bottom if self.comparable else None
        if bottom and self._is_within(_CLOSE, bottom):
            return self._next_to(bottom, _CLOSE)
        if bottom and self.plan.perturbed and self._is_within(_CLOSE_WITH_NOISE, bottom):
            reason = _("The falling rate has calmed the noise, close to a minimum, at a loss of {loss}.")
            return Verdict("near_minimum", _("next to a minimum"), reason.format(loss=_number(self.loss)))
        pace = float(np.hypot(*np.diff(self.tail[:LOSS, -2:])[:, 0])) * (self.tail.shape[1] - 1)
        if min(path, pace) > _CRAWL * (self._distance(bottom) if bottom else self.travelled):
            return None
        words = _("The rate decayed from {first} to {last} too early: the gradient is still {slope}.")
        if self.loss > self.losses[0]:
            words = _("The rate decayed from {first} to {last} and left the loss higher than at the start.")
        first, last = _number(self.rates.max()), _number(self.rates[-1])
        return Verdict("stalled", _("stalled"), words.format(first=first, last=last, slope=_number(self._slope())))

    def _is_noise_driven(self) -> bool:
        """Too high a rate swings a run about with or without noise, across slopes that dwarf the noise."""
        if self.plan.batch or not self.plan.noise:
            return bool(self.plan.batch)
        points = self.tail[:LOSS, -9:]
        slopes = np.hypot(*self.objective.descent.thinned(SAMPLE_ROWS).sample(Order.SLOPE, *points)[1:])
        return bool(np.sort(slopes)[len(slopes) // 2] <= _LOUD * self.plan.noise)

    def _oscillating(self, losses: Array) -> Verdict:
        words = _("It swings to and fro, with the loss between {low} and {high}.")
        reason = words.format(low=_number(losses.min()), high=_number(losses.max()))
        limit = stability_limit(self.objective, self.plan, self.x, self.y)
        if limit and self.tail[RATE, :-1].min() >= limit.rate * (1 - 1e-9):
            words = _("It swings to and fro: the rate, {rate}, is not below the local stability limit of {limit}.")
            if limit.exact:
                words = _("It swings to and fro: the rate, {rate}, is not below the stability limit of {limit}.")
            reason = words.format(rate=_number(self.rates[-1]), limit=_number(limit.rate))
        return Verdict("oscillating", _("oscillating"), reason)
