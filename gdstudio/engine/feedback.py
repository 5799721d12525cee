"""Schedules that look at the loss before each update.

Each takes the planned rate, its own memory (None at first), the point with its loss and gradient, a way to try
another point's loss, and its keys. It returns the rate and the new memory. Conditions are blended by arithmetic,
so that the same lines serve floats and arrays. Exported scripts carry this source as it is.
"""

from typing import Any

import numpy as np


def adaptive(rate: Any, memory: Any, here: Any, loss_at: Any, divisor: Any, patience: Any, tol: Any) -> Any:
    loss = here[2]
    if memory is None:
        return rate, (loss, 0, 1.0)
    best, waited, scale = memory
    waited = (waited + 1) * (loss >= best - tol)
    best = best * (best <= loss) + loss * (loss < best)
    scale = scale / divisor ** (waited >= patience)
    return rate * scale, (best, waited * (waited < patience), scale)


def backtracking(rate: Any, memory: Any, here: Any, loss_at: Any, shrink: Any, c: Any) -> Any:
    x, y, loss, gx, gy = here
    for _attempt in range(60):
        enough = loss_at(x - rate * gx, y - rate * gy)[0] <= loss - c * rate * (gx * gx + gy * gy)
        if enough is True or (enough is not False and np.all(enough | np.isnan(loss))):
            break
        rate = rate * shrink ** (1 - enough)
    return rate, memory
