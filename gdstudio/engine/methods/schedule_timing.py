"""A schedule's own clock, which may wait for the warm-up, and the rates and momenta that it plans by it."""

from typing import Any

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.methods import rate_rules
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.schedules import SCHEDULES, WARMUP, WARMUP_OVERLAPS, own_keys, uses_horizon


def delay(choice: Choice) -> Numbers:
    """The update at which the schedule starts."""
    if SCHEDULES[choice.kind].waits and not choice.values[WARMUP_OVERLAPS.name]:
        return choice.values[WARMUP.name]
    return 0


def own_horizon(choice: Choice, horizon: int) -> Numbers:
    """T as the schedule sees it. A run that is all warm-up needs only the first rate, that of the whole schedule."""
    left = horizon - delay(choice)
    return np.where(left > 0, left, horizon)


def _own_time(choice: Choice, t: Array, horizon: int) -> Array:
    if uses_horizon(choice):
        t = np.minimum(t, horizon - 1)
    return np.asarray(np.maximum(t - delay(choice), 0))


def planned_rates(choice: Choice, rate: Numbers, t: Array, horizon: int) -> Array:
    """The rates before feedback and warm-up."""
    schedule = SCHEDULES[choice.kind]
    keys = {} if schedule.feedback or schedule.search else own_keys(choice)
    if schedule.needs_horizon:
        keys["horizon"] = own_horizon(choice, horizon)
    with np.errstate(all="ignore"):
        return np.asarray(schedule.rule(_own_time(choice, t, horizon), rate, **keys))


def momentum_keys(choice: Choice) -> dict[str, Any]:
    """The arguments of the momentum's rule."""
    return {name: choice.values[name] for name in ("pct_start", "base_momentum", "max_momentum")}


def planned_momenta(choice: Choice, t: Array, horizon: int) -> Array:
    clock = _own_time(choice, t, horizon), own_horizon(choice, horizon)
    with np.errstate(all="ignore"):
        return np.asarray(rate_rules.one_cycle_momentum(*clock, **momentum_keys(choice)))
