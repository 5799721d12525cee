"""What descent needs of a loss, for any number of parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum

import numpy as np

from gdstudio.common.types import Array
from gdstudio.formula.program import Evaluator


class Order(IntEnum):
    """Which derivatives an evaluator gives."""

    # (loss,)
    VALUE = 0
    # (loss, *gradient)
    SLOPE = 1
    # The Hessian's upper triangle, row by row: (h00, h01, h11) for two parameters.
    CURVATURE = 2
    # The Hessian's diagonal.
    DIAGONAL = 3


class LossFunction(ABC):
    """Its evaluators take a point's lanes. One that sums over rows also takes a batch's indices, as a last argument."""

    # Rows of data that one evaluation reads; 1 for a closed form.
    cost = 1
    # The curvature is the same everywhere.
    quadratic = False

    @property
    def work(self) -> int:
        """What one evaluation costs, in rows of a usual model."""
        return self.cost

    @property
    def diagonal_evaluations(self) -> int:
        """What the Hessian's diagonal costs, in evaluations of the gradient."""
        return 2

    @abstractmethod
    def on_floats(self, order: Order) -> Evaluator:
        """For one point."""

    @abstractmethod
    def on_arrays(self, order: Order) -> Evaluator:
        """For many points. An output that is the same for all may be a plain number."""

    def in_place(self, order: Order) -> Evaluator:
        """Like `on_arrays`, but the next call may overwrite a result."""
        return self.on_arrays(order)

    def gradient_in_place(self) -> Evaluator:
        """Like `in_place(Order.SLOPE)`, for a caller that ignores the loss: that may be left out, as 0."""
        return self.on_arrays(Order.SLOPE)

    @abstractmethod
    def at_points(self, points: Array) -> Array:
        """The loss at each row of [point, parameter]."""

    @abstractmethod
    def overflows(self, point: Array) -> bool:
        """Whether the loss or its gradient is too large for a float here."""

    def hessian_product(self, point: Array) -> Callable[[Array], Array]:
        """A function that multiplies each row of [direction, parameter] by the Hessian at `point`."""
        hessian = np.zeros((len(point), len(point)))
        rows, columns = np.triu_indices(len(point))
        hessian[rows, columns] = self.on_floats(Order.CURVATURE)(*point.tolist())
        hessian[columns, rows] = hessian[rows, columns]
        return lambda directions: directions @ hessian

    def thinned(self, rows: int) -> "LossFunction":
        """This loss on a sample of at most `rows` rows. It misses outliers, so it is for first guesses only."""
        return self

    def share(self, batch: int) -> float:
        """The size of a batch's loss beside that of all rows, on average."""
        return 1.0
