"""A network's loss on the rows of a table."""

import copy
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdstudio.common.types import Array
from gdstudio.engine.problems.backpropagation import Backpropagation, Table
from gdstudio.engine.problems.loss_function import LossFunction, Order
from gdstudio.engine.problems.losses import CLASSIFYING, LOSSES
from gdstudio.engine.problems.network import Network, size_buffer_for
from gdstudio.engine.problems.network_curvature import Curvature, diagonal_terms
from gdstudio.engine.problems.network_errors import ROW_ERRORS
from gdstudio.formula.program import Evaluator
from gdstudio.work.progress import stop_if_cancelled

# The most parameters for a method that needs the whole Hessian, or a gradient for each parameter.
NEWTON_PARAMETERS = 500

# In a pass forward and back, one row of a usual model takes as long as this many weights, or this many units.
_WEIGHTS_PER_ROW = 120
_UNITS_PER_ROW = 8
# Passes are kept for repeated Hessian-vector products while they hold no more values than this.
_KEPT_VALUES = 1_000_000

# Its rows' indices, or None for all rows.
Batch = NDArray[np.intp] | None

# glibc keeps freed memory up to twice the largest block that it has seen freed. Without this one, it would hand a
# pass's arrays back to the system after each step, and claiming them again takes as long as the arithmetic.
np.empty(2_000_000)


class _Scores(NamedTuple):
    points: Array
    losses: Array
    accuracies: Array


