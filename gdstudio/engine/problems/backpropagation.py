"""The gradient of a network's loss, block by block."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdstudio.common.types import Array
from gdstudio.engine.problems.network import Network
from gdstudio.work.progress import stop_if_cancelled


class Table(NamedTuple):
    """All rows, or a batch."""

    # [feature, row] and [output, row]
    features: Array
    targets: Array
    rows: int
    # The loss is this times the sum of the rows' errors.
    weight: float


class Backpropagation:
    """Prepared for one lane and a number of rows. While the lane is updated in place, it serves every update."""

    def __init__(self, network: Network, lane: Array, rows: int) -> None:
        self.lane = lane
        self._network = network
        self._gradient = np.empty(lane.shape)
        self._blocks = [
            (some, block, network.layers(lane[some]), network.layers(self._gradient[some]))
            for some, block in network.blocks(len(lane), rows)
        ]

    def gradient(self, table: Table, slopes_of: Callable[[slice, Array, Array], Array]) -> Array:
        """The next call overwrites it. `slopes_of` takes some points, their outputs and the targets."""
        network = self._network
        for some, block, layers, parts in self._blocks:
            stop_if_cancelled()
            values = network.forward(layers, table.features[:, block])
            slopes = slopes_of(some, values[-1], table.targets[:, block])
            slopes *= table.weight
            if block.start == 0:
                network.backward(layers, values, slopes, parts)
            else:
                more = np.empty_like(self._gradient[some])
                network.backward(layers, values, slopes, network.layers(more))
                self._gradient[some] += more
        return self._gradient
