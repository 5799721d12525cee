"""A typed model on a table: its predictions and its losses."""

import numpy as np

from gdstudio.common.types import Array, Numbers
from gdstudio.engine.problems.dataset import Dataset, Rows
from gdstudio.engine.problems.fields import TARGET, ClosedForm, Field, coordinates, input_names
from gdstudio.engine.problems.least_squares import has_closed_form, sum_of_squares
from gdstudio.engine.problems.losses import LOSSES, squared_error
from gdstudio.engine.problems.predictor import Predictor
from gdstudio.engine.problems.row_sums import RowSum
from gdstudio.formula.calculus import degree
from gdstudio.formula.functions import sigmoid
from gdstudio.formula.program import Program
from gdstudio.formula.tree import Node, number, symbol
from gdstudio.work.progress import stop_if_cancelled

_BLOCK = 65_536  # predictions made at once
_COST_OF_PARAMETER = 0.01  # microseconds, for one row


class Fit(Predictor):
    """A typed model of `size` parameters on its data.

    `x`, `centre`, `spread` and `predict` see it as a curve along its first input, with any others at their means.
    """

    def __init__(self, model: Node, size: int, dataset: Dataset) -> None:
        super().__init__(dataset)
        inputs = input_names(dataset.inputs)
        # Of all rows, in the data's own units.
        self.x = dataset.x[:, 0]
        self.y = dataset.y
        self.centre = float(dataset.centres[0])
        self.spread = float(dataset.spreads[0])
        self.logistic = bool(dataset.classes)
        self.linear = degree(model, set(inputs)) <= 1
        self.row_cost = _COST_OF_PARAMETER * size
        self._model = model
        self._size = size
        self._evaluate = Program((*coordinates(size), *inputs), [model]).on_arrays()
        self._fields: dict[str, Field] = {}
        self._sum_of_squares: Node | None = None

    def outputs(self, points: Array, features: Array) -> Array:
        (values,) = self._evaluate(*points.T[..., None], *features)
        return np.broadcast_to(values, (len(points), features.shape[1]))[..., None]

    @np.errstate(all="ignore")
    def predict(self, first: Numbers, second: Numbers, x: Array) -> Array:
        """For one or two parameters: the value, or the probability if the model gives a logit. Arguments broadcast."""
        first, second, x = np.broadcast_arrays(first, second, (x - self.centre) / self.spread)
        others = self.dataset.features(self.dataset.means)[1:, 0]
        (value,) = self._evaluate(*(first, second)[: self._size], x, *others)
        value = np.broadcast_to(value, x.shape)
        return np.asarray(sigmoid(value) if self.logistic else value)

    def accuracies(self, rows: Rows, points: Array) -> Array:
        """The share of those rows that each point classifies rightly."""
        shares = np.empty(len(points))
        count = max(1, _BLOCK // len(rows.targets))
        for first in range(0, len(points), count):
            stop_if_cancelled()
            part = slice(first, first + count)
            logits = self.outputs(points[part], rows.features)[..., 0]
            shares[part] = ((logits > 0) == rows.targets).mean(axis=1)
        return shares

    def rows(self, loss: str, rows: Rows | None = None) -> RowSum:
        """The loss, row by row, on the training rows unless others are given."""
        kind = LOSSES[loss]
        per_row = kind.per_row(self._model, symbol(TARGET))
        return RowSum(per_row, rows or self.dataset.training, kind.weight, kind.mean, kind.summarize)

    def field(self, loss: str) -> Field:
        """The training loss, in its quickest form."""
        if loss not in self._fields:
            self._fields[loss] = self._closed_form(loss) or self.rows(loss)
        return self._fields[loss]

    def _closed_form(self, loss: str) -> Field | None:
        kind = LOSSES[loss]
        training = self.dataset.training
        if self._sum_of_squares is None and has_closed_form(self._model, self._size, loss):
            self._sum_of_squares = sum_of_squares(self._model, self._size, training)
        if self._sum_of_squares is None or kind.per_row is not squared_error:
            return None
        weight = kind.weight / len(training.targets) if kind.mean else kind.weight
        return ClosedForm(number(weight) * self._sum_of_squares)
