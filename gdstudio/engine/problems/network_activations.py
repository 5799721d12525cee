"""What a hidden unit does to its weighted sum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdstudio.common.i18n import N_
from gdstudio.common.types import Array, Numbers


@dataclass(frozen=True)
class Activation:
    """A function with its first two derivatives. Those take the function's value, which a forward pass keeps."""

    title: str
    # These two may overwrite what they are given, which keeps a pass in the processor's cache.
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Numbers]
    # None where the second derivative is zero.
    bend: Callable[[Array], Array] | None


@lru_cache(maxsize=16)
def filled(shape: tuple[int, ...], value: float) -> Array:
    """Made once for all the passes that read it."""
    array = np.full(shape, value)
    array.flags.writeable = False
    return array


def _tanh_slope(value: Array) -> Array:
    squares = np.square(value, out=value)
    return np.subtract(1, squares, out=squares)


def _relu(sums: Array) -> Array:
    # numpy compares with an array three times as fast as with a number.
    return np.maximum(sums, filled(sums.shape[1:], 0.0), out=sums)


def _sigmoid(sums: Array) -> Array:
    np.negative(sums, out=sums)
    np.exp(sums, out=sums)
    sums += 1
    return np.divide(1, sums, out=sums)


def _sigmoid_slope(value: Array) -> Array:
    value *= 1 - value
    return value


ACTIVATIONS = {
    "tanh": Activation(
        title=N_("tanh"),
        apply=lambda sums: np.tanh(sums, out=sums),
        slope=_tanh_slope,
        bend=lambda value: -2 * value * (1 - value**2),
    ),
    "relu": Activation(
        title=N_("ReLU"),
        apply=_relu,
        slope=lambda value: (value > 0).astype(float),
        bend=None,
    ),
    "sigmoid": Activation(
        title=N_("Sigmoid"),
        apply=_sigmoid,
        slope=_sigmoid_slope,
        bend=lambda value: value * (1 - value) * (1 - 2 * value),
    ),
}
