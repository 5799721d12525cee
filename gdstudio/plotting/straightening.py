"""Leaving out the corners of a line at which it hardly bends, for files that hold every corner."""

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array

_ROUNDS = 4
# In pixels, for one round.
_UNSEEN = 0.025


def straightened(points: Array, offsets: NDArray[np.uint32]) -> tuple[Array, NDArray[np.uint32]]:
    """`offsets` tell where each line begins in [point, 2], and where the last ends. None moves by over 0.1 pixels."""
    for _round in range(_ROUNDS):
        before = np.roll(points, 1, axis=0) - points
        after = np.roll(points, -1, axis=0) - points
        twice_the_area = np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
        is_near_chord = twice_the_area <= _UNSEEN * np.hypot(*(after - before).T)
        is_between = (before * after).sum(axis=1) <= 0
        kept = ~(is_near_chord & is_between)
        # A corner's neighbours stay, as its chord runs between them.
        kept[::2] = True
        kept[offsets[:-1]] = True
        kept[offsets[1:] - 1] = True
        points = points[kept]
        offsets = np.append(0, np.cumsum(kept))[offsets].astype(np.uint32)
    return points, offsets
