"""Why a run diverged, or is undefined."""

import numpy as np

from gdstudio.analysis.verdicts.findings import Finding, Kind, Reason
from gdstudio.analysis.verdicts.run_end import RunEnd
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.schedule_timing import delay, planned_rates


def diverged(end: RunEnd, step: int) -> Finding:
    if end.loss < end.first_loss:
        if end.loss < 0 and len(end.losses) > 2 and end.loss == end.losses.min():
            return Finding("diverged", Reason.NO_BOTTOM, step=step, loss=end.loss)
        return Finding("diverged", Reason.OVERFLOW, step=step)
    if blamed := blame_the_rate(end, "diverged", step):
        return blamed
    if not end.is_above_start:
        return Finding("diverged", Reason.OVERFLOW, step=step)
    return Finding("diverged", Reason.GREW, step=step, first=end.first_loss, last=end.loss)


def blame_the_rate(end: RunEnd, kind: Kind, step: int) -> Finding | None:
    """For a loss that had risen by `step`: the rate was negative, or above the run's limit."""
    rates = end.rates[: max(step, 1)]
    if not len(rates):
        return None
    if rates[-1] < 0:
        since = int((rates < 0).argmax())
        return Finding(kind, Reason.NEGATIVE_RATE, step=step, since=since, rate=rates[since])
    if not end.limit or not (rates > end.limit.rate).any():
        return None
    over = rates > end.limit.rate
    if end.limit.place != "everywhere" and not over[-1]:
        return None
    # The stretch above the limit in which the loss left, or else the first one.
    below = np.flatnonzero(~over)
    since = int(below[-1]) + 1 if over[-1] and len(below) else int(over.argmax())
    if end.limit.place != "everywhere":
        reason = Reason.ABOVE_LOCAL_LIMIT
    else:
        reason = Reason.PASSED_LIMIT if since else Reason.ABOVE_LIMIT
    return Finding(kind, reason, step=step, since=since, rate=rates[since], limit=end.limit.rate)


def undefined(end: RunEnd, step: int) -> Finding:
    if end.track.ending == "schedule":
        return _no_rate(end, step)
    if end.track.ending == "uphill":
        return Finding("aims_uphill", Reason.DIRECTION_UPHILL, step=step)
    if _met_a_singular_matrix(end):
        return Finding("undefined", Reason.SINGULAR, step=step)
    return Finding("undefined", Reason.LEFT_DOMAIN, step=step)


def _no_rate(end: RunEnd, step: int) -> Finding:
    """Textbooks count steps from 1, so 1/t, or 1/log t, often only needs a shift."""
    phase = end.plan.phase_at(step)
    warm_up = delay(phase.schedule)
    tick, horizon = end.plan.clock(phase, step)
    t = max(tick - warm_up, 0)
    steps = np.arange(warm_up, max(end.race.lengths[end.run], warm_up + 1), dtype=float)
    for shift in (1, 2):
        if t < shift and np.isfinite(planned_rates(phase.schedule, phase.rate, steps + shift, horizon)).all():
            return Finding("no_rate", Reason.NO_RATE_UNLESS_SHIFTED, step=step, t=t, shift=shift)
    return Finding("no_rate", Reason.NO_RATE, step=step, t=t)


def _met_a_singular_matrix(end: RunEnd) -> bool:
    if optimizer_of(end.plan.optimizer).direction != "newton":
        return False
    if end.race.objective.vector:
        return True  # a network has no domain to leave
    if end.plan.batch:
        return False
    hessian = end.race.objective.hessian_at(end.point)
    if not np.isfinite(hessian).all():
        return False
    damped = np.abs(np.linalg.eigvalsh(hessian) + end.plan.optimizer.values["damping"])
    return bool(damped.min() <= 1e-13 * damped.max())
