"""What a hidden unit does to its weighted sum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from gdstudio.common.i18n import N_
from gdstudio.common.types import Array, Numbers

# Nearer to 0, tanh from an exponential would keep fewer than 13 digits.
_NEAR_ZERO = 0.01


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


def tanh_from_exp(sums: Array) -> Array:
    """1 − 2 / (exp(2x) + 1), in place."""
    is_small = np.abs(sums) < _NEAR_ZERO
    of_small = np.tanh(sums[is_small])
    sums *= 2
    np.exp(sums, out=sums)
    sums += 1
    np.divide(-2, sums, out=sums)
    sums += 1
    sums[is_small] = of_small
    return sums


@cache
def _is_tanh_slow() -> bool:
    """numpy's kernel for AVX2, which most laptops get, takes three times as long as `tanh_from_exp`."""
    kernels = np.lib.introspect.opt_func_info("^tanh$", "float64").get("tanh", {})
    return any(name in kernel["current"] for kernel in kernels.values() for name in ("AVX2", "X86_V3"))


def _tanh(sums: Array) -> Array:
    return tanh_from_exp(sums) if _is_tanh_slow() else np.tanh(sums, out=sums)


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
        apply=_tanh,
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
