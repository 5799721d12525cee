"""A fully connected network: its parameters, and the passes through it.

Many points pass at once. A layer's values are [point, unit, row], and the features, which all share, [feature, row].
Each point has matrix products of its own, so its numbers do not depend on which others pass beside it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array
from gdstudio.engine.problems.network_activations import ACTIVATIONS, Activation, filled
from gdstudio.work.progress import stop_if_cancelled

START_STREAM = 3

# The values of all layers that one pass holds: they stay in the processor's cache.
_VALUES_AT_ONCE = 65_536
# Matrix products are slow on fewer.
_FEWEST_ROWS = 128
# OpenBLAS does up to this many multiplications without first copying the matrices, which is a third quicker.
_SMALL_PRODUCT = 1_000_000
_SHORT_BUFFER = 128
_LONG_BUFFER = 1024


def size_buffer_for(rows: int) -> None:
    """numpy copies a bias that spreads over fewer rows than its buffer holds. That pays only for very few.

    The size lasts until the enclosing `np.errstate` ends.
    """
    np.setbufsize(_LONG_BUFFER if rows < _SHORT_BUFFER else _SHORT_BUFFER)


class Layer(NamedTuple):
    """One layer's part of [point, parameter], as views."""

    # [point, unit, input]
    weights: Array
    # [point, unit, 1]
    biases: Array


class _Place(NamedTuple):
    """Where one layer lies in [point, parameter]."""

    weights: tuple[slice, slice]
    shape: tuple[int, int, int]
    biases: tuple[slice, slice, None]


@dataclass(frozen=True)
class Network:
    """Its parameters are in PyTorch's order: layer by layer, the weights as (outputs, inputs) and then the biases."""

    # The features, each hidden layer, and the outputs.
    widths: tuple[int, ...]
    activation: str = "tanh"

    @cached_property
    def size(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.widths))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """W1[3,2] leads from the second input to the third unit of the first layer, whose bias is b1[3]."""
        names = []
        for layer, (inputs, units) in enumerate(pairwise(self.widths), 1):
            names += [f"W{layer}[{unit + 1},{source + 1}]" for unit, source in np.ndindex(units, inputs)]
            names += [f"b{layer}[{unit + 1}]" for unit in range(units)]
        return tuple(names)

    @cached_property
    def is_weight(self) -> NDArray[np.bool_]:
        marks = np.zeros((1, self.size))
        for layer in self.layers(marks):
            layer.weights[:] = 1
        return np.asarray(marks[0] == 1)

    @property
    def function(self) -> Activation:
        return ACTIVATIONS[self.activation]

    def start(self, seed: int, scale: float = 1.0) -> Array:
        """Drawn from PyTorch's default distribution."""
        draws = np.random.RandomState([seed, START_STREAM]).uniform(-1, 1, self.size)
        fan_in = np.concatenate([np.full((inputs + 1) * units, inputs) for inputs, units in pairwise(self.widths)])
        return np.asarray(draws / np.sqrt(fan_in) * scale)

    @cached_property
    def _places(self) -> list[_Place]:
        places = []
        first = 0
        for inputs, units in pairwise(self.widths):
            middle = first + units * inputs
            last = middle + units
            places.append(_Place(np.s_[:, first:middle], (-1, units, inputs), np.s_[:, middle:last, None]))
            first = last
        return places

    @cached_property
    def _units(self) -> int:
        return sum(self.widths[1:])

    @cached_property
    def _most_rows(self) -> int:
        """In one pass."""
        in_cache = _VALUES_AT_ONCE // self._units
        in_small_product = _SMALL_PRODUCT // max(inputs * units for inputs, units in pairwise(self.widths))
        rows = min(in_cache, in_small_product) if in_small_product >= _FEWEST_ROWS else in_cache
        return max(_FEWEST_ROWS, rows - rows % 32)

    def layers(self, points: Array) -> list[Layer]:
        return [Layer(points[weights].reshape(shape), points[biases]) for weights, shape, biases in self._places]

    def groups(self, points: int, rows: int) -> list[slice]:
        """The points that pass together through that many rows."""
        together = max(1, _VALUES_AT_ONCE // (self._units * rows))
        return [slice(first, first + together) for first in range(0, points, together)]

    def blocks(self, points: int, rows: int, copies: int = 1) -> Iterator[tuple[slice, slice]]:
        """Slices of the points and of the rows, for passes that hold each value that many times."""
        # The rows are cut alike for any number of points, so that sums are rounded alike.
        height = max(1, min(rows, self._most_rows // copies))
        for some in self.groups(points, height):
            for top in range(0, rows, height):
                stop_if_cancelled()
                yield some, slice(top, top + height)

    def forward(self, layers: Sequence[Layer], features: Array) -> list[Array]:
        """What each layer is given, and last the outputs."""
        values = [features]
        for layer in layers:
            sums = layer.weights @ values[-1]
            sums += layer.biases
            values.append(sums if layer is layers[-1] else self.function.apply(sums))
        return values

    def backward(
        self, layers: Sequence[Layer], values: Sequence[Array], slopes: Array, gradient: Sequence[Layer]
    ) -> None:
        """Backpropagate the loss's slopes by the outputs, and fill in `gradient`. It uses up `values`."""
        ones = filled((slopes.shape[2], 1), 1.0)
        for depth in reversed(range(len(layers))):
            part = gradient[depth]
            np.matmul(slopes, values[depth].mT, out=part.weights)
            np.matmul(slopes, ones, out=part.biases)
            if depth:
                slopes = layers[depth].weights.mT @ slopes
                slopes *= self.function.slope(values[depth])

    @np.errstate(all="ignore")
    def outputs(self, points: Array, features: Array) -> Array:
        """[point, row, output], from [point, parameter] and [row, feature]. A classifier's are logits."""
        points = np.ascontiguousarray(points)
        outputs = np.empty((len(points), len(features), self.widths[-1]))
        for some, rows in self.blocks(len(points), len(features)):
            outputs[some, rows] = self.forward(self.layers(points[some]), features[rows].T)[-1].mT
        return outputs
