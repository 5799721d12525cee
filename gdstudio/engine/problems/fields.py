"""Scalar fields: losses that can be evaluated at many points at once, as a picture needs.

These are written as formulas. Over the plane, one of a single parameter ignores the second coordinate.
"""

import copy
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.loss_function import LossFunction, Order
from gdstudio.formula.calculus import degree, derivative, derivatives
from gdstudio.formula.program import Evaluator, Program
from gdstudio.formula.tree import Node, names_in, walk


def coordinate(index: int) -> str:
    return f"{index} parameter"


def coordinates(count: int) -> tuple[str, ...]:
    return tuple(map(coordinate, range(count)))


def input_names(count: int) -> tuple[str, ...]:
    return tuple(f"{index} input" for index in range(count))


# Users' names are replaced by these, which no formula can spell.
FIRST = coordinate(0)
SECOND = coordinate(1)
TARGET = "the target"

USUAL_OPERATIONS = 16  # in one row of a usual model
_FEWEST_ROWS = 16


def in_plane(point: Sequence[float]) -> tuple[float, float]:
    return point[0], point[1] if len(point) > 1 else 0.0


class Field(LossFunction):
    """A loss that is written as a formula in `coordinates`: the plane's two, unless `over` has given it others."""

    def __init__(self, expression: Node, data_names: tuple[str, ...] = ()) -> None:
        self.expression = expression
        self._data_names = data_names
        self._coordinates: tuple[str, ...] = (FIRST, SECOND)
        self._forget()

    def _forget(self) -> None:
        self._programs: dict[Order, Program] = {}

    def over(self, size: int) -> "Field":
        """The same loss, as a function of that many parameters."""
        if size == len(self._coordinates):
            return self
        twin = copy.copy(self)
        twin._coordinates = coordinates(size)
        twin._forget()
        return twin

    @cached_property
    def operations(self) -> int:
        """The size of the formula: what one row of an evaluation costs."""
        return max(1, sum(1 for node in walk([self.expression]) if node.args))

    @property
    def work(self) -> int:
        """What one evaluation costs, in rows of a usual model."""
        return self.cost * max(USUAL_OPERATIONS, self.operations) // USUAL_OPERATIONS

    def rows_within(self, work: int) -> int:
        """The rows that cost as much as that many of a usual model."""
        return max(_FEWEST_ROWS, work * USUAL_OPERATIONS // max(USUAL_OPERATIONS, self.operations))

    def _program(self, order: Order) -> Program:
        if order not in self._programs:
            self._programs[order] = Program((*self._coordinates, *self._data_names), self._derivatives(order))
        return self._programs[order]

    def _derivatives(self, order: Order) -> list[Node]:
        if order == Order.VALUE:
            return [self.expression]
        names = self._coordinates
        slopes = [derivative(self.expression, name) for name in names]
        if order == Order.SLOPE:
            return [self.expression, *slopes]
        if order == Order.DIAGONAL:
            return list(map(derivative, slopes, names))
        columns = [derivatives(slopes[: column + 1], name) for column, name in enumerate(names)]
        upper_triangle = combinations_with_replacement(range(len(names)), 2)
        return [columns[column][row] for row, column in upper_triangle]

    def at_points(self, points: Array) -> Array:
        (losses,) = self.on_arrays(Order.VALUE)(*points.T)
        return np.broadcast_to(losses, len(points))

    def sample(self, order: Order, x: Numbers, y: Numbers) -> Array:
        """The outputs, stacked along a first axis, at points of any shape."""
        x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        outputs = self.on_arrays(order)(x.ravel(), y.ravel())
        return np.array([np.broadcast_to(output, x.size).reshape(x.shape) for output in outputs])

    def values(self, x: Numbers, y: Numbers) -> Array:
        return np.asarray(self.sample(Order.VALUE, x, y)[0])

    def thinned(self, rows: int) -> "Field":
        return self

    def summary(self, rows: int) -> "Field":
        """This loss on at most `rows` weighted rows, which stand for all. `likeness` and `faithful` check it."""
        return self


class ClosedForm(Field):
    """A loss that reads no rows."""

    def __init__(self, expression: Node) -> None:
        super().__init__(expression)
        self.quadratic = degree(expression, names_in(expression)) <= 2

    def _forget(self) -> None:
        super()._forget()
        self._on_floats: dict[Order, Evaluator] = {}

    def on_floats(self, order: Order) -> Evaluator:
        if order not in self._on_floats:
            self._on_floats[order] = self._program(order).on_floats()
        return self._on_floats[order]

    def on_arrays(self, order: Order) -> Evaluator:
        return self._program(order).on_arrays()

    def in_place(self, order: Order) -> Evaluator:
        return self._program(order).in_place()

    def overflows(self, point: Array) -> bool:
        return self._program(Order.SLOPE).overflows(*point)
