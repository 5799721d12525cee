"""Seeded noise and shuffling. `RandomState` gives the same streams in every numpy release."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array

NOISE_STREAM = 0
SHUFFLE_STREAM = 1
# In numbers drawn.
_STATE_EVERY = 20_000
_DRAWN_AT_ONCE = 200_000
_MOST_STATES = 256


@lru_cache(maxsize=16)
def _normals(seed: int, count: int) -> Array:
    return np.random.RandomState([seed, NOISE_STREAM]).standard_normal((count, 2))


def unit_noise(seed: int, first: int, last: int) -> Array:
    """Standard normal pairs for updates `first` up to `last`. A longer stream begins with the shorter one."""
    return _normals(seed, 1 << max(10, last.bit_length()))[first:last]


@lru_cache(maxsize=16)
def _shuffled(seed: int, epoch: int, rows: int) -> NDArray[np.intp]:
    return np.random.RandomState([seed, SHUFFLE_STREAM, epoch]).permutation(rows)


def batches_per_epoch(rows: int, batch: int | None) -> int:
    return -(-rows // batch) if batch else 1


def batch_rows(t: int, rows: int, batch: int, shuffle: bool, seed: int) -> NDArray[np.intp]:
    """The rows that update `t` uses."""
    epoch, place = divmod(t, batches_per_epoch(rows, batch))
    first = place * batch
    last = min(rows, first + batch)
    return _shuffled(seed, epoch, rows)[first:last] if shuffle else np.arange(first, last)


# Exported scripts carry the source of these as it is.
BATCH_FUNCTIONS = (_shuffled, batches_per_epoch, batch_rows)


def noise_rows(seed: int, first: int, last: int, size: int) -> Array:
    """[update, parameter] for any number of parameters. The stream has at least two columns."""
    if size <= 2:
        return unit_noise(seed, first, last)[:, :size]
    # A wide stream is too large to keep, so the generator's state is kept wherever a draw has ended.
    states = _stream_states(seed, size)
    known, state = max(entry for entry in states.copy().items() if entry[0] <= first)
    stream = np.random.RandomState(0)
    stream.set_state(state)
    for _skipped in range(first - known):
        stream.standard_normal(size)
    rows = stream.standard_normal((last - first, size))
    if last - known >= _STATE_EVERY // size:
        states[last] = stream.get_state()
    if len(states) > _MOST_STATES:
        for row in sorted(states.copy())[1:-1:2]:
            states.pop(row, None)
    return rows


@lru_cache(maxsize=1)
def noise_as_floats(seed: int, first: int, last: int, size: int, strength: float) -> list[list[float]]:
    """[parameter][update]. The runs of a race ask for the same in turn."""
    return list((noise_rows(seed, first, last, size) * strength).T.tolist())


def noise_by_update(seed: int, first: int, last: int, size: int) -> Iterator[Array]:
    """The same rows, drawn a few at a time."""
    at_once = max(1, _DRAWN_AT_ONCE // size)
    for top in range(first, last, at_once):
        yield from noise_rows(seed, top, min(last, top + at_once), size)


@lru_cache(maxsize=16)
def _stream_states(seed: int, size: int) -> dict[int, Any]:
    return {0: np.random.RandomState([seed, NOISE_STREAM]).get_state()}
