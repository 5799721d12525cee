"""How a run stands at its end. No rule here depends on the loss's units."""

from typing import Literal, NamedTuple

import numpy as np

from gdstudio.engine.fields import Order
from gdstudio.engine.track import LOSS, Track, X, Y
from gdstudio.formula.functions import Array

Status = Literal["converged", "unfinished", "diverged", "undefined"]

# Converged: what remains to a stationary point is this share of the distance from the start.
NEAR = 1e-3
# Running away: the loss has grown this many times its own starting size, or fallen this many.
RISE, FALL = 1e3, 1e9
# Also running away: at its highest, after this many rises in a row that are not slowing down.
RISES = 8


class Outcome(NamedTuple):
    status: Status
    # The step from which the status holds.
    step: int


def outcome(track: Track, steps: int) -> Outcome:
    table = track.table(steps)
    last = table.shape[1] - 1
    ending = track.ending if last < steps else None
    if ending == "overflow" or _running_away(table[LOSS]):
        return Outcome("diverged", _departure(table[LOSS]))
    if ending:
        return Outcome("undefined", last)
    arrival = _arrival(track, table)
    return Outcome("unfinished", last) if arrival is None else Outcome("converged", arrival)


def _size(losses: Array) -> float:
    return max(abs(float(losses[0])), abs(float(losses[1]) - float(losses[0])))


@np.errstate(all="ignore")
def _running_away(losses: Array) -> bool:
    if len(losses) < 3:
        return False
    rises = np.diff(losses[-RISES - 1 :])
    if losses[-1] == losses.max() and (rises > 0).all() and (np.diff(rises) > 0).all():
        return True
    change = losses - losses[0]
    cut = len(losses) - max(1, len(losses) // 4)
    far = change[-1] > RISE * _size(losses) or change[-1] < -FALL * _size(losses)
    return bool(far and np.abs(change[cut:]).max() > np.abs(change[:cut]).max())


@np.errstate(all="ignore")
def _departure(losses: Array) -> int:
    """The step at which the loss left for good: above its start, or far below it."""
    if len(losses) < 2:
        return len(losses)
    gone = losses > losses[0] if losses[-1] > losses[0] else losses < losses[0] - RISE * _size(losses)
    return int(np.flatnonzero(~gone)[-1]) + 1


@np.errstate(all="ignore")
def _arrival(track: Track, table: Array) -> int | None:
    x, y = table[X, -1], table[Y, -1]
    field = track.objective.descent
    gradient = np.array(field.on_floats(Order.SLOPE)(float(x), float(y))[1:])
    h00, h01, h11 = field.on_floats(Order.CURVATURE)(float(x), float(y))
    distances = np.hypot(table[X] - x, table[Y] - y)
    near = NEAR * distances[0] + 1e-12 * np.hypot(x, y)
    if gradient.any():
        if not np.isfinite([h00, h01, h11]).all():
            return None
        curvatures, axes = np.linalg.eigh([[h00, h01], [h01, h11]])
        # Along a flat valley floor the gradient is only rounding error.
        curvatures = np.maximum(np.abs(curvatures), 1e-12 * np.abs(curvatures).max())
        if not np.hypot(*(gradient @ axes / curvatures)) <= near:
            return None
    away = np.flatnonzero(distances > near)
    arrival = int(away[-1]) + 1 if len(away) else 0
    # One point near a minimum may be passing through it.
    return arrival if arrival < len(distances) - 1 or len(distances) <= 2 else None
