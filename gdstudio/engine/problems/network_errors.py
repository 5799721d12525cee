"""A network's error in each row, with its derivatives by the outputs.

Outputs are [point, output, row], and targets [output, row]: a class is a column with a single 1.
"""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array
from gdstudio.formula.functions import sigmoid


class RowError(ABC):
    """How far the outputs are from the targets."""

    def targets(self, column: Array, outputs: int) -> Array:
        """From the table's column of numbers or of classes' indices."""
        return np.asarray(column, float)[None]

    @abstractmethod
    def total(self, outputs: Array, targets: Array) -> Array:
        """The sum over the rows, for each point."""

    @abstractmethod
    def slopes(self, outputs: Array, targets: Array) -> Array:
        """The total's derivative by each output."""

    def with_slopes(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        return self.total(outputs, targets), self.slopes(outputs, targets)

    @abstractmethod
    def curvature(self, outputs: Array) -> tuple[Array, Array]:
        """Each row's Hessian as Σ strength·v·vᵀ. The strengths are [term, row] and the vectors [term, output, row].

        These outputs are one point's, as [output, row].
        """

    def curvature_times(self, outputs: Array, changes: Array) -> Array:
        """How one point's slopes answer each of [change, output, row]."""
        strengths, __ = self.curvature(outputs)
        return strengths * changes

    def hits(self, outputs: Array, targets: Array) -> NDArray[np.bool_]:
        """[point, row]: whether the class is right. One output predicts the second class above 0."""
        return np.asarray((outputs[:, 0] > 0) == (targets[0] > 0.5))


def _summed(errors: Array) -> Array:
    return np.asarray(np.add.reduce(errors[:, 0], axis=1))


class _Squared(RowError):
    def total(self, outputs: Array, targets: Array) -> Array:
        return _summed(np.square(outputs - targets))

    def slopes(self, outputs: Array, targets: Array) -> Array:
        return 2 * (outputs - targets)

    def curvature(self, outputs: Array) -> tuple[Array, Array]:
        return np.full_like(outputs, 2), np.ones_like(outputs)[None]


class _Absolute(RowError):
    def total(self, outputs: Array, targets: Array) -> Array:
        return _summed(np.abs(outputs - targets))

    def slopes(self, outputs: Array, targets: Array) -> Array:
        return np.asarray(np.sign(outputs - targets))

    def curvature(self, outputs: Array) -> tuple[Array, Array]:
        return np.zeros_like(outputs), np.ones_like(outputs)[None]


class _Logistic(RowError):
    def total(self, outputs: Array, targets: Array) -> Array:
        # Written so that nothing overflows, and a tiny loss keeps its digits.
        wrong_side = np.maximum(outputs, 0.0) - targets * outputs
        return _summed(wrong_side + np.log1p(np.exp(-np.abs(outputs))))

    def slopes(self, outputs: Array, targets: Array) -> Array:
        return np.asarray(sigmoid(outputs) - targets)

    def curvature(self, outputs: Array) -> tuple[Array, Array]:
        return sigmoid(outputs) * sigmoid(-outputs), np.ones_like(outputs)[None]


class _CrossEntropy(RowError):
    def targets(self, column: Array, outputs: int) -> Array:
        return np.asarray(np.arange(outputs)[:, None] == column, float)

    @staticmethod
    def _softmax(outputs: Array) -> tuple[Array, Array, Array]:
        """The logits less their largest, the exponentials of those, and each row's sum of these."""
        shifted = outputs - np.maximum.reduce(outputs, axis=-2, keepdims=True)
        odds = np.exp(shifted)
        return shifted, odds, np.add.reduce(odds, axis=-2, keepdims=True)

    @staticmethod
    def _total(shifted: Array, sums: Array, targets: Array) -> Array:
        of_true_classes = np.vecdot(shifted.reshape(len(shifted), -1), targets.ravel())
        return np.asarray(_summed(np.log(sums)) - of_true_classes)

    def _probabilities(self, outputs: Array) -> Array:
        __, odds, sums = self._softmax(outputs)
        return odds / sums

    def total(self, outputs: Array, targets: Array) -> Array:
        shifted, __, sums = self._softmax(outputs)
        return self._total(shifted, sums, targets)

    @staticmethod
    def _slopes(odds: Array, sums: Array, targets: Array) -> Array:
        """It uses up `odds`."""
        odds /= sums
        odds -= targets
        return odds

    def slopes(self, outputs: Array, targets: Array) -> Array:
        __, odds, sums = self._softmax(outputs)
        return self._slopes(odds, sums, targets)

    def with_slopes(self, outputs: Array, targets: Array) -> tuple[Array, Array]:
        shifted, odds, sums = self._softmax(outputs)
        return self._total(shifted, sums, targets), self._slopes(odds, sums, targets)

    def curvature(self, outputs: Array) -> tuple[Array, Array]:
        probabilities = self._probabilities(outputs)
        return probabilities, np.eye(len(outputs))[:, :, None] - probabilities

    def curvature_times(self, outputs: Array, changes: Array) -> Array:
        probabilities = self._probabilities(outputs)
        mean_change = (probabilities * changes).sum(axis=1, keepdims=True)
        return np.asarray(probabilities * (changes - mean_change))

    def hits(self, outputs: Array, targets: Array) -> NDArray[np.bool_]:
        largest = np.maximum.reduce(outputs, axis=1, keepdims=True)
        chosen = outputs == largest
        # `argmax` takes five times as long, so it is left for ties and for NaN.
        if np.count_nonzero(chosen) != largest.size or np.isnan(largest).any():
            chosen = outputs.argmax(axis=1, keepdims=True) == np.arange(len(targets))[:, None]
        chosen &= targets > 0
        return np.asarray(np.logical_or.reduce(chosen, axis=1))


ROW_ERRORS: dict[str, RowError] = {
    "sse": _Squared(),
    "mse": _Squared(),
    "half_mse": _Squared(),
    "mae": _Absolute(),
    "log_loss": _Logistic(),
    "cross_entropy": _CrossEntropy(),
}