class NetworkLoss(LossFunction):
    """Its evaluators take one lane of [run, parameter]. They give losses as [run, 1], and whole Hessians."""

    def __init__(self, network: Network, features: Array, targets: Array, loss: str) -> None:
        """`features` are [row, feature]. For `cross_entropy`, `targets` are the classes' indices."""
        self.network = network
        self.cost = len(features)
        self._error = ROW_ERRORS[loss]
        # Cross-entropy is for networks alone, and is a plain mean.
        self._mean = LOSSES[loss].mean if loss in LOSSES else True
        self._weight = LOSSES[loss].weight if loss in LOSSES else 1.0
        self._classifies = loss in CLASSIFYING
        self.quadratic = len(network.widths) == 2 and loss in ("sse", "mse", "half_mse")
        self._features = np.ascontiguousarray(features, float)
        self._targets = self._error.targets(targets, network.widths[-1])
        self._forget()

    def _forget(self) -> None:
        self._latest_scores: _Scores | None = None
        self._by_feature: Table | None = None
        self._samples: dict[int, NetworkLoss] = {}

    @property
    def work(self) -> int:
        per_row = self.network.size / _WEIGHTS_PER_ROW + sum(self.network.widths[1:]) / _UNITS_PER_ROW
        return max(1, round(self.cost * per_row))

    @property
    def diagonal_evaluations(self) -> int:
        """Each vector that is carried back is half of an evaluation."""
        return max(super().diagonal_evaluations, diagonal_terms(self.network) // 2)

    def share(self, batch: int) -> float:
        return 1.0 if self._mean else batch / self.cost

    def thinned(self, rows: int) -> LossFunction:
        if self.cost <= rows:
            return self
        if rows not in self._samples:
            chosen = np.random.RandomState(0).randint(self.cost, size=rows)
            sample = copy.copy(self)
            sample.cost = rows
            sample._features = self._features[chosen]
            sample._targets = self._targets.take(chosen, axis=1)
            sample._weight = self._weight / self.share(rows)
            sample._forget()
            self._samples[rows] = sample
        return self._samples[rows]

    def on_floats(self, order: Order) -> Evaluator:
        return self.on_arrays(order)

    def on_arrays(self, order: Order) -> Evaluator:
        evaluators: dict[Order, Evaluator] = {
            Order.VALUE: self._value,
            Order.SLOPE: self._slope,
            Order.CURVATURE: self._hessians,
            Order.DIAGONAL: self._diagonals,
        }
        return np.errstate(all="ignore")(evaluators[order])

    def gradient_in_place(self) -> Evaluator:
        prepared: dict[int, Backpropagation] = {}

        def slopes_of(some: slice, outputs: Array, targets: Array) -> Array:
            return self._error.slopes(outputs, targets)

        def evaluate(lane: Array, rows: Batch = None) -> tuple[float, Array]:
            table = self._table(rows)
            passes = prepared.get(table.rows)
            if passes is None or passes.lane is not lane:
                passes = prepared[table.rows] = Backpropagation(self.network, lane, table.rows)
            return 0.0, passes.gradient(table, slopes_of)

        return evaluate

    def at_points(self, points: Array) -> Array:
        return self._scores(points).losses.copy()

    def accuracies(self, points: Array) -> Array:
        """A classifier's share of rows that are right, at each of [point, parameter]."""
        return self._scores(points).accuracies.copy()

    def overflows(self, point: Array) -> bool:
        # A network has no domain to leave, so at a finite point nothing else makes a number that is not finite.
        loss, gradient = self.on_arrays(Order.SLOPE)(point[None])
        return bool(np.isfinite(point).all() and not np.isfinite(np.append(loss, gradient)).all())

    def hessian_product(self, point: Array) -> Callable[[Array], Array]:
        """Gives the Hessian on all rows times each of [direction, parameter]."""
        table = self._table(None)
        is_small = self.cost * sum(self.network.widths[1:]) <= _KEPT_VALUES
        with np.errstate(all="ignore"):
            kept = list(self._curvatures(point, table)) if is_small else None

        @np.errstate(all="ignore")
        def times(directions: Array) -> Array:
            return self._products(iter(kept or self._curvatures(point, table)), directions, table)

        return times

    def _table(self, rows: Batch) -> Table:
        features = self._features if rows is None else self._features.take(rows, axis=0)
        targets = self._targets if rows is None else self._targets.take(rows, axis=1)
        weight = self._weight / len(features) if self._mean else self._weight
        return Table(features.T, targets, len(features), weight)

    @property
    def _whole_table(self) -> Table:
        """For passes forward only, which are quicker where each feature's values lie side by side."""
        if self._by_feature is None:
            table = self._table(None)
            is_small = table.features.size <= _KEPT_VALUES
            self._by_feature = table._replace(features=table.features.copy()) if is_small else table
        return self._by_feature

    def _outputs(self, points: Array, table: Table) -> Iterator[tuple[slice, Array, Array]]:
        """Block by block: which points, their outputs, and the targets."""
        network = self.network
        for some, rows in network.blocks(len(points), table.rows):
            values = network.forward(network.layers(points[some]), table.features[:, rows])
            yield some, values[-1], table.targets[:, rows]

    def _value(self, lane: Array, rows: Batch = None) -> tuple[Array]:
        # A record's very table, since a product is rounded by the layout of its factors.
        table = self._whole_table if rows is None else self._table(rows)
        totals = np.zeros(len(lane))
        for some, outputs, targets in self._outputs(lane, table):
            totals[some] += self._error.total(outputs, targets)
        return (table.weight * totals[:, None],)

    def _slope(self, lane: Array, rows: Batch = None) -> tuple[Array, Array]:
        table = self._table(rows)
        totals = np.zeros(len(lane))

        def slopes_of(some: slice, outputs: Array, targets: Array) -> Array:
            total, slopes = self._error.with_slopes(outputs, targets)
            totals[some] += total
            return slopes

        gradient = Backpropagation(self.network, lane, table.rows).gradient(table, slopes_of)
        return table.weight * totals[:, None], gradient

    @np.errstate(all="ignore")
    def _scores(self, points: Array) -> _Scores:
        """A record asks for the loss and then for the accuracy, and one pass serves both."""
        latest = self._latest_scores
        if latest and np.array_equal(latest.points, points):
            return latest
        points = np.array(points, float, order="C")
        size_buffer_for(self.cost)
        table = self._whole_table
        totals = np.zeros(len(points))
        hits = np.zeros(len(points))
        for some, outputs, targets in self._outputs(points, table):
            totals[some] += self._error.total(outputs, targets)
            if self._classifies:
                hits[some] += self._error.hits(outputs, targets).sum(axis=1)
        scores = _Scores(points, table.weight * totals, hits / self.cost)
        self._latest_scores = scores if points.size <= _KEPT_VALUES else None
        return scores

    def _curvatures(self, point: Array, table: Table, copies: int = 1) -> Iterator[Curvature]:
        point = np.ascontiguousarray(point)
        for __, rows in self.network.blocks(1, table.rows, copies):
            yield Curvature(self.network, self._error, point, table.features[:, rows], table.targets[:, rows])

    def _products(self, curvatures: Iterator[Curvature], directions: Array, table: Table) -> Array:
        products = np.zeros(directions.shape)
        for curvature in curvatures:
            for some in self.network.groups(len(directions), curvature.rows):
                stop_if_cancelled()
                products[some] += curvature.times(directions[some])
        return table.weight * products

    def _hessians(self, lane: Array, rows: Batch = None) -> tuple[Array]:
        table = self._table(rows)
        axes = np.eye(self.network.size)
        return (np.array([self._products(self._curvatures(point, table), axes, table) for point in lane]),)

    def _diagonals(self, lane: Array, rows: Batch = None) -> tuple[Array]:
        table = self._table(rows)
        diagonals = np.zeros(lane.shape)
        for point, diagonal in zip(lane, diagonals, strict=True):
            for curvature in self._curvatures(point, table, diagonal_terms(self.network)):
                diagonal += curvature.diagonal()
        return (table.weight * diagonals,)
