"""A typed model's loss: its formula summed over the rows of a table, or over a summary of them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.dataset import Rows
from gdstudio.engine.problems.fields import TARGET, Field, input_names
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.problems.summaries import Summarizer, Summary
from gdstudio.formula.program import Evaluator
from gdstudio.formula.tree import Node
from gdstudio.work.progress import stop_if_cancelled

_BLOCK = 16_384  # numbers evaluated at once: a few such arrays stay in the processor's cache
_REMEMBERED_POINTS = 512


class RowSum(Field):
    """`weight` times the sum, or the mean, of an expression over rows of data."""

    def __init__(self, expression: Node, rows: Rows, weight: float, mean: bool, summarize: Summarizer) -> None:
        super().__init__(expression, (*input_names(len(rows.features)), TARGET))
        # Each input's column, and then the target's.
        self._data = (*rows.features, rows.targets)
        self._weight = weight
        self._mean = mean
        self._summarize = summarize
        self.cost = len(rows.targets)

    def _forget(self) -> None:
        super()._forget()
        self._remembered: dict[Order, Evaluator] = {}
        self._summaries: dict[int, Field] = {}
        self._samples: dict[int, Field] = {}

    def share(self, batch: int) -> float:
        return 1.0 if self._mean else batch / self.cost

    def _rows(self, rows: NDArray[np.intp] | None = None) -> tuple[Sequence[Array], float]:
        """The columns of those rows, and the weight of each row."""
        columns = self._data if rows is None else [column[rows] for column in self._data]
        weight = self._weight / len(columns[0]) if self._mean else self._weight
        return columns, weight

    @np.errstate(all="ignore")
    def _at_point(self, per_row: Evaluator, *arguments: Numbers) -> Numbers:
        size = len(self._coordinates)
        point = list(map(np.float64, arguments[:size]))
        columns, weight = self._rows(*arguments[size:])
        rows = len(columns[0])
        totals: dict[int, float] = defaultdict(float)
        for first in range(0, rows, _BLOCK):
            stop_if_cancelled()
            block = columns if rows <= _BLOCK else [column[first : first + _BLOCK] for column in columns]
            for index, output in enumerate(per_row(*point, *block)):
                varies_by_row = isinstance(output, np.ndarray)
                totals[index] += float(np.add.reduce(output) if varies_by_row else output * len(block[0]))
        return tuple([weight * total for total in totals.values()])

    @np.errstate(all="ignore")
    def _at_points(self, per_row: Evaluator, *arguments: Numbers) -> Numbers:
        size = len(self._coordinates)
        columns, weight = self._rows(*arguments[size:])
        count = len(arguments[0])
        totals: dict[int, Array] = defaultdict(partial(np.zeros, count))
        height = max(1, _BLOCK // count)
        for left in range(0, count, _BLOCK):
            cells = slice(left, left + _BLOCK)
            points = [values[cells] for values in arguments[:size]]
            for top in range(0, len(columns[0]), height):
                stop_if_cancelled()
                block = [column[top : top + height, None] for column in columns]
                for index, output in enumerate(per_row(*points, *block)):
                    varies_by_row = np.ndim(output) == 2
                    totals[index][cells] += np.add.reduce(output) if varies_by_row else output * len(block[0])
        return tuple(weight * total for total in totals.values())

    def on_floats(self, order: Order) -> Evaluator:
        at_point = partial(self._at_point, self._program(order).on_arrays())
        # Runs share their start, and verdicts ask again about where they ended.
        on_all_rows = self._remembered.setdefault(order, lru_cache(_REMEMBERED_POINTS)(at_point))
        size = len(self._coordinates)

        def evaluate(*arguments: Numbers) -> Numbers:
            return on_all_rows(*map(float, arguments)) if len(arguments) == size else at_point(*arguments)

        return evaluate

    def on_arrays(self, order: Order) -> Evaluator:
        return partial(self._at_points, self._program(order).on_arrays())

    def overflows(self, point: Array) -> bool:
        return self._program(Order.SLOPE).overflows(*point, *self._data)

    def thinned(self, rows: int) -> Field:
        if self.cost <= rows:
            return self
        if rows not in self._samples:
            (*inputs, targets), __ = self._rows(np.random.RandomState(0).randint(self.cost, size=rows))
            weight = self._weight if self._mean else self._weight * self.cost / rows
            sample = RowSum(self.expression, Rows(np.array(inputs), targets), weight, self._mean, self._summarize)
            self._samples[rows] = sample.over(len(self._coordinates))
        return self._samples[rows]

    @lru_cache(maxsize=2)  # noqa: B019  # not kept by each field, as a lesson may have very many
    def _by_input(self) -> tuple[Array, Array]:
        inputs, targets = self._data
        order = np.argsort(inputs)
        return inputs[order], targets[order]

    @np.errstate(all="ignore")
    def summary(self, rows: int) -> Field:
        if self.cost <= rows:
            return self
        if len(self._data) > 2:  # the quadrature follows one input, so a sample has to serve for several
            return self.thinned(rows)
        if rows not in self._summaries:
            weight = self._weight / self.cost if self._mean else self._weight
            summary = _WeightedSum(self.expression, self._summarize(*self._by_input(), rows), weight)
            self._summaries[rows] = summary.over(len(self._coordinates))
        return self._summaries[rows]


class _WeightedSum(Field):
    """`weight` times the sum of an expression over the rows that a summary stands for."""

    def __init__(self, expression: Node, summary: Summary, weight: float) -> None:
        super().__init__(expression, (*input_names(1), TARGET))
        self._summary = summary
        self._weights = weight * summary.counts
        self._rest = weight * summary.rest
        self.cost = len(summary.inputs)

    @np.errstate(all="ignore")
    def _at_points(self, order: Order, *points: Array) -> tuple[Array, ...]:
        per_row = self._program(order).on_arrays()
        count = len(points[0])
        totals: dict[int, Array] = defaultdict(partial(np.zeros, count))
        height = max(1, _BLOCK // self.cost)
        for top in range(0, count, height):
            stop_if_cancelled()
            part = slice(top, top + height)
            outputs = per_row(*(values[part, None] for values in points), self._summary.inputs, self._summary.targets)
            for index, output in enumerate(outputs):
                totals[index][part] = np.einsum("...r,r", np.atleast_1d(output), self._weights)
        if order in (Order.VALUE, Order.SLOPE):
            totals[0] += self._rest
        return tuple(totals.values())

    def on_floats(self, order: Order) -> Evaluator:
        def evaluate(*point: float) -> tuple[float, ...]:
            return tuple(total.item() for total in self._at_points(order, *np.array(point, float)[:, None]))

        return evaluate

    def on_arrays(self, order: Order) -> Evaluator:
        return partial(self._at_points, order)

    def overflows(self, point: Array) -> bool:
        return self._program(Order.SLOPE).overflows(*point, self._summary.inputs, self._summary.targets)
